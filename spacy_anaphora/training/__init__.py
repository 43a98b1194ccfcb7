"""Corpus readers for spaCy, and the steps of project.yml."""
