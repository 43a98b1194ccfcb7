"""Rewriting a text so that its pronouns name what they refer to."""

from .edit import Edit
from .resolve import resolve_edits, resolve_text

__all__ = ["Edit", "resolve_edits", "resolve_text"]
