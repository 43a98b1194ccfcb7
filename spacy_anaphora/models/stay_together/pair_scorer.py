"""s_m(i) + s_c(j) + s_mc(i, j), for the cluster ranker and for the split scorer.

The first layer of s_mc is linear in the mention and in the cluster, and a cluster is a weighted
sum. So mentions are projected once, and clusters are sums of the projections.
Shapes: N mentions, B of them being decided, C candidate states each.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from ..layers import IMPOSSIBLE, bucket, rows
from .clusters import POSITIONS, States
from .ffnn import UpperLayers, mixed_precision

# The mentions that one call scores: small blocks skip most of the impossible pairs.
BLOCK = 48
# How many clustered mentions back a candidate may be, which keeps the time linear.
_REACH = 1000
_DISTANCES = 14
# Unknown, different, the same.
_SPEAKERS = 3


@dataclass
class Mentions:
    vectors: Tensor  # [N, width], M_i
    scores: Tensor  # [N], s_m
    weights: Tensor  # [N, POSITIONS]
    speakers: Tensor  # [N], 0 where unknown


@dataclass
class Projected:
    as_anaphor: Tensor  # [N, 3 * hidden + 1]
    as_member: Tensor  # [N, 2 * hidden + 1]
    speakers: Tensor  # [N]
    # The first layer's share of each combination of features.
    features: Tensor


class PairScorer(nn.Module):
    distances: Tensor

    def __init__(
        self, width: int, hidden: int, layers: int, feature_size: int, bias: float
    ) -> None:
        super().__init__()
        self.hidden = hidden
        self.project = nn.Linear(width, 3 * hidden, bias=False)
        self.product = nn.Linear(hidden, hidden, bias=False)
        self._sizes = [_DISTANCES, POSITIONS, _SPEAKERS]
        self.embeddings = nn.ModuleList(nn.Embedding(size, feature_size) for size in self._sizes)
        self.features = nn.Linear(len(self._sizes) * feature_size, hidden)
        self.upper = UpperLayers(hidden, layers)
        self.output = nn.Linear(hidden, 1)
        # The cheap part of s_mc starts from the obvious: near and alike is likely.
        self.similarity = nn.Parameter(torch.full((hidden,), hidden**-0.5))
        self.recency = nn.Parameter(bias - 0.35 * torch.arange(_DISTANCES))
        nn.init.normal_(self.project.weight, std=width**-0.5)
        distances = bucket(torch.arange(_REACH + 1), _DISTANCES)
        self.register_buffer("distances", distances, persistent=False)

    def prepare(self, mentions: Mentions) -> Projected:
        own, other, shared = self.project(mentions.vectors).chunk(3, 1)
        scores = mentions.scores[:, None]
        every = torch.cartesian_prod(*(torch.arange(n, device=own.device) for n in self._sizes))
        embedded = [table(ids) for table, ids in zip(self.embeddings, every.T, strict=True)]
        return Projected(
            torch.cat([own, shared, shared * self.similarity, scores], 1),
            torch.cat([other, shared, scores], 1),
            mentions.speakers,
            self.features(torch.cat(embedded, 1)),
        )

    def forward(
        self,
        projected: Projected,
        anaphors: Tensor,
        seen: Tensor,
        states: States,
        limit: int,
        history: bool,
    ) -> tuple[Tensor, Tensor]:
        """The latest mention of each candidate [B, C], and its score.

        Each of the `anaphors`, in text order, comes after as many states as `seen` says.
        """
        size, first, last = self.hidden, max(int(seen[0]) - _REACH, 0), int(seen[-1])
        own, shared, query, s_m = rows(projected.as_anaphor, anaphors).split([size] * 3 + [1], 1)
        values = states.values[first:last]
        columns = torch.arange(first, last, device=seen.device)
        gaps = seen[:, None] - columns
        possible = (gaps > 0) & (gaps <= _REACH)
        if not history:
            possible &= states.successors[first:last] >= seen[:, None]
        distances = self.distances[gaps.clamp(0, _REACH)]
        cheap = s_m + values[:, -1] + query @ values[:, size:-1].T + rows(self.recency, distances)
        cheap = cheap.masked_fill(~possible, IMPOSSIBLE)
        count = min(limit, int(possible.sum(1).max()))
        # With many rows, scoring every column costs less than gathering the best.
        if len(columns) > limit or (count < len(columns) and len(anaphors) == 1):
            cheap, best = cheap.topk(count, 1)
            columns, distances, values = (
                columns[best],
                distances.gather(1, best),
                rows(values, best),
            )
        speaker, others = projected.speakers[anaphors, None], states.speakers[columns]
        speakers = (speaker * others > 0) * (1 + (speaker == others))
        features = (distances * POSITIONS + states.sizes[columns]) * _SPEAKERS + speakers
        with mixed_precision(self):
            product = self.product(shared[:, None] * values[..., size:-1])
            sums = rows(projected.features, features) + own[:, None] + values[..., :size]
            fine = self.output(self.upper(product + sums.to(product.dtype)))[..., 0]
        scores = torch.where(cheap > IMPOSSIBLE, cheap + fine, IMPOSSIBLE)
        return states.mentions[columns].expand_as(scores), scores
