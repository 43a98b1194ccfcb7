"""What speaks for a mention's forming a group."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from ..features import PLURAL, SPEAKER_GROUP
from ..heads import Mentions
from .entity_pairs import coordinated_pairs

_LEAST_SCORE = 0.02


class Evidence(NamedTuple):
    """On whether a mention forms a group. More speaks for it, in each."""

    # Log odds: of a group by the ranker, of one by the split scorer, and that the mention is new.
    ranker_odds: float
    set_odds: float
    newness: float
    pronoun: float = 0.0
    quoted: float = 0.0
    # From 0 to -1: an earlier anaphor had these members, or a phrase "A and B" had two of them.
    formed_before: float = 0.0
    coordinated_before: float = 0.0

    def probability(self, fitted: Sequence[float]) -> float:
        """`fitted` is a weight for each piece, and an offset."""
        *weights, offset = fitted
        return sigmoid(offset + sum(w * x for w, x in zip(weights, self, strict=True)))


@dataclass(frozen=True)
class FoundGroup:
    # An index among the spans.
    anaphor: int
    probability: float
    members: dict[int, float]
    evidence: Evidence


class Witness:
    """Gives the evidence on one text's anaphors, which it must be asked about in text order."""

    def __init__(self, mentions: Mentions, forms: Sequence[int], odds: Sequence[float]) -> None:
        self._mentions, self._forms, self._odds = mentions, forms, odds
        self._coordinated = coordinated_pairs(
            mentions.text.words, mentions.spans, mentions.entities
        )
        self._formed: dict[frozenset[int], float] = {}

    def evidence(self, anaphor: int, members: frozenset[int], set_odds: float) -> Evidence:
        start, formed = self._mentions.spans[anaphor][0], self._formed.get(members, 0.0)
        score = self._mentions.scores[anaphor]
        self._formed[members] = max(
            formed, sigmoid(self._odds[anaphor]) * sigmoid(set_odds) * score
        )
        pairs = map(frozenset, combinations(members, 2))
        return Evidence(
            ranker_odds=self._odds[anaphor],
            set_odds=set_odds,
            newness=logit(score, _LEAST_SCORE),
            pronoun=self._forms[anaphor] in (PLURAL, SPEAKER_GROUP),
            quoted=self._mentions.text.quotations[start] > 0,
            formed_before=-formed,
            coordinated_before=-any(self._coordinated.get(p, start) < start for p in pairs),
        )


def sigmoid(odds: float) -> float:
    return (1 + math.tanh(odds / 2)) / 2


def logit(probability: float, margin: float) -> float:
    probability = min(max(probability, margin), 1 - margin)
    return math.log(probability / (1 - probability))
