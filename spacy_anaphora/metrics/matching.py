"""Which mention of the response stands for which mention of the key."""

from collections import defaultdict, deque
from collections.abc import Hashable, Mapping, Sequence

from ..records import Mention, Word
from .assignment import best_assignment
from .mentions import Misfit, find_head, word_indices


def match_mentions(
    keys: Mapping[int, Mention],
    responses: Mapping[int, Mention],
    match: str,
    words: Sequence[Word],
) -> dict[int, int]:
    """Map the numbers of response mentions to those of key mentions, one to one.

    Head match follows the CorefUD scorer: mentions with the same words and head go first, and
    the rest with the same head are paired so that they cover the most of each key mention.
    """
    responses = {n: mention for n, mention in responses.items() if not isinstance(mention, Misfit)}
    if match == "exact":
        return _match_equal(keys, responses)
    key_heads = _heads(keys, responses, words)
    response_heads = _heads(responses, keys, words)
    matched = _match_equal(
        {n: (mention, key_heads[n]) for n, mention in keys.items()},
        {n: (mention, response_heads[n]) for n, mention in responses.items()},
    )
    open_keys = defaultdict(list)
    for key in sorted(keys.keys() - matched.values()):
        open_keys[key_heads[key]].append(key)
    coverage = {}
    for response in sorted(responses.keys() - matched.keys()):
        covered = set(word_indices(responses[response]))
        for key in open_keys.get(response_heads[response], ()):
            wanted = word_indices(keys[key])
            coverage[key, response] = len(covered.intersection(wanted)) / max(len(wanted), 1)
    return matched | {response: key for key, response in best_assignment(coverage).items()}


def _match_equal(keys: Mapping[int, Hashable], responses: Mapping[int, Hashable]) -> dict[int, int]:
    # A span can be in two entities. Each copy needs a partner of its own.
    waiting: dict[Hashable, deque[int]] = defaultdict(deque)
    for number, value in keys.items():
        waiting[value].append(number)
    return {n: copies.popleft() for n, value in responses.items() if (copies := waiting.get(value))}


def _heads(
    mentions: Mapping[int, Mention], others: Mapping[int, Mention], words: Sequence[Word]
) -> dict[int, int]:
    # A head that we derive must not part two equal spans, so the other side's annotation wins.
    annotated = {other: other for other in others.values() if other.head is not None}
    return {
        n: find_head(annotated.get(mention, mention) if mention.head is None else mention, words)
        for n, mention in mentions.items()
    }
