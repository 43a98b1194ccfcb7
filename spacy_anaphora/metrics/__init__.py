"""Scores of a response against a key. Pure functions of records; imports no spaCy."""

from .counts import Counts
from .expletives import with_expletives
from .projection import project_response
from .resampling import confidence_intervals, paired_test
from .scoring import count_documents, score_counts, score_documents

__all__ = [
    "Counts",
    "confidence_intervals",
    "count_documents",
    "paired_test",
    "project_response",
    "score_counts",
    "score_documents",
    "with_expletives",
]
