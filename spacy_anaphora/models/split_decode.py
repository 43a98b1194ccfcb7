"""Find the groups among a document's entities."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import singledispatch

import torch
from torch import Tensor

from .calibration import Calibration
from .detector import Bounds
from .features import mention_facts
from .layers import IMPOSSIBLE, rescale
from .ranker import ClusterRanker, group_odds
from .split import SplitScorer
from .text import Text

_LEAST_GROUP_ODDS = -5.0
_BATCH_ANAPHORS = 64


@dataclass(frozen=True)
class FoundGroup:
    # An index among the spans.
    anaphor: int
    probability: float
    members: dict[int, float]
    # Log odds: of a group by the ranker, of one by the split scorer, and that the mention is new.
    evidence: tuple[float, float, float]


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
    newness = torch.tensor(mention_scores).logit(0.02).tolist()
    *weights, offset = calibration.plural
    found = []
    for first in range(0, len(anaphors), _BATCH_ANAPHORS):
        batch = list(anaphors[first : first + _BATCH_ANAPHORS])
        scores = scorer(vectors, facts, entities, batch)
        for row, anaphor in enumerate(batch):
            set_scores = scores.set_scores[row]
            if set_scores.max() < IMPOSSIBLE / 2:
                continue
            evidence = odds[anaphor], float(set_scores.logsumexp(0)), newness[anaphor]
            total = sum(weight * piece for weight, piece in zip(weights, evidence, strict=True))
            probability = float(torch.tensor(total + offset).sigmoid())
            chosen = scores.subsets[set_scores.argmax()] > 0
            marginals = probability * (set_scores.softmax(0) @ scores.subsets)[chosen]
            members = scores.entities[row, scores.shortlist[row]][chosen].tolist()
            calibrated = rescale(marginals, calibration.member).tolist()
            found.append(
                FoundGroup(
                    anaphor,
                    min(probability, 0.999),
                    dict(zip(members, calibrated, strict=True)),
                    evidence,
                )
            )
    return found
