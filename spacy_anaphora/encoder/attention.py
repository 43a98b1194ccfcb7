"""Attention at inference, for windows that are laid end to end.

Windows of about one length are read together. How a window is padded and which kernels read it
depend only on its own length, so on a CPU its result does not depend on its batch.
Shapes: W windows, H heads, P pieces with the padding, and S numbers in a head.
"""

import math
from collections.abc import Sequence
from itertools import groupby

import numpy as np
import torch
from torch import Tensor, nn

from .onednn import linear, processor_features
from .tables import integers, sent

# oneDNN compiles a kernel for each shape.
_STEP, _GPU_STEP = 16, 64
# The scores of a few heads stay in the cache.
_SCORES_AT_ONCE = 500_000
# Below this, a call for each head costs more than oneDNN's float32 products save.
_LEAST_PIECES_BY_HEAD = 160


def query_scale(size: int) -> float:
    """Scores are logarithms to the base 2, as torch's `exp2` is far quicker than its softmax."""
    return math.log2(math.e) / math.sqrt(size)


class Attention:
    """For one batch, in every layer. Its `rows` may end in some that belong to no window."""

    def __init__(self, lengths: Sequence[int], rows: int, heads: int, device: torch.device) -> None:
        self._heads, step = heads, _STEP if device.type == "cpu" else _GPU_STEP
        # For each run of windows, [W, 1, 1, P]: minus infinity at the padding.
        self._masks: list[Tensor] = []
        sources, targets, row, filled = [], np.zeros((rows, heads), np.int64), 0, 0
        parts = np.arange(3 * heads).reshape(3, 1, heads, 1)
        for padded, run in groupby(lengths, lambda length: length + -length % step):
            sizes = np.array(list(run))
            is_real = np.arange(padded) < sizes[:, None]
            pieces = row + (sizes.cumsum() - sizes)[:, None] + np.arange(padded) * is_real
            sources.append((3 * heads * pieces[:, None] + parts).ravel())
            windows, places = is_real.nonzero()
            cells = (windows[:, None] * heads + np.arange(heads)) * padded + places[:, None]
            targets[row : row + len(cells)] = filled + cells
            row, filled = row + len(cells), filled + is_real.size * heads
            mask = np.where(is_real, 0, -np.inf).astype(np.float32)[:, None, None]
            self._masks.append(sent(torch.from_numpy(mask), device))
        self._sizes = [len(own) for own in sources]
        self._sources, self._targets = (
            sent(integers(own), device) for own in (np.concatenate(sources), targets.ravel())
        )

    def __call__(self, projected: Tensor) -> Tensor:
        """From queries, keys and values, [rows, 3 * H * S], to [rows, H * S]."""
        size = projected.shape[1] // (3 * self._heads)
        if projected.is_cpu:
            projected = (
                projected.bfloat16() if "bf16" in processor_features() else projected.float()
            )
        runs = projected.view(-1, size).index_select(0, self._sources).split(self._sizes)
        outputs = [
            _attend(run.view(3, len(mask), self._heads, -1, size), mask).reshape(-1, size)
            for run, mask in zip(runs, self._masks, strict=True)
        ]
        joined = outputs[0] if len(outputs) == 1 else torch.cat(outputs)
        return joined.index_select(0, self._targets).view(len(projected), -1)


def _attend(parts: Tensor, mask: Tensor) -> Tensor:
    """[3, W, H, P, S] -> [W, H, P, S]"""
    is_short = parts.dtype == torch.float32 and parts.shape[3] < _LEAST_PIECES_BY_HEAD
    if is_short or not (parts.is_cpu and processor_features()):
        return _fused(parts, mask)
    # The first piece then scores 0, so no row's weights vanish, and none needs its maximum.
    parts[1] -= parts[1, :, :, :1].clone()
    queries, keys, values = parts.flatten(1, 2)
    outputs, totals = _weighed(queries, keys, values, mask.expand(-1, parts.shape[2], -1, -1))
    outputs, totals = outputs.view(parts.shape[1:]), totals.view(*parts.shape[1:-1], 1)
    outputs /= totals
    if (overflows := totals > 2.0**100).any():
        return torch.where(overflows, _fused(parts, mask), outputs)
    return outputs


def _weighed(queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
    """For [W * H, P, S] each: the weighed sums of the values, and the sums of the weights."""
    ends = mask[..., -_STEP:].flatten(0, 1).to(queries.dtype)
    outputs, totals = torch.empty_like(values), values.new_empty(values.shape[:2])
    if queries.dtype == torch.float32:
        # Twice as fast as torch's own products on AMD's AVX-512.
        for i, own in enumerate(values.mT.contiguous()):
            weights = _exponentiated(linear(queries[i], keys[i], None), ends[i], totals[i])
            outputs[i] = linear(weights, own, None)
        return outputs, totals
    count = max(_SCORES_AT_ONCE // queries.shape[1] ** 2, 2)
    tables = (table.split(count) for table in (queries, keys.mT, values, ends, outputs, totals))
    for query, key, value, end, output, total in zip(*tables, strict=True):
        torch.bmm(_exponentiated(query.bmm(key), end, total), value, out=output)
    return outputs, totals


def _exponentiated(scores: Tensor, ends: Tensor, totals: Tensor) -> Tensor:
    scores[..., -_STEP:].add_(ends)
    torch.sum(scores.exp2_(), -1, out=totals)
    return scores


def _fused(parts: Tensor, mask: Tensor) -> Tensor:
    return nn.functional.scaled_dot_product_attention(
        parts[0], parts[1], parts[2], mask.to(parts.dtype), scale=math.log(2)
    )
