"""Small pieces that the heads share."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations

import torch
from torch import Tensor, nn

from .linear import Linear

# Low enough to vanish in a softmax, and finite, so that no gradient is NaN.
IMPOSSIBLE = -1e4


class FeedForward(nn.Sequential):
    def forward(self, input: Tensor, reduced: bool = False) -> Tensor:
        first, _, dropout, last = self
        outputs: Tensor = last(dropout(first(input, reduced, gelu=True)), reduced)
        return outputs


def feed_forward(inputs: int, hidden: int, outputs: int) -> FeedForward:
    # Stored weights have the last layer in the fourth place.
    return FeedForward(Linear(inputs, hidden), nn.Identity(), nn.Dropout(), Linear(hidden, outputs))


def bucket(counts: Tensor, buckets: int) -> Tensor:
    """0 to 4 as they are, then two buckets to each doubling."""
    table = _bucket_table(buckets, counts.device)
    return rows(table, counts.clamp(0, len(table) - 1).long())


@cache
def _bucket_table(buckets: int, device: torch.device) -> Tensor:
    counts = torch.arange(max(2 ** ((buckets + 1) // 2), 4) + 1, device=device)
    coarse = (2 * torch.log2(counts.clamp(min=4) + 0.01)).long()
    return torch.where(counts < 4, counts, coarse).clamp(max=buckets - 1)


@cache
def subsets(count: int, sizes: range, device: torch.device) -> Tensor:
    """[sets, count], 0 or 1: every set of those `sizes`, the smallest first."""
    columns = range(count)
    chosen = [own for size in sizes for own in combinations(columns, size)]
    # Training may use the table that inference has cached.
    with torch.inference_mode(False):
        return torch.tensor([[float(i in own) for i in columns] for own in chosen], device=device)


def marginal_loss(scores: Tensor, right: Tensor) -> Tensor:
    """Per row, minus the log of the probability that a softmax gives to the right choices."""
    return scores.logsumexp(-1) - scores.masked_fill(~right, IMPOSSIBLE).logsumexp(-1)


def rows(table: Tensor, index: Tensor) -> Tensor:
    """`table[index]`, with a much faster backward pass on a CPU."""
    return table.index_select(0, index.flatten()).view(*index.shape, *table.shape[1:])


def end_to_end(tables: Sequence[Tensor]) -> Tensor:
    """`torch.cat`, but with no copy of tables that were split from one, as words are."""
    first = tables[0]
    if len(tables) == 1:
        return first
    if torch.is_grad_enabled() or not all(map(_follows, tables, tables[1:])):
        return torch.cat(list(tables))
    return first.as_strided((sum(map(len, tables)), *first.shape[1:]), first.stride())


def _follows(first: Tensor, second: Tensor) -> bool:
    is_kin = first._base is not None and first._base is second._base
    end = first.storage_offset() + first.numel()
    return (
        is_kin
        and first.is_contiguous()
        and second.is_contiguous()
        and end == second.storage_offset()
    )


class FeatureEmbedding(nn.Module):
    """The sum of one vector for each of several categorical features."""

    offsets: Tensor

    def __init__(self, sizes: list[int], width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(0.05 * torch.randn(sum(sizes), width))
        self.register_buffer("offsets", torch.tensor([0, *sizes[:-1]]).cumsum(0), persistent=False)

    def forward(self, features: list[Tensor]) -> Tensor:
        if len(features) == 1:
            return 4 * rows(self.weight, features[0].long())
        ids = torch.stack([f.long() for f in torch.broadcast_tensors(*features)], -1) + self.offsets
        # With a weight that may have a gradient, torch prepares for a backward pass in any mode.
        weight = self.weight if torch.is_grad_enabled() else self.weight.detach()
        sums = nn.functional.embedding_bag(ids.flatten(end_dim=-2), weight, mode="sum")
        # Adam moves each weight by about the rate, too slowly for a one-hot input.
        return sums.mul_(4).view(*ids.shape[:-1], self.weight.shape[1])


def rescale(probabilities: Tensor, line: tuple[float, float]) -> Tensor:
    """Correct probabilities by a slope and an offset of their log odds."""
    return (line[0] * probabilities.logit(1e-6) + line[1]).sigmoid()
