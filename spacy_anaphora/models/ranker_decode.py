"""Incremental cluster ranking at inference, in linear time.

Mentions are decided a block at a time. A block is scored against its own latest decisions until
they stop changing. As each mention depends only on earlier ones, that is the result of deciding
them one by one, in a few batched passes.
"""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import singledispatch

import torch
from torch import Tensor

from .calibration import Calibration
from .detector import Bounds
from .features import NAME, mention_facts
from .layers import IMPOSSIBLE, rescale
from .ranker import (
    ENTITY_TYPES,
    NEW_ENTITY,
    NEW_GROUP,
    NO_MENTION,
    NON_REFERRING,
    ClusterRanker,
    group_odds,
)
from .rival_anaphors import losing_rivals
from .text import Text

_BLOCK = 96
_RECENT_MENTIONS = 480
_REMEMBERED_ENTITIES = 48


class Role(IntEnum):
    """What the user's own annotation leaves open for a span."""

    FREE = 0
    REFERRING = 1
    NOT_REFERRING = 2


@dataclass(slots=True)
class Decision:
    bounds: Bounds
    head: int
    is_name: bool
    entity_type: str
    # The index of the entity's first decision, or None if the span does not refer.
    cluster: int | None = None
    antecedent: int | None = None
    non_referring: str = ""
    probability: float = 0.0


@singledispatch
@torch.no_grad()
def rank_clusters(
    ranker: ClusterRanker,
    text: Text,
    words: Tensor,
    spans: Sequence[Bounds],
    detector_logits: Tensor,
    roles: Sequence[Role],
    calibration: Calibration,
    threshold: float,
    block: int = _BLOCK,
) -> list[Decision]:
    """One decision for each of the spans, which come in text order."""
    starts, ends = torch.tensor(spans, device=words.device).T
    vectors, heads, _ = ranker.mentions(words, starts, ends)
    facts = mention_facts(text, starts, ends, heads)
    classes = ranker.class_scores(vectors, detector_logits)
    roles = list(roles)
    for i in losing_rivals(text, spans, detector_logits.tolist(), group_odds(classes).tolist()):
        if roles[i] == Role.FREE:
            roles[i] = Role.NOT_REFERRING
    classes = _allowed(classes, roles, calibration)
    types = ranker.types(vectors).argmax(1).tolist()
    decisions = [
        Decision(bounds, head, form == NAME, ENTITY_TYPES[entity_type])
        for bounds, head, form, entity_type in zip(
            spans, heads.tolist(), facts.form.tolist(), types, strict=True
        )
    ]
    memory = _Memory()
    for first in range(0, len(spans), block):
        last = min(first + block, len(spans))
        oldest = max(first - _RECENT_MENTIONS, 0)
        in_view = [*memory.recall(decisions, oldest), *range(oldest, last)]
        index = torch.tensor(in_view, device=words.device)
        pairs = ranker.score_pairs(vectors[index], facts[index], len(in_view) - (last - first))
        links = pairs.scores.masked_fill(~pairs.possible, IMPOSSIBLE)
        previous: list[int] | None = None
        while True:
            owners = [decisions[i].cluster for i in in_view]
            ids = [-1 - i if c is None else c for i, c in zip(in_view, owners, strict=True)]
            clusters = torch.tensor(ids, device=words.device)
            if ids == previous:
                break
            if previous is not None:
                links = ranker.score_clusters(pairs, clusters)
                links = links.masked_fill(clusters[pairs.antecedents] < 0, IMPOSSIBLE)
            choices = _choose(
                classes[first:last], links, clusters[pairs.antecedents], calibration, threshold
            )
            antecedents = index[pairs.antecedents].tolist()
            for i, (choice, probability) in enumerate(choices, first):
                _record(decisions, i, choice, probability, antecedents[i - first], ranker.kinds)
            # The first pass only guesses, from the pair scores, and never ends the loop.
            previous = [] if previous is None else ids
    return decisions


