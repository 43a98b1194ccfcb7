"""The heads' arithmetic at inference, in which a row's result does not depend on the other rows.

Short texts are laid end to end in one batch. A sum of floats changes in its last digits with the
shape that it is part of, and now and then that would show in a score.
"""

from typing import Any

import torch
from torch import Tensor, nn

from ..encoder.onednn import linear, processor_features
from ..encoder.reduced_linear import Bf16Linear

# Products of fewer rows use other kernels, and oneDNN compiles one for each shape.
_ROW_STEP = 32
_LEAST_ONEDNN_WEIGHTS = 2**15


def narrowed(values: Tensor, reduced: bool) -> Tensor:
    """In bfloat16 if `reduced` and the processor has it, for values that only feed products."""
    has_bfloat16 = values.is_cpu and "bf16" in processor_features()
    return values.bfloat16() if reduced and has_bfloat16 else values


def widened(values: Tensor) -> Tensor:
    """In float64 at inference, for a small sum whose shape the batch sets. Round it afterwards."""
    return values if torch.is_grad_enabled() else values.double()


class Linear(nn.Linear):
    """torch's own in training. At inference, the product has the type of its input."""

    _reduced: Bf16Linear | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_reduced": None}

    def forget(self) -> None:
        self._reduced = None

    def forward(self, input: Tensor) -> Tensor:
        if input.dtype != torch.bfloat16 or torch.is_grad_enabled() or not input.is_cpu:
            return product(input, self.weight, self.bias)
        self._reduced = self._reduced or Bf16Linear(self.weight, self.bias)
        return _shaped_as(input, self._reduced(_padded_rows(input)))


def product(input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    """What `Linear` does in float32."""
    if torch.is_grad_enabled() or not input.is_cpu:
        return nn.functional.linear(input, weight, bias)
    table = _padded_rows(input)
    if weight.numel() >= _LEAST_ONEDNN_WEIGHTS and processor_features():
        # Twice as fast as torch's default on AMD's AVX-512.
        outputs = linear(table, weight, bias)
    else:
        outputs = nn.functional.linear(table, weight, bias)
    return _shaped_as(input, outputs)


def _shaped_as(input: Tensor, outputs: Tensor) -> Tensor:
    shape = input.shape[:-1]
    return outputs[: shape.numel()].view(*shape, outputs.shape[1])


def _padded_rows(input: Tensor) -> Tensor:
    table = input.flatten(end_dim=-2)
    count = len(table)
    # Four sizes to each doubling.
    step = max(_ROW_STEP, 2 ** count.bit_length() // 8)
    missing = -count % step if count else step
    return nn.functional.pad(table, (0, 0, 0, missing)) if missing else table.contiguous()
