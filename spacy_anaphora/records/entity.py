"""Mentions, and the things that they form."""

from dataclasses import dataclass, field


@dataclass(frozen=True, order=True, slots=True)
class Mention:
    """Words `start` to `end` (exclusive), counted from the start of the document.

    Two mentions are equal when they cover the same words.
    """

    start: int
    end: int
    # The (start, end) of each piece of a discontinuous mention; otherwise empty.
    parts: tuple[tuple[int, int], ...] = ()
    # A word index in the document, where the corpus gives one.
    head: int | None = field(default=None, compare=False)
    # The semantic type, such as "person", where the corpus gives one.
    label: str = field(default="", compare=False)


@dataclass(slots=True)
class Entity:
    """The mentions of one referent, in text order."""

    id: str
    mentions: list[Mention]


@dataclass(frozen=True, slots=True)
class Group:
    """A plural entity and its members, by entity id; `anaphor` is the mention that formed it."""

    entity: str
    members: tuple[str, ...]
    anaphor: Mention
    # "split", "coordination", or "unsure" for a label that training must ignore.
    kind: str = "split"


@dataclass(frozen=True, slots=True)
class NonReferring:
    """An expression that refers to nothing."""

    mention: Mention
    kind: str = "expletive"
