"""The probability that two mentions of an entity are truly one, from all the links between them.

A pronoun's own link may be sure, and an earlier link of its chain doubtful.
"""

from collections.abc import Collection, Sequence
from functools import cached_property
from math import exp, log

# A mention's links: the places of earlier mentions in the entity, and their shares.
Links = Sequence[Sequence[float]]

_LEAST_DOUBT = 5e-4


class Paths:
    """`scores` are of each mention's link to the entity.

    `fit` is the slope and offset that correct a path's log odds, and the model's threshold.
    """

    def __init__(
        self, links: Sequence[Links], scores: Sequence[float], fit: Sequence[float]
    ) -> None:
        self._stored, self._scores = links, scores
        *self._line, self.threshold = fit

    @cached_property
    def _links(self) -> list[list[tuple[int, float]]]:
        # One that was joined by name or by speaker has no links of its own.
        return [
            [(int(i), share / total) for i, share in own]
            if (total := sum(share for _, share in own))
            else [(place - 1, 1.0)] * (place > 0)
            for place, own in enumerate(self._stored)
        ]

    def to_any_of(self, sources: Collection[int]) -> list[float]:
        """For each mention, the probability that it is one with the mentions at these places."""
        every, scores = self._links, self._scores
        same = [0.0] * len(every)
        for place in sources:
            same[place] = 1.0
        # What a source links to, and then whatever links to either.
        for place in reversed(range(max(sources) + 1)):
            if own := same[place] * scores[place]:
                for earlier, _ in every[place]:
                    if own > same[earlier]:
                        same[earlier] = own
        for place, links in enumerate(every):
            onward = 0.0
            for earlier, share in links:
                onward += share * same[earlier]
            same[place] = max(same[place], scores[place] * onward)
        return same

    @cached_property
    def to_first(self) -> list[float]:
        return self.to_any_of({0})

    def corrected(self, probability: float) -> float:
        if probability == 1:
            return 1.0
        slope, offset = self._line
        return 1 / (1 + exp(-slope * log_odds(probability) - offset))


def log_odds(probability: float) -> float:
    probability = min(max(probability, _LEAST_DOUBT), 1 - _LEAST_DOUBT)
    return log(probability / (1 - probability))
