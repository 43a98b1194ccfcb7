"""Scores of a response against a key. Pure functions of records; imports no spaCy."""

from .counts import Counts
from .scoring import count_documents, score_counts, score_documents

__all__ = ["Counts", "count_documents", "score_counts", "score_documents"]
