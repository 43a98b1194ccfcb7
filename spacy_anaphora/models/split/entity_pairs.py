"""Pairs of entities whose wording speaks against their forming a new group together."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from ...text.english import NAME_PARTICLES, POSSESSIVE_DETERMINERS, POSSESSIVE_MARKS, word_set
from ...text.words import Bounds

Pair = frozenset[int]

_CONJUNCTIONS = word_set("and or nor &")
_POSSESSIVE_ENDS = POSSESSIVE_MARKS | POSSESSIVE_DETERMINERS
_IN_NAMES = NAME_PARTICLES - _CONJUNCTIONS | {"-", "."}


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

    Spans come in text order. "Tom's" and "Tom's sister" are two, as are any that both recur,
    unless one lies inside the other's name.
    """
    sizes, pairs = Counter(entities), set()
    for outer, (start, end) in enumerate(spans):
        for inner in range(outer + 1, len(spans)):
            if spans[inner][0] >= end:
                break
            pair = frozenset((entities[outer], entities[inner]))
            is_alike = spans[inner][0] == start or heads[inner] == heads[outer]
            is_possessor = words[spans[inner][1] - 1].lower() in _POSSESSIVE_ENDS
            is_variant = is_alike and 1 in map(sizes.get, pair)
            if is_possessor or len(pair) < 2:
                continue
            if is_variant or _is_in_name(words, spans[inner], heads[outer]):
                pairs.add(pair)
    return pairs


def _is_in_name(words: Sequence[str], inner: Bounds, head: int) -> bool:
    """Whether one run of a name's words holds the span and the head of the mention around it."""
    run = words[min(inner[0], head) : max(inner[1], head + 1)]
    return words[head][0].isupper() and all(w[0].isupper() or w in _IN_NAMES for w in run)
