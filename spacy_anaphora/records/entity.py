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
    # The (start, end) of ARRAU's Min or GUM's minspan. Some corpora put it outside the mention.
    minimum: tuple[int, int] | None = field(default=None, compare=False)
    # The `EmptyNode.place` of each empty node at the edge of a piece. A mention made of empty
    # nodes alone, such as a dropped pronoun, has no words: `start == end`.
    empty_nodes: tuple[tuple[int, int], ...] = ()
    # Other (name, value) pairs, which only `Document.format` can hold.
    attributes: tuple[tuple[str, str], ...] = field(default=(), compare=False)

    @property
    def pieces(self) -> tuple[tuple[int, int], ...]:
        """The (start, end) of each unbroken run of words."""
        return self.parts or ((self.start, self.end),)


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
    # The labels of further members, who speak and have no mention.
    speakers: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class NonReferring:
    """An expression that refers to nothing."""

    mention: Mention
    kind: str = "expletive"
