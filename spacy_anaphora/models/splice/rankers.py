"""Cluster rankers that score a link as s_m(i) + s_m(j) + s_a(i, j), against 0 for none.

That is the model of Lee et al. 2017. s_a is the `ClusterRanker`'s own score, and the two rankers
differ in s_m, the mention score. Neither has a class for "no mention".
"""

import copy
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn

from ...text.words import Bounds, Text
from ..features import MentionFacts
from ..layers import IMPOSSIBLE, feed_forward, rows
from ..ranker.decode import Decision, Role, rank_clusters
from ..ranker.loss import Target, ranker_loss
from ..ranker.module import NEW_ENTITY, NO_MENTION, ClusterRanker, Pairs


class _MentionScoreRanker(ClusterRanker):
    def mention_scores(self, vectors: Tensor, positions: Tensor) -> Tensor:
        """[N] values of s_m, for the spans at these positions in the document's list."""
        raise NotImplementedError

    def class_scores(self, vectors: Tensor, detector_logits: Tensor) -> Tensor:
        """Taking s_m(i) from every class is the same as adding it to every link."""
        scores: Tensor = self.classes(self.dropout(vectors))
        own = self.mention_scores(vectors, torch.arange(len(vectors), device=vectors.device))
        scores = scores - scores[:, NEW_ENTITY, None] - own[:, None]
        columns = torch.arange(scores.shape[1], device=scores.device)
        return scores.masked_fill(columns == NO_MENTION, IMPOSSIBLE)

    def score_pairs(self, vectors: Tensor, facts: MentionFacts, first: int) -> Pairs:
        pairs = super().score_pairs(vectors, facts, first)
        antecedents = rows(self.mention_scores(vectors, facts.position), pairs.antecedents)
        return replace(pairs, scores=pairs.scores + antecedents)


class ConstantScoreRanker(_MentionScoreRanker):
    """SPLICE's ranker: s_m = w_m. Every candidate is a mention, however sure the detector was."""

    def __init__(self, width: int, **settings: Any) -> None:
        super().__init__(width, **settings)
        self.mention_score = nn.Parameter(torch.zeros(1))

    def mention_scores(self, vectors: Tensor, positions: Tensor) -> Tensor:
        return self.mention_score.expand(len(vectors))


class EndToEndRanker(_MentionScoreRanker):
    """The baseline: s_m is the pruner's log-probability plus a term that is learnt from links.

    Most of the spans that it is given are no mentions, so it reports no singletons.
    """

    _pruner_scores: Tensor

    def __init__(self, width: int, *, hidden: int, **settings: Any) -> None:
        super().__init__(width, hidden=hidden, **settings)
        self.mention_score = feed_forward(hidden, hidden // 2, 1)

    def for_document(self, detector_logits: Tensor) -> "EndToEndRanker":
        """A view with the same weights, as threads may share the ranker itself."""
        view = copy.copy(self)
        view._pruner_scores = nn.functional.logsigmoid(detector_logits.detach().clamp(min=-8))
        return view

    def mention_scores(self, vectors: Tensor, positions: Tensor) -> Tensor:
        learnt: Tensor = self.mention_score(vectors)[:, 0]
        return self._pruner_scores[positions] + learnt


@ranker_loss.register
def _loss_on_detected_spans(
    ranker: _MentionScoreRanker,
    text: Text,
    words: Tensor,
    targets: list[Target],
    detector_logits: Tensor,
) -> Tensor:
    # Gold spans stand in only where there is nothing else, as in a partly annotated document.
    kept = [i for i, target in enumerate(targets) if not target.added] or list(range(len(targets)))
    targets = [
        replace(target, own_class=NEW_ENTITY) if target.own_class == NO_MENTION else target
        for target in (targets[i] for i in kept)
    ]
    logits = detector_logits[kept]
    if isinstance(ranker, EndToEndRanker):
        ranker = ranker.for_document(logits)
    return ranker_loss.dispatch(ClusterRanker)(ranker, text, words, targets, logits)


@rank_clusters.register
def _rank_without_singletons(
    ranker: EndToEndRanker,
    text: Text,
    words: Tensor,
    spans: Sequence[Bounds],
    detector_logits: Tensor,
    roles: Sequence[Role],
    *settings: Any,
    **options: Any,
) -> list[Decision]:
    view = ranker.for_document(detector_logits)
    decisions = rank_clusters.dispatch(ClusterRanker)(
        view, text, words, spans, detector_logits, roles, *settings, **options
    )
    sizes = Counter(decision.cluster for decision in decisions)
    for decision, role in zip(decisions, roles, strict=True):
        if sizes[decision.cluster] == 1 and role != Role.REFERRING:
            decision.cluster = None
    return decisions
