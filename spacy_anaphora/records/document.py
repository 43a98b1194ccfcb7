"""A tokenised document with its anaphoric annotation."""

from dataclasses import dataclass, field

from .entity import Entity, Group, NonReferring


@dataclass(slots=True)
class Word:
    """One surface word. Empty strings and None mean that the corpus does not say."""

    form: str
    # The exact characters between this word and the next.
    space: str = " "
    lemma: str = ""
    upos: str = ""
    xpos: str = ""
    # The governor's index in the document; a root governs itself.
    head: int | None = None
    deprel: str = ""


@dataclass(slots=True)
class Sentence:
    """Words `start` to `end` (exclusive)."""

    start: int
    end: int
    speaker: str = ""


@dataclass(slots=True)
class Document:
    """`sentences` cover every word in order, or are empty where boundaries are unknown."""

    name: str
    words: list[Word]
    sentences: list[Sentence] = field(default_factory=list)
    entities: list[Entity] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)
    non_referring: list[NonReferring] = field(default_factory=list)
