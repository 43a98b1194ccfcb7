"""Anaphora resolution for spaCy."""
