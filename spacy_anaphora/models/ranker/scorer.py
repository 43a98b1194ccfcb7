"""Cluster ranking (Yu, Uma and Poesio 2020; Yu et al. 2021, section 3.1).

Each mention takes a class of its own, or joins a cluster through one of K earlier mentions.
Shapes: N mentions in view, B of them being decided, K candidates each.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from .. import features
from ..classes import ENTITY_TYPES, NEW_GROUP, NON_REFERRING
from ..features import MentionFacts
from ..heads import Ranker
from ..layers import IMPOSSIBLE, FeatureEmbedding, bucket, feed_forward, rows
from ..linear import Linear, in_chunks, widened
from .cluster_layout import ClusterLayout
from .mention_vectors import MentionVectors
from .pairs import Pairs, Reach
from .shortlist import shortlist

# In reduced precision, a link this far below a better choice is scored no further.
HOPELESS = 6.0


class ClusterScorer(Ranker):
    """The scores, which training and inference share."""

    def __init__(
        self,
        width: int,
        *,
        hidden: int,
        candidates: int,
        history: bool = True,
        oracle_clusters: bool = True,
        kinds: Sequence[str] = ("expletive",),
        knows_types: bool = False,
    ) -> None:
        super().__init__()
        self.knows_types = knows_types
        self.hidden = hidden
        self.candidates = candidates
        self.history = history
        self.oracle_clusters = oracle_clusters
        self.kinds = list(kinds)
        pair, state = 3 * hidden // 4, hidden // 4
        self.dropout = nn.Dropout()
        self.mentions = MentionVectors(width, hidden)
        self.classes = feed_forward(hidden, hidden // 2, NON_REFERRING + len(kinds))
        self.types = Linear(hidden, len(ENTITY_TYPES))
        # The log odds that a phrase is plural. All are 0 until it has been taught.
        self.number = nn.Parameter(torch.zeros(hidden))
        self.coarse = Linear(hidden, 2 * state)
        self.coarse_bias = FeatureEmbedding([features.COARSE_SIZE], 1)
        self.as_anaphor = Linear(hidden, pair)
        self.as_antecedent = Linear(hidden, pair, bias=False)
        self.product = Linear(hidden, pair, bias=False)
        self.pair_features = FeatureEmbedding(features.PAIR_SIZES, pair)
        self.pair_output = Linear(pair, 1 + state)
        self.state = Linear(hidden, 1 + state)
        self.position = FeatureEmbedding([10], 1)
        self.cluster_features = FeatureEmbedding([12, 18, 8, 8 * features.FORMS, 4], state)
        self.cluster_output = feed_forward(3 * state + 4, state, 1)
        with torch.no_grad():
            # Start from the obvious: near and alike is likely, and most classes are rare.
            value = torch.arange(features.COARSE_SIZE)
            self.coarse_bias.weight[:, 0] = (1.5 * (value // 2 % 3) - 0.3 * (value // 6) - 2) / 4
            self.classes[-1].get_parameter("bias")[NEW_GROUP:] = -4

    @property
    def saved_state(self) -> dict[str, Any]:
        return {**super().saved_state, "knows_types": self.knows_types}

    def add_kinds(self, kinds: Sequence[str]) -> None:
        self.kinds = list(dict.fromkeys([*self.kinds, *kinds]))
        old = self.classes[-1]
        assert isinstance(old, nn.Linear)
        if old.out_features < NON_REFERRING + len(self.kinds):
            new = Linear(old.in_features, NON_REFERRING + len(self.kinds), device=old.bias.device)
            with torch.no_grad():
                new.bias.fill_(-4)
                new.weight[: old.out_features] = old.weight
                new.bias[: old.out_features] = old.bias
            self.classes[-1] = new

    def class_scores(self, vectors: Tensor, detector_logits: Tensor) -> Tensor:
        """[N, classes]. The detector's doubt is where the score of no mention starts."""
        scores: Tensor = self.classes(self.dropout(vectors))
        doubt = -detector_logits.detach().clamp(-6, 6)[:, None]
        return scores + nn.functional.pad(doubt, (0, scores.shape[1] - 1))

    def project(self, vectors: Tensor, detector_logits: Tensor, reduced: bool) -> list[Tensor]:
        """All that `score_pairs` needs of each mention alone, a row a mention."""
        vectors = self.dropout(vectors)
        layers = self.coarse, self.as_anaphor, self.as_antecedent, self.state
        return [vectors, *(layer(vectors, reduced) for layer in layers)]

    def score_pairs(
        self,
        parts: list[Tensor],
        facts: MentionFacts,
        first: int = 0,
        floor: Tensor | None = None,
        reach: Reach | None = None,
    ) -> Pairs:
        """Choose and score the candidates of the mentions from `first` on.

        `floor` is [B, 1], in reduced precision: a candidate that scores less is left as it is.
        A training batch has a `reach`.
        """
        vectors, cheap, as_anaphor, as_antecedent, state = parts
        bias, reduced = 4 * self.coarse_bias.weight[:, 0], floor is not None
        near = shortlist(cheap, bias, facts, first, self.candidates, reach)
        best = near.best

        # From here on, one row for each pair that is worth scoring.
        scored = near.possible if floor is None else near.possible & _contend(best, floor)
        cells = reach.cells if reach else scored.flatten().nonzero()[:, 0]
        own, other = cells // best.shape[1] + first, near.antecedents.flatten()[cells]
        described = features.pair_features(facts[own], facts[other])

        def outputs_of(own: Tensor, other: Tensor, *described: Tensor) -> Tensor:
            hidden = self.product(rows(vectors, other).mul_(rows(vectors, own)), reduced)
            hidden += rows(as_anaphor, own)
            hidden += rows(as_antecedent, other)
            hidden += self.pair_features(list(described)).to(hidden)
            outputs: Tensor = self.pair_output(nn.functional.gelu(hidden), reduced)
            return outputs

        output = in_chunks(outputs_of, own, other, *described)
        scores = best.flatten().index_add(0, cells, output[:, 0].to(best.dtype)).view_as(best)
        return Pairs(
            anaphors=torch.arange(first, len(vectors), device=vectors.device),
            antecedents=near.antecedents,
            possible=near.possible,
            contending=scored if floor is None else scored & _contend(scores, floor),
            coarse=near.coarse,
            others=near.others,
            scores=scores,
            hidden=output[:, 1:].contiguous(),
            hidden_rows=(scored.flatten().cumsum(0) - 1).view_as(scored),
            facts=facts,
            states=state[:, 1:].contiguous(),
            salience=state[:, 0],
            reduced=reduced,
        )

    def score_clusters(
        self, pairs: Pairs, layout: ClusterLayout, reach: Reach | None = None
    ) -> Tensor:
        """[B, K] scores for joining each candidate's cluster.

        A row reads only the clusters of earlier mentions, so training can pass all at once.
        """
        salience = pairs.salience + self.position([bucket(layout.sizes, 10)])[:, 0]
        states = layout.attended(salience, pairs.states)

        # The candidates in one cluster are rivals.
        slots = torch.where(pairs.possible, rows(layout.ids, pairs.antecedents), len(layout.ids))
        evidence = pairs.scores.detach().clamp(-20, 20).masked_fill(~pairs.possible, -20)

        # From here on, one row for each contending pair.
        cells = reach.cells if reach else pairs.contending.flatten().nonzero()[:, 0]
        row = cells // slots.shape[1]
        own, antecedents = pairs.anaphors[row], pairs.antecedents.flatten()[cells]
        are_rivals, of_row = (
            rows(slots, row) == slots.flatten()[cells][:, None],
            rows(evidence, row),
        )
        count = are_rivals.sum(1)
        best = of_row.masked_fill(~are_rivals, -20).amax(1)
        mean = widened(of_row * are_rivals).sum(1).float() / count
        pooled = torch.stack([evidence.flatten()[cells], best, mean, of_row.amax(1) - best], 1) / 4

        facts, latest = pairs.facts, layout.latest(own, antecedents)
        genders, names = layout.genders_and_names(facts.form)
        described = [
            bucket(layout.sizes[latest], 12),
            bucket(facts.position[own] - facts.position[latest], 18),
            bucket(count, 8),
            genders[latest] * features.FORMS + facts.form[own],
            2 * layout.has_head(facts.head, own, antecedents) + names[latest],
        ]

        def gains_of(
            own: Tensor, other: Tensor, pair: Tensor, pooled: Tensor, *described: Tensor
        ) -> Tensor:
            hidden = self.cluster_features(list(described)) + rows(pairs.hidden, pair)
            state = rows(states, other)
            inputs = torch.cat([hidden, state, state * rows(pairs.states, own), pooled], 1)
            gains: Tensor = self.cluster_output(inputs, pairs.reduced)[:, 0]
            return gains.to(pairs.scores.dtype)

        other, pair = antecedents if self.history else latest, pairs.hidden_rows.flatten()[cells]
        gains = in_chunks(gains_of, own, other, pair, pooled, *described)
        scores = pairs.scores.flatten().index_add(0, cells, gains).view_as(pairs.scores)
        possible = pairs.possible
        if not self.history:
            # One candidate a cluster: the one that the cheap score put first.
            possible = possible & ~(slots[:, :, None] == slots[:, None]).tril(-1).any(2)
        return scores.masked_fill(~possible, IMPOSSIBLE)


def _contend(scores: Tensor, floor: Tensor) -> Tensor:
    return scores > torch.maximum(floor, scores.amax(1, True) - HOPELESS)
