"""Rewriting a text so that its pronouns name what they refer to."""

from .chunks import Chunk, resolve_chunks
from .edit import Edit
from .explanation import Explanation, explain
from .resolve import resolve_edits, resolve_text

__all__ = [
    "Chunk",
    "Edit",
    "Explanation",
    "explain",
    "resolve_chunks",
    "resolve_edits",
    "resolve_text",
]