def _allowed(classes: Tensor, roles: Sequence[Role], calibration: Calibration) -> Tensor:
    role = torch.tensor(roles, device=classes.device)
    classes[:, NO_MENTION] += calibration.no_mention_bias
    classes[:, NEW_GROUP] += calibration.group_bias
    classes[:, NON_REFERRING:] += calibration.non_referring_bias
    for columns in (slice(NO_MENTION, NEW_ENTITY), slice(NON_REFERRING, None)):
        classes[role == Role.REFERRING, columns] = IMPOSSIBLE
    # Being non-referring takes what it would have taken anyway; all else is no mention.
    closed = role == Role.NOT_REFERRING
    classes[closed, NO_MENTION] = classes[closed, :NON_REFERRING].logsumexp(1)
    classes[closed, NEW_ENTITY:NON_REFERRING] = IMPOSSIBLE
    classes[closed] += -IMPOSSIBLE / 10
    return classes


def _choose(
    classes: Tensor, links: Tensor, clusters: Tensor, calibration: Calibration, threshold: float
) -> list[tuple[int, float]]:
    """For each mention a column of [classes, links], and its probability."""
    own, linked = (
        torch.cat([classes, links], 1).softmax(1).split([classes.shape[1], links.shape[1]], 1)
    )
    totals = ((clusters[:, :, None] == clusters[:, None]) * linked[:, None]).sum(2)
    candidate = (totals + 1e-3 * linked).argmax(1, keepdim=True)
    total = totals.gather(1, candidate)[:, 0]
    link = rescale(total, calibration.link)
    new = own[:, NEW_ENTITY] + own[:, NEW_GROUP]
    refusal = own.clone()
    refusal[:, NEW_ENTITY] = new + linked.sum(1)
    refusal[:, NEW_GROUP] = 0
    choice = refusal.argmax(1)
    joins = (choice == NEW_ENTITY) & (link >= threshold) & (total > own[:, NEW_GROUP])
    probability = torch.where(choice == NEW_ENTITY, new, refusal.amax(1))
    choice = torch.where(joins, classes.shape[1] + candidate[:, 0], choice)
    return list(zip(choice.tolist(), torch.where(joins, link, probability).tolist(), strict=True))


def _record(
    decisions: list[Decision],
    i: int,
    choice: int,
    probability: float,
    antecedents: list[int],
    kinds: list[str],
) -> None:
    decision = decisions[i]
    decision.cluster, decision.antecedent, decision.non_referring = None, None, ""
    decision.probability = probability
    if choice >= NON_REFERRING + len(kinds):
        decision.antecedent = antecedents[choice - NON_REFERRING - len(kinds)]
        cluster = decisions[decision.antecedent].cluster
        decision.cluster = i if cluster is None else cluster
    elif choice >= NON_REFERRING:
        decision.non_referring = kinds[choice - NON_REFERRING]
    elif choice == NEW_ENTITY:
        decision.cluster = i


class _Memory:
    """Keeps the salient entities in reach after their mentions have left the recent ones."""

    def __init__(self) -> None:
        self._seen = 0
        self._salience: dict[int, float] = {}
        self._latest: dict[int, int] = {}

    def recall(self, decisions: list[Decision], oldest: int) -> list[int]:
        """For each salient entity, its first mention and its latest name or description."""
        for cluster in self._salience:
            self._salience[cluster] *= 0.99
        for i in range(self._seen, oldest):
            decision = decisions[i]
            if decision.cluster is not None:
                weight = 3 if decision.is_name else 1
                self._salience[decision.cluster] = self._salience.get(decision.cluster, 0) + weight
                if decision.is_name or decision.cluster not in self._latest:
                    self._latest[decision.cluster] = i
        self._seen = oldest
        kept = heapq.nlargest(
            8 * _REMEMBERED_ENTITIES, self._salience, key=self._salience.__getitem__
        )
        self._salience = {cluster: self._salience[cluster] for cluster in kept}
        self._latest = {cluster: self._latest[cluster] for cluster in kept}
        salient = kept[:_REMEMBERED_ENTITIES]
        return sorted({*salient, *(self._latest[cluster] for cluster in salient)})
