"""The project's own JSONL: a text, and annotation by character offsets."""

from .writer import to_json

__all__ = ["to_json"]
