"""Corpus readers and writers. Imports no spaCy: `spacy_anaphora.corpus` adds `.spacy` files."""

from . import jsonl
from .errors import FormatError
from .reading import detect_format, read_corpus

__all__ = ["FormatError", "detect_format", "jsonl", "read_corpus"]
