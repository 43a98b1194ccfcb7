"""The heads of SPLICE (Zhu et al. 2024) and of its baseline."""
