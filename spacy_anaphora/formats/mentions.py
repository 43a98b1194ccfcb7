"""Build mentions and entities from what a reader has collected."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from ..records import Entity, Mention, Word

Span = tuple[int, int]


def extent(pieces: Sequence[Span]) -> tuple[int, int, tuple[Span, ...]]:
    """The start, end and parts of the mention that has these ordered pieces."""
    return pieces[0][0], pieces[-1][1], tuple(pieces) if len(pieces) > 1 else ()


def overlap(pieces: Sequence[Span]) -> bool:
    """Whether any piece begins before the one before it has ended."""
    return any(second[0] < first[1] for first, second in pairwise(pieces))


def indices(pieces: Iterable[Span]) -> list[int]:
    return [index for start, end in pieces for index in range(start, end)]


def collect_entities(mentions: Iterable[tuple[str, Mention]]) -> list[Entity]:
    """Gather (entity id, mention) pairs. Entities and their mentions come in text order."""
    entities: dict[str, Entity] = {}
    for name, mention in sorted(mentions, key=lambda p: (p[1].start, p[1].end, p[1].parts)):
        if name not in entities:
            entities[name] = Entity(name, [])
        entities[name].mentions.append(mention)
    return list(entities.values())


def tree_head(words: Sequence[Word], pieces: Sequence[Span]) -> int | None:
    """The highest word of the pieces in the dependency tree, or None without a tree."""
    covered = indices(pieces)
    inside = set(covered)
    tops = [
        index
        for index in covered
        if (head := words[index].head) is not None and (head == index or head not in inside)
    ]
    if len(tops) < 2:
        return tops[0] if tops else None
    return min(tops, key=lambda index: (words[index].upos == "PUNCT", _depth(words, index)))


def _depth(words: Sequence[Word], index: int) -> int:
    # The set also ends the walk in a file whose heads form a cycle.
    seen = set()
    while index not in seen and (head := words[index].head) is not None:
        seen.add(index)
        index = head
    return len(seen)
