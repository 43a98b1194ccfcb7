"""The experiments and the tables of Stay Together (Yu et al. 2021), for any weights."""
