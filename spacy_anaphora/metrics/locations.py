"""Places in a corpus, for messages."""

from ..records import Document


def locate(document: Document, word: int = 0) -> str:
    """The file and line of a word where the reader noted them, and the document's name."""
    name = f"document {document.name!r}"
    if not document.path:
        return name
    line = document.words[min(word, len(document.words) - 1)].line if document.words else None
    return f"{document.path}:{line}: {name}" if line else f"{document.path}: {name}"
