"""Plain data shared by the formats, the metrics and the pipes. Imports no spaCy."""

from .document import Document, EmptyNode, MultiwordToken, Sentence, Word
from .entity import Entity, Group, Mention, NonReferring
from .scheme import Scheme

__all__ = [
    "Document",
    "EmptyNode",
    "Entity",
    "Group",
    "Mention",
    "MultiwordToken",
    "NonReferring",
    "Scheme",
    "Sentence",
    "Word",
]
