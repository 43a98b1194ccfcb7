"""Pairs of entities whose wording speaks against their forming a new group together."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from ...text.english import word_set
from ...text.words import Bounds

Pair = frozenset[int]

_CONJUNCTIONS = word_set("and or nor &")
_POSSESSIVE_ENDS = word_set("'s ' my your his her its our their")


def coordinated_pairs(
    words: Sequence[str], spans: Sequence[Bounds], entities: Sequence[int]
) -> dict[Pair, int]:
    """Those named as "Tom and Ann", each with the first word at which that happens."""
    ending_at = defaultdict(list)
    for (_, end), entity in zip(spans, entities, strict=True):
        ending_at[end].append(entity)
    pairs: dict[Pair, int] = {}
    for (start, _), entity in zip(spans, entities, strict=True):
        if start and words[start - 1].lower() in _CONJUNCTIONS:
            for other in ending_at[start - 1]:
                if other != entity:
                    pairs.setdefault(frozenset((entity, other)), start)
    return pairs


def variant_pairs(
    words: Sequence[str], spans: Sequence[Bounds], entities: Sequence[int], heads: Sequence[int]
) -> set[Pair]:
    """One phrase that was found twice, as "a niece" and "a niece in Canada".

    Spans come in text order. "Tom's" and "Tom's sister" are two, as are any that both recur.
    """
    sizes, pairs = Counter(entities), set()
    for outer, (start, end) in enumerate(spans):
        for inner in range(outer + 1, len(spans)):
            if spans[inner][0] >= end:
                break
            pair = frozenset((entities[outer], entities[inner]))
            is_alike = spans[inner][0] == start or heads[inner] == heads[outer]
            is_possessor = words[spans[inner][1] - 1].lower() in _POSSESSIVE_ENDS
            if is_alike and not is_possessor and len(pair) == 2 and 1 in map(sizes.get, pair):
                pairs.add(pair)
    return pairs
