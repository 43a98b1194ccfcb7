"""The system of Stay Together (Yu, Moosavi, Paun and Poesio 2021), with the paper's own design."""
