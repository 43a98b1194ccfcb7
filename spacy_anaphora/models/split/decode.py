"""Find the groups among the entities of some texts."""

from collections.abc import Iterator, Sequence
from itertools import combinations, compress, pairwise
from typing import TYPE_CHECKING

import torch
from torch import Tensor

from ..calibration import Calibration
from ..features import MentionFacts
from ..heads import Mentions
from ..layers import IMPOSSIBLE, rescale
from ..packing import Pack
from ..ranker.classes import group_odds
from ..ranker.module import ClusterRanker
from .entity_pairs import variant_pairs
from .evidence import FoundGroup, Witness

if TYPE_CHECKING:
    from .module import SplitScorer

_LEAST_GROUP_ODDS = -5.0
_BATCH_ANAPHORS = 64


def first_mentions(entities: Sequence[int]) -> list[int]:
    return sorted({entity: i for i, entity in reversed(list(enumerate(entities)))}.values())


@torch.no_grad()
def find_groups(
    scorer: "SplitScorer",
    ranker: ClusterRanker,
    texts: Sequence[Mentions],
    calibration: Calibration,
    reduced: bool,
) -> list[list[FoundGroup]]:
    """Unless they are given, the anaphors are the first mentions that may be groups."""
    pack = Pack(texts)
    vectors, heads, _ = ranker.mentions(pack.words, pack.starts, pack.ends, reduced=reduced)
    all_odds = group_odds(ranker.classes(vectors)).tolist()
    facts = None
    found: list[list[FoundGroup]] = []
    for own, offset, (first, last) in zip(
        texts, pack.word_edges, pairwise(pack.span_edges), strict=False
    ):
        odds, anaphors = all_odds[first:last], own.anaphors
        if anaphors is None:
            anaphors = [i for i in first_mentions(own.entities) if odds[i] > _LEAST_GROUP_ODDS]
        found.append([])
        if anaphors:
            facts = facts or pack.facts(heads)
            own_facts = facts[torch.arange(first, last, device=heads.device)]
            own_heads = (heads[first:last] - offset).tolist()
            sets = _best_sets(scorer, own, vectors[first:last], own_facts, own_heads, anaphors)
            witness = Witness(own, own_facts.form.tolist(), odds)
            found[-1] += (_weighed(witness, calibration, *best) for best in sets)
    return found


def _best_sets(
    scorer: "SplitScorer",
    mentions: Mentions,
    vectors: Tensor,
    facts: MentionFacts,
    heads: list[int],
    anaphors: Sequence[int],
) -> Iterator[tuple[int, list[int], Tensor, float]]:
    """Each anaphor, its likeliest members, their marginals, and the log odds of any group."""
    variants = variant_pairs(mentions.text.words, mentions.spans, mentions.entities, heads)
    for first in range(0, len(anaphors), _BATCH_ANAPHORS):
        batch = list(anaphors[first : first + _BATCH_ANAPHORS])
        needed = [frozenset({mentions.voices.get(i)} - {None, mentions.entities[i]}) for i in batch]
        scores = scorer(vectors, facts, mentions.entities, batch, needed if any(needed) else None)
        shortlists = scores.entities.gather(1, scores.shortlist).tolist()
        for anaphor, shortlist, set_scores, speaker in zip(
            batch, shortlists, scores.set_scores, needed, strict=True
        ):
            if speaker:
                places = [i for i, entity in enumerate(shortlist) if entity in speaker]
                set_scores[scores.subsets[:, places].sum(1) == 0] = IMPOSSIBLE
            for (i, a), (j, b) in combinations(enumerate(shortlist), 2) if variants else ():
                if frozenset((a, b)) in variants:
                    set_scores[scores.subsets[:, i] * scores.subsets[:, j] > 0] = IMPOSSIBLE
            if set_scores.max() > IMPOSSIBLE / 2:
                chosen = scores.subsets[set_scores.argmax()] > 0
                marginals = (set_scores.softmax(0) @ scores.subsets)[chosen]
                members = list(compress(shortlist, chosen.tolist()))
                yield anaphor, members, marginals, float(set_scores.logsumexp(0))


def _weighed(
    witness: Witness,
    calibration: Calibration,
    anaphor: int,
    members: list[int],
    marginals: Tensor,
    set_odds: float,
) -> FoundGroup:
    evidence = witness.evidence(anaphor, frozenset(members), set_odds)
    probability = evidence.probability(calibration.plural)
    scores = rescale(probability * marginals, calibration.member).tolist()
    return FoundGroup(
        anaphor, min(probability, 0.999), dict(zip(members, scores, strict=True)), evidence
    )
