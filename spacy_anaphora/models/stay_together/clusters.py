"""Clusters as attention-weighted sums of their mentions (Yu, Uma and Poesio 2020).

State k is a cluster as it was just after the k-th clustered mention joined it. With cluster
history every state stays a candidate; without it, only each cluster's latest.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from ..layers import bucket, rows

POSITIONS = 8
# Bounded attention lets one running sum serve all the clusters of a long text.
_MAX_ATTENTION = 5.0
_NEVER = 2**62


@dataclass
class States:
    values: Tensor  # [K, values], the weighted sums
    sizes: Tensor  # [K], bucketed
    speakers: Tensor  # [K], of the latest mention
    successors: Tensor  # [K], the same cluster's next state
    mentions: Tensor  # [K], the latest mention


class ClusterAttention(nn.Module):
    def __init__(self, width: int, feature_size: int) -> None:
        super().__init__()
        self.salience = nn.Linear(width, 1)
        self.positions = nn.Embedding(POSITIONS, feature_size)
        self.position = nn.Linear(feature_size, 1, bias=False)

    def forward(self, vectors: Tensor) -> Tensor:
        """[mentions, POSITIONS]: the weight that each would have at each place in a cluster."""
        scores: Tensor = self.salience(vectors) + self.position(self.positions.weight).T
        return (_MAX_ATTENTION * (scores / _MAX_ATTENTION).tanh()).exp()


def cluster_states(
    values: Tensor, weights: Tensor, speakers: Tensor, clusters: Sequence[int | None]
) -> States:
    """All states at once, given each mention's cluster, or None for one that is in none."""
    pairs = [(i, cluster) for i, cluster in enumerate(clusters) if cluster is not None]
    mentions, ids = torch.tensor(pairs, dtype=torch.long, device=values.device).view(-1, 2).T
    ids, order = ids.sort(stable=True)
    firsts = torch.searchsorted(ids, ids)
    sizes = bucket(torch.arange(len(ids), device=ids.device) - firsts, POSITIONS)
    own = rows(weights, mentions[order]).gather(1, sizes[:, None])
    terms = own * nn.functional.pad(rows(values, mentions[order]), (0, 1), value=1.0)
    running = nn.functional.pad(terms.double().cumsum(0), (0, 0, 1, 0))
    sums = (running[1:] - rows(running, firsts)).float()
    successors = torch.full_like(order, _NEVER)
    successors[:-1] = torch.where(ids[1:] == ids[:-1], order[1:], _NEVER)
    back = order.argsort()
    means = rows(sums[:, :-1] / sums[:, -1:], back)
    return States(means, sizes[back], speakers[mentions], successors[back], mentions)


class GrowingClusters:
    """The same states, a mention at a time. Only the first `count` of them are filled."""

    def __init__(self, values: Tensor, weights: Tensor, speakers: Tensor) -> None:
        self._values, self._weights, self._speakers = values, weights.tolist(), speakers.tolist()
        sizes, own_speakers, mentions = speakers.new_zeros(3, len(values))
        successors = torch.full_like(speakers, _NEVER)
        self.states = States(torch.zeros_like(values), sizes, own_speakers, successors, mentions)
        self.count = 0
        self._buckets = bucket(torch.arange(len(values)), POSITIONS).tolist()
        # Each cluster's latest state, size and total weight.
        self._latest: dict[int, tuple[int, int, float]] = {}

    def add(self, mention: int, cluster: int) -> None:
        states, new = self.states, self.count
        previous, size, total = self._latest.get(cluster, (new, 0, 0.0))
        weight = self._weights[mention][self._buckets[size]]
        share = weight / (total + weight)
        states.values[new] = states.values[previous].lerp(self._values[mention], share)
        states.sizes[new], states.mentions[new] = self._buckets[size], mention
        states.speakers[new] = self._speakers[mention]
        if size:
            states.successors[previous] = new
        self._latest[cluster] = new, size + 1, total + weight
        self.count += 1
