"""The split-antecedent scorer."""
