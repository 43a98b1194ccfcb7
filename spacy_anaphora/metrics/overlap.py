"""The table that every coreference metric is computed from."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from .counts import Score

# A key entity and a response entity, by number.
Pair = tuple[int, int]

_NO_SETS = Score(0.0, 0.0, 0.0)


@dataclass(frozen=True, slots=True)
class Overlap:
    """How many mentions each key entity shares with each response entity, where any."""

    # An entity's set of split antecedents counts as one more element in its size.
    key_sizes: Mapping[int, int]
    response_sizes: Mapping[int, int]
    shared: Mapping[Pair, int]
    # How well the sets of two entities agree, for the pairs whose sets are aligned.
    set_scores: Mapping[Pair, Score] = field(default_factory=dict)

    def cells(self) -> list[tuple[int, int, int, Score]]:
        """The key entity, response entity, shared mentions and set score of each pair."""
        if not self.set_scores:
            return [(k, r, shared, _NO_SETS) for (k, r), shared in self.shared.items()]
        return [
            (*pair, self.shared.get(pair, 0), self.set_scores.get(pair, _NO_SETS))
            for pair in {**self.shared, **self.set_scores}
        ]


def count_shared(
    keys: Sequence[Collection[int]], responses: Sequence[Collection[int]]
) -> Counter[Pair]:
    """Entities are given as mention numbers; matched mentions have the same number."""
    owner = {mention: key for key, mentions in enumerate(keys) for mention in mentions}
    return Counter(
        (owner[mention], response)
        for response, mentions in enumerate(responses)
        for mention in mentions
        if mention in owner
    )
