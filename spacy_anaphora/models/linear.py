"""The heads' arithmetic at inference, in which a row's result does not depend on the other rows.

Short texts are laid end to end in one batch. A sum of floats changes in its last digits with the
shape that it is part of, and now and then that would show in a score.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..encoder.onednn import linear, processor_features
from ..encoder.reduced_linear import Int8Linear

# Products of fewer rows use other kernels, and oneDNN compiles one for each shape.
_ROW_STEP = 32
_CHUNK_ROWS = 640
_LEAST_ONEDNN_WEIGHTS = 2**15


def widened(values: Tensor) -> Tensor:
    """In float64 at inference, for a small sum whose shape the batch sets. Round it afterwards."""
    return values if torch.is_grad_enabled() else values.double()


class Linear(nn.Linear):
    """torch's own in training. If `reduced`, a large product on a CPU is in int8."""

    _reduced: Int8Linear | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_reduced": None}

    def forget(self) -> None:
        self._reduced = None

    def forward(self, input: Tensor, reduced: bool = False, *, gelu: bool = False) -> Tensor:
        """`gelu` applies that too, while the rows still have a number that oneDNN has met."""
        if not (reduced and _suits_onednn(input, self.weight)):
            return product(input, self.weight, self.bias, gelu=gelu)
        if self._reduced is None or self._reduced.gelu != gelu:
            bias = self.weight.new_zeros(self.out_features) if self.bias is None else self.bias
            rounded = Int8Linear(self.weight.detach(), bias.detach(), gelu=gelu)
            # The heads' inputs are normalised, so no sample need show which of them run large.
            rounded(self.weight.new_zeros(_ROW_STEP, self.in_features))
            self._reduced = rounded
        table = input.flatten(end_dim=-2)
        return _shaped_as(input, self._reduced(table, _padding(len(table))))


def product(input: Tensor, weight: Tensor, bias: Tensor | None, *, gelu: bool = False) -> Tensor:
    """What `Linear` does in float32."""
    if torch.is_grad_enabled() or not input.is_cpu:
        outputs = nn.functional.linear(input, weight, bias)
        return nn.functional.gelu(outputs) if gelu else outputs
    table = _padded(input.flatten(end_dim=-2))
    # oneDNN is twice as fast as torch's default on AMD's AVX-512.
    outputs = (linear if _suits_onednn(input, weight) else nn.functional.linear)(
        table, weight, bias
    )
    return _shaped_as(input, nn.functional.gelu(outputs) if gelu else outputs)


def times(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """`first @ second`. NumPy's own threads would spin on, and take the cores from torch's."""
    kind = np.result_type(first, second, np.float32)
    left, right = (torch.from_numpy(np.require(own, kind, ["C", "W"])) for own in (first, second))
    return (left @ right).numpy()


def in_chunks(function: Callable[..., Tensor], *columns: Tensor) -> Tensor:
    """A `function` of each row of the `columns`, at inference on so many as stay in the cache."""
    count = len(columns[0])
    if torch.is_grad_enabled() or not columns[0].is_cpu or not count:
        return function(*columns)
    chunks = zip(*(column.split(_CHUNK_ROWS) for column in columns), strict=True)
    return torch.cat([function(*map(_padded, chunk)) for chunk in chunks])[:count]


def _padded(table: Tensor) -> Tensor:
    missing = _padding(len(table))
    return (
        torch.cat([table, table.new_zeros(missing, *table.shape[1:])])
        if missing
        else table.contiguous()
    )


def _shaped_as(input: Tensor, outputs: Tensor) -> Tensor:
    shape = input.shape[:-1]
    return outputs[: shape.numel()].view(*shape, outputs.shape[1])


def _suits_onednn(input: Tensor, weight: Tensor) -> bool:
    is_large = weight.numel() >= _LEAST_ONEDNN_WEIGHTS
    return is_large and input.is_cpu and not torch.is_grad_enabled() and bool(processor_features())


def _padding(count: int) -> int:
    """To one of four sizes in each doubling."""
    step = max(_ROW_STEP, (1 << count.bit_length()) // 8)
    return -count % step if count else step
