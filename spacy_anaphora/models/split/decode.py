"""Find the groups among the entities of some texts."""

from collections.abc import Iterator, Sequence
from itertools import combinations, compress, pairwise
from typing import NamedTuple

import torch

from ...text.english import WE_FORMS
from ..calibration import Calibration
from ..groups import Evidence, FoundGroup, first_mentions, logit, sigmoid
from ..heads import Mentions
from ..layers import IMPOSSIBLE
from ..linear import widened
from ..packing import Pack
from ..ranker.described import described
from ..ranker.module import ClusterRanker
from .candidates import member_candidates
from .entity_pairs import Pair, variant_pairs
from .evidence import Witness
from .scorer import MemberScorer, MemberScores

_LEAST_GROUP_ODDS = -5.0
_BATCH_ANAPHORS = 64


class _Query(NamedTuple):
    text: int
    anaphor: int
    # An entity that must be a member, and pairs that cannot both be.
    speaker: frozenset[int]
    variants: set[Pair]


@torch.no_grad()
def find_groups(
    scorer: MemberScorer,
    ranker: ClusterRanker,
    texts: Sequence[Mentions],
    calibration: Calibration,
    reduced: bool,
) -> list[list[FoundGroup]]:
    """Unless they are given, the anaphors are the first mentions that may be groups."""
    pack = Pack(texts)
    vectors, heads, all_odds, _ = known = described(ranker, pack, reduced)
    odds, edges = all_odds.tolist(), list(pairwise(pack.span_edges))
    queries = []
    for number, (own, (first, last)) in enumerate(zip(texts, edges, strict=True)):
        anaphors = own.anaphors
        if anaphors is None:
            firsts = (i for i in first_mentions(own.entities) if i not in own.settled)
            anaphors = [i for i in firsts if odds[first + i] > _LEAST_GROUP_ODDS]
        if anaphors:
            own_heads = (heads[first:last] - pack.word_edges[number]).tolist()
            variants = variant_pairs(own.text.words, own.spans, own.entities, own_heads)
            for i in anaphors:
                queries.append(_Query(number, i, _speaker_of_we(own, i), variants))
    found: list[list[FoundGroup]] = [[] for _ in texts]
    if not queries:
        return found

    facts, entities = known.facts(pack), [entity for own in texts for entity in own.entities]
    forms = facts.form.tolist()
    witnesses = {
        number: Witness(texts[number], forms[slice(*edges[number])], odds[slice(*edges[number])])
        for number in {query.text for query in queries}
    }
    for first in range(0, len(queries), _BATCH_ANAPHORS):
        batch = queries[first : first + _BATCH_ANAPHORS]
        anaphors = [pack.span_edges[query.text] + query.anaphor for query in batch]
        speakers = [query.speaker for query in batch]
        voices = [texts[query.text].voices.get(query.anaphor) for query in batch]
        candidates = member_candidates(
            pack, entities, anaphors, speakers, scorer.candidates, voices
        )
        scores = scorer(vectors, facts, candidates.to(vectors.device))
        for query, marginals, set_odds in _best_sets(scores, batch):
            evidence = witnesses[query.text].evidence(query.anaphor, frozenset(marginals), set_odds)
            found[query.text].append(_weighed(query.anaphor, marginals, evidence, calibration))
    return found


def _speaker_of_we(mentions: Mentions, i: int) -> frozenset[int]:
    start, end = mentions.spans[i]
    is_we = end - start == 1 and mentions.text.words[start].lower() in WE_FORMS
    return frozenset(mentions.voices.get(i, ())[:is_we]) - {mentions.entities[i]}


def _best_sets(
    scores: MemberScores, queries: Sequence[_Query]
) -> Iterator[tuple[_Query, dict[int, float], float]]:
    """Each anaphor's likeliest members with their marginals, and the log odds of any group."""
    shortlists = scores.entities.gather(1, scores.shortlist).tolist()
    subsets = widened(scores.subsets)
    needed = subsets.new_tensor(
        [[e in query.speaker for e in own] for query, own in zip(queries, shortlists, strict=True)]
    )
    has_speaker = subsets.new_tensor([[bool(query.speaker)] for query in queries])
    is_ruled_out = needed @ subsets.T < has_speaker
    for row, (query, shortlist) in enumerate(zip(queries, shortlists, strict=True)):
        for (i, a), (j, b) in combinations(enumerate(shortlist), 2) if query.variants else ():
            if frozenset((a, b)) in query.variants:
                is_ruled_out[row] |= subsets[:, i] * subsets[:, j] > 0
    set_scores = widened(scores.set_scores).masked_fill(is_ruled_out, IMPOSSIBLE)
    best = set_scores.argmax(1)
    columns = subsets[best], set_scores.softmax(1) @ subsets, set_scores.logsumexp(1)
    for query, shortlist, chosen, marginals, set_odds in zip(
        queries, shortlists, *(column.float().tolist() for column in columns), strict=True
    ):
        if set_odds > IMPOSSIBLE / 2:
            yield query, dict(compress(zip(shortlist, marginals, strict=True), chosen)), set_odds


def _weighed(
    anaphor: int, marginals: dict[int, float], evidence: Evidence, calibration: Calibration
) -> FoundGroup:
    probability, (slope, offset) = evidence.probability(calibration.plural), calibration.member
    scores = {
        member: sigmoid(slope * logit(probability * marginal, 1e-6) + offset)
        for member, marginal in marginals.items()
    }
    return FoundGroup(anaphor, min(probability, 0.999), scores, evidence)
