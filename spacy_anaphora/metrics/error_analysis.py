"""A response's errors, sorted by kind."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..records import Document, Mention, Word
from .assignment import best_assignment
from .comparison import Comparison, Side
from .matching import match_mentions
from .mentions import find_head, mention_type, position, word_indices

KINDS = ("missed_mention", "extra_mention", "wrong_boundary", "divided_entity", "merged_entities")


@dataclass(frozen=True, slots=True)
class Mistake:
    kind: str
    mention: Mention
    mention_type: str
    # For a boundary, the response's span. For entities, the earlier mention that `mention`
    # should be linked to and is not (divided), or is linked to and should not be (merged).
    other: Mention | None = None


def find_mistakes(key: Document, response: Document, *, singletons: bool) -> list[Mistake]:
    """Each fault counts once: a mention with a wrong boundary is not also missed and extra."""
    comparison = Comparison(key, response, "exact")
    words = comparison.words
    keys, responses = (_kept(side, singletons) for side in (comparison.key, comparison.response))
    exact = match_mentions(keys, responses, "exact", words)
    near = _near_misses(_without(keys, exact.values()), _without(responses, exact), words)
    to_key = exact | near
    to_response = {key: response for response, key in to_key.items()}

    found: list[tuple[str, Mention, Mention | None]] = []
    found += [("missed_mention", m, None) for m in _without(keys, to_response).values()]
    if not key.partial:
        found += [("extra_mention", m, None) for m in _without(responses, to_key).values()]
    found += [("wrong_boundary", keys[k], responses[r]) for r, k in near.items()]
    found += [
        ("divided_entity", *x) for x in _breaks(comparison.key, comparison.response, to_response)
    ]
    found += [("merged_entities", *x) for x in _breaks(comparison.response, comparison.key, to_key)]
    found.sort(key=lambda item: position(item[1]))
    return [Mistake(kind, m, mention_type(m, words), other) for kind, m, other in found]


def _kept(side: Side, singletons: bool) -> dict[int, Mention]:
    kept = (n for entity in side.entities if singletons or len(entity) > 1 for n in entity)
    return {number: side.mentions[number] for number in sorted(kept)}


def _without(mentions: Mapping[int, Mention], numbers: Iterable[int]) -> dict[int, Mention]:
    return {number: mentions[number] for number in sorted(mentions.keys() - numbers)}


def _near_misses(
    keys: Mapping[int, Mention], responses: Mapping[int, Mention], words: Sequence[Word]
) -> dict[int, int]:
    """Pair mentions that have the same head, or more than half of their words in common."""
    key_words = {number: set(word_indices(mention)) for number, mention in keys.items()}
    key_heads = {number: find_head(mention, words) for number, mention in keys.items()}
    keys_at = defaultdict(list)
    for number, indices in key_words.items():
        for index in indices:
            keys_at[index].append(number)
    closeness = {}
    for response, mention in responses.items():
        own, head = set(word_indices(mention)), find_head(mention, words)
        for key in sorted({key for index in own for key in keys_at.get(index, ())}):
            common = len(own & key_words[key]) / len(own | key_words[key])
            if head == key_heads[key] or common > 0.5:
                closeness[key, response] = common + (head == key_heads[key])
    return {response: key for key, response in best_assignment(closeness).items()}


def _breaks(
    side: Side, other: Side, partner: Mapping[int, int]
) -> Iterator[tuple[Mention, Mention]]:
    """Where an entity runs into one more of the other side's: that mention, and the one before."""
    owner = {n: entity for entity, numbers in enumerate(other.entities) for n in numbers}
    for entity in side.entities:
        matched = [number for number in entity if number in partner]
        seen = set()
        for previous, number in pairwise(matched):
            seen.add(owner[partner[previous]])
            if owner[partner[number]] not in seen:
                yield side.mentions[number], side.mentions[previous]
