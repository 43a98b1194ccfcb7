"""Places in a corpus, for messages."""

from collections.abc import Sequence

from ..records import Document


def locate(document: Document, word: int = 0) -> str:
    """The file and line of a word where the reader noted them, and the document's name."""
    name = f"document {document.name!r}"
    if not document.path:
        return name
    line = document.words[min(word, len(document.words) - 1)].line if document.words else 0
    return f"{document.path}, line {line}: {name}" if line else f"{document.path}: {name}"


def first_difference(first: Sequence[str], second: Sequence[str]) -> int:
    shorter = min(len(first), len(second))
    return next((index for index in range(shorter) if first[index] != second[index]), shorter)
