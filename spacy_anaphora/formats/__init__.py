"""Corpus readers and writers. Imports no spaCy: `spacy_anaphora.corpus` adds `.spacy` files."""

from . import jsonl
from .errors import FormatError
from .predictions import with_predictions
from .reading import detect_format, read_corpus
from .writing import format_documents, write_corpus

__all__ = [
    "FormatError",
    "detect_format",
    "format_documents",
    "jsonl",
    "read_corpus",
    "with_predictions",
    "write_corpus",
]
