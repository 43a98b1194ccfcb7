"""The scores s_p(i, j) of a cluster as one antecedent of a mention (section 3.2)."""

from collections.abc import Iterator, Sequence
from typing import Any

from torch import Tensor, nn

from ..layers import IMPOSSIBLE
from .clusters import cluster_states
from .options import SplitOptions
from .pair_scorer import BLOCK, Mentions, PairScorer
from .ranker import IncrementalRanker


class BinarySplitScorer(nn.Module):
    def __init__(
        self,
        ranker: IncrementalRanker,
        *,
        hidden: int,
        layers: int,
        feature_size: int,
        options: dict[str, Any],
    ) -> None:
        super().__init__()
        self.options = SplitOptions(**options)
        self.pairs = PairScorer(ranker.mention_width, hidden, layers, feature_size, bias=-5.0)

    def forward(
        self, mentions: Mentions, entities: list[int], anaphors: Sequence[int], limit: int
    ) -> Iterator[tuple[int, list[int], Tensor]]:
        """For each anaphor, in text order: itself, the other entities so far, and their s_p."""
        projected = self.pairs.prepare(mentions)
        states = cluster_states(projected.as_member, mentions.weights, mentions.speakers, entities)
        ids = mentions.speakers.new_tensor(entities)
        for block in ids.new_tensor(sorted(anaphors)).split(BLOCK):
            latest, scores = self.pairs(projected, block, block, states, limit, False)
            possible = (scores > IMPOSSIBLE) & (ids[latest] != ids[block, None])
            counts = possible.sum(1).tolist()
            candidates = (row.tolist() for row in ids[latest][possible].split(counts))
            yield from zip(block.tolist(), candidates, scores[possible].split(counts), strict=True)
