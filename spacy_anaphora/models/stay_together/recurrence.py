"""An LSTM's steps over packed sentences, with a gradient of its own.

The LSTM is half of the paper's training. On a CPU torch's own is slower by a third: it reads
padding, or takes the weights' gradient at each step. Here that is one product.
Shapes: D directions, N words in the order of a packed sequence, H values of state.
"""

from itertools import accumulate
from typing import Any

import torch
from torch import Tensor, nn


def recur(inputs: Tensor, weights: Tensor, sizes: list[int]) -> Tensor:
    """[D, N, H] outputs, from the inputs' share of the gates [D, N, 4H] and weights [D, 4H, H].

    `sizes` are how many sentences are still running at each step.
    """
    outputs: Tensor = _Recurrence.apply(inputs, weights, sizes)  # type: ignore[no-untyped-call]
    return outputs


class _Recurrence(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weights: Tensor, sizes: list[int]) -> Tensor:
        gates, transposed = inputs.clone(), weights.mT.contiguous()
        outputs, cells = inputs.new_zeros(2, len(inputs), sizes[0] + sum(sizes), weights.shape[2])
        for words, before, after in _steps(sizes):
            step = gates[:, words].add_(outputs[:, before] @ transposed)
            take, keep, new, show = step.chunk(4, 2)
            cell = torch.addcmul(take.sigmoid_() * new.tanh_(), keep.sigmoid_(), cells[:, before])
            cells[:, after], outputs[:, after] = cell, show.sigmoid_() * cell.tanh()
        ctx.sizes = sizes
        ctx.save_for_backward(gates, cells, outputs, weights)
        return outputs[:, sizes[0] :]

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        gates, cells, outputs, weights = ctx.saved_tensors
        steps, first = _steps(ctx.sizes), ctx.sizes[0]
        earlier = [row for _, before, _ in steps for row in range(before.start, before.stop)]
        take, keep, new, show = gates.chunk(4, 2)
        squashed = cells[:, first:].tanh()
        # Each gate's slope, until its step turns that into its gradient.
        slopes = [new * take * (1 - take), cells[:, earlier] * keep * (1 - keep)]
        d_gates = torch.stack([*slopes, take * (1 - new**2), squashed * show * (1 - show)], 2)
        to_cell = show * (1 - squashed**2)
        d_outputs, d_cells = nn.functional.pad(gradient, (0, 0, first, 0)), torch.zeros_like(cells)
        for words, before, after in reversed(steps):
            d_cell = torch.addcmul(d_cells[:, after], d_outputs[:, after], to_cell[:, words])
            d_gates[:, words, :3].mul_(d_cell[:, :, None])
            d_gates[:, words, 3].mul_(d_outputs[:, after])
            d_cells[:, before] = d_cell * keep[:, words]
            d_outputs[:, before].add_(d_gates[:, words].flatten(2) @ weights)
        d_inputs = d_gates.flatten(2)
        return d_inputs, d_inputs.mT @ outputs[:, earlier], None


def _steps(sizes: list[int]) -> list[tuple[slice, slice, slice]]:
    """Each step's words, and the rows of its states before and after. The first rows are zeros."""
    starts = list(accumulate([sizes[0], *sizes], initial=0))
    return [
        (
            slice(own - sizes[0], own - sizes[0] + size),
            slice(last, last + size),
            slice(own, own + size),
        )
        for size, last, own in zip(sizes, starts, starts[1:], strict=False)
    ]
