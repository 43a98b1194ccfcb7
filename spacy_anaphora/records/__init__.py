"""Plain data shared by the formats, the metrics and the pipes. Imports no spaCy."""

from .document import Document, Sentence, Word
from .entity import Entity, Group, Mention, NonReferring

__all__ = ["Document", "Entity", "Group", "Mention", "NonReferring", "Sentence", "Word"]
