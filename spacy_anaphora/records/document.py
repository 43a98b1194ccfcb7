"""A tokenised document with its anaphoric annotation."""

from dataclasses import dataclass, field
from typing import Any

from .entity import Entity, Group, NonReferring
from .scheme import Scheme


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
    # Counted from 1 in `Document.path`; 0 where the word came from no file.
    line: int = field(default=0, compare=False)
    feats: str = ""
    # CoNLL-U's DEPS, and its MISC without spacing and coreference.
    deps: str = ""
    misc: str = ""
    # The word's piece of a constituency tree, such as "(NP*".
    parse: str = ""
    # Cells that only `Document.format` can hold, kept to be written back.
    columns: tuple[str, ...] = field(default=(), compare=False)


@dataclass(slots=True)
class Sentence:
    """Words `start` to `end` (exclusive)."""

    start: int
    end: int
    speaker: str = ""
    # Whole comment lines, with their "#".
    comments: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True, slots=True)
class MultiwordToken:
    """One written token, such as "don't", that stands for words `start` to `end` (exclusive)."""

    start: int
    end: int
    form: str
    feats: str = ""
    misc: str = ""


@dataclass(frozen=True, slots=True)
class EmptyNode:
    """A CoNLL-U row for an unspoken word. It is not among the document's words."""

    # The number of words before it in the document, and its rank among the nodes at that place.
    place: tuple[int, int]
    columns: tuple[str, ...]


@dataclass(slots=True)
class Document:
    """`sentences` cover every word in order, or are empty where boundaries are unknown."""

    name: str
    words: list[Word]
    sentences: list[Sentence] = field(default_factory=list)
    entities: list[Entity] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)
    non_referring: list[NonReferring] = field(default_factory=list)
    # The file that the document was read from.
    path: str = field(default="", compare=False)
    # True where spans that are not marked may be mentions all the same.
    partial: bool = False
    # Whitespace before the first word.
    leading_space: str = ""
    genre: str = ""
    multiword_tokens: list[MultiwordToken] = field(default_factory=list)
    empty_nodes: list[EmptyNode] = field(default_factory=list)
    # The format that was read, and what is needed to write it back as it was: its header line,
    # the comments that belong to no sentence, and JSON fields that mean nothing here.
    format: str = field(default="", compare=False)
    header: str = field(default="", compare=False)
    comments: tuple[str, ...] = field(default=(), compare=False)
    extra: dict[str, Any] = field(default_factory=dict, compare=False)
    scheme: Scheme = field(default_factory=Scheme)

    @property
    def text(self) -> str:
        """The words with their spacing."""
        return self.leading_space + "".join(word.form + word.space for word in self.words)
