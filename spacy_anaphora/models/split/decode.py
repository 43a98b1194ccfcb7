"""Find the groups among a document's entities."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import singledispatch
from itertools import combinations, compress
from typing import NamedTuple

import torch
from torch import Tensor

from ...text.words import Bounds, Text
from ..calibration import Calibration
from ..features import PLURAL, SPEAKER_GROUP, MentionFacts, mention_facts
from ..layers import IMPOSSIBLE, rescale
from ..ranker.module import ClusterRanker, group_odds
from .entity_pairs import coordinated_pairs, variant_pairs
from .module import SplitScorer

_LEAST_GROUP_ODDS = -5.0
_BATCH_ANAPHORS = 64


class Evidence(NamedTuple):
    """On whether a mention forms a group. More speaks for it, in each.

    `Calibration.plural` weighs these in order, and may stop early: add further ones at the end.
    """

    # Log odds: of a group by the ranker, of one by the split scorer, and that the mention is new.
    ranker_odds: float
    set_odds: float
    newness: float
    pronoun: float = 0.0
    quoted: float = 0.0
    # From 0 to -1: an earlier anaphor had these members, or a phrase "A and B" had two of them.
    formed_before: float = 0.0
    coordinated_before: float = 0.0


@dataclass(frozen=True)
class FoundGroup:
    # An index among the spans.
    anaphor: int
    probability: float
    members: dict[int, float]
    evidence: Evidence


def first_mentions(entities: Sequence[int]) -> list[int]:
    return sorted({entity: i for i, entity in reversed(list(enumerate(entities)))}.values())


@singledispatch
@torch.no_grad()
def find_groups(
    scorer: SplitScorer,
    ranker: ClusterRanker,
    text: Text,
    words: Tensor,
    spans: Sequence[Bounds],
    entities: list[int],
    mention_scores: Sequence[float],
    calibration: Calibration,
    anaphors: Sequence[int] | None = None,
) -> list[FoundGroup]:
    """The best set of members for each of the `anaphors`, which are indices among the spans.

    By default they are the first mentions that the ranker thinks may be groups.
    """
    starts, ends = torch.tensor(spans, device=words.device).T
    vectors, heads, _ = ranker.mentions(words, starts, ends)
    odds = group_odds(ranker.classes(vectors)).tolist()
    if anaphors is None:
        anaphors = [i for i in first_mentions(entities) if odds[i] > _LEAST_GROUP_ODDS]
    if not anaphors:
        return []
    facts = mention_facts(text, starts, ends, heads)
    witness = _Witness(text, spans, entities, facts, odds, mention_scores)
    variants = variant_pairs(text.words, spans, entities, heads.tolist())
    *weights, offset = calibration.plural
    found = []
    for first in range(0, len(anaphors), _BATCH_ANAPHORS):
        batch = list(anaphors[first : first + _BATCH_ANAPHORS])
        scores = scorer(vectors, facts, entities, batch)
        shortlists = scores.entities.gather(1, scores.shortlist).tolist()
        for anaphor, shortlist, set_scores in zip(
            batch, shortlists, scores.set_scores, strict=True
        ):
            for (i, a), (j, b) in combinations(enumerate(shortlist), 2) if variants else ():
                if frozenset((a, b)) in variants:
                    set_scores[scores.subsets[:, i] * scores.subsets[:, j] > 0] = IMPOSSIBLE
            if set_scores.max() < IMPOSSIBLE / 2:
                continue
            chosen = scores.subsets[set_scores.argmax()] > 0
            members = list(compress(shortlist, chosen.tolist()))
            evidence = witness.evidence(anaphor, frozenset(members), float(set_scores.logsumexp(0)))
            total = sum(weight * piece for weight, piece in zip(weights, evidence, strict=False))
            probability = _sigmoid(total + offset)
            marginals = probability * (set_scores.softmax(0) @ scores.subsets)[chosen]
            calibrated = rescale(marginals, calibration.member).tolist()
            scored = dict(zip(members, calibrated, strict=True))
            found.append(FoundGroup(anaphor, min(probability, 0.999), scored, evidence))
    return found


class _Witness:
    """Gives the evidence on one document's anaphors, which it must be asked about in text order."""

    def __init__(
        self,
        text: Text,
        spans: Sequence[Bounds],
        entities: Sequence[int],
        facts: MentionFacts,
        odds: Sequence[float],
        mention_scores: Sequence[float],
    ) -> None:
        self._text, self._spans, self._odds, self._scores = text, spans, odds, mention_scores
        self._forms = facts.form.tolist()
        self._newness = torch.tensor(mention_scores).logit(0.02).tolist()
        self._coordinated = coordinated_pairs(text.words, spans, entities)
        self._formed: dict[frozenset[int], float] = {}

    def evidence(self, anaphor: int, members: frozenset[int], set_odds: float) -> Evidence:
        start, formed = self._spans[anaphor][0], self._formed.get(members, 0.0)
        own = _sigmoid(self._odds[anaphor]) * _sigmoid(set_odds) * self._scores[anaphor]
        self._formed[members] = max(formed, own)
        pairs = map(frozenset, combinations(members, 2))
        return Evidence(
            ranker_odds=self._odds[anaphor],
            set_odds=set_odds,
            newness=self._newness[anaphor],
            pronoun=self._forms[anaphor] in (PLURAL, SPEAKER_GROUP),
            quoted=self._text.quotations[start] > 0,
            formed_before=-formed,
            coordinated_before=-any(self._coordinated.get(p, start) < start for p in pairs),
        )


def _sigmoid(odds: float) -> float:
    return (1 + math.tanh(odds / 2)) / 2
