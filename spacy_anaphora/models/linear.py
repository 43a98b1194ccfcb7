"""The heads' linear layer: torch's own in training, and a faster product at inference."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import torch
from torch import Tensor, nn

from ..encoder.precision import processor_features
from ..encoder.reduced_linear import Bf16Linear

# oneDNN compiles a kernel for each shape, which pays only for large products of few shapes.
_LEAST_PRODUCTS = 2**23
_ROW_STEP = 32
_is_reduced = ContextVar("is_reduced", default=False)


@contextmanager
def reduced_heads(allowed: bool) -> Iterator[None]:
    """Lets the heads take short cuts, and use bfloat16 on a processor that has it."""
    token = _is_reduced.set(allowed)
    try:
        yield
    finally:
        _is_reduced.reset(token)


def is_reduced() -> bool:
    return _is_reduced.get() and not torch.is_grad_enabled()


def narrowed(values: Tensor) -> Tensor:
    """In bfloat16 where products are, for values that only feed further products."""
    return values.bfloat16() if _may_reduce(values) else values


def _may_reduce(values: Tensor) -> bool:
    return is_reduced() and values.is_cpu and "bf16" in processor_features()


class Linear(nn.Linear):
    """Even in float32, oneDNN is twice as fast as torch's default on AMD's AVX-512."""

    _reduced: Bf16Linear | None = None
    _reduced_version = 0

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_reduced": None}

    def forget_reduced(self) -> None:
        self._reduced = None

    def forward(self, input: Tensor) -> Tensor:
        is_large = input.numel() * self.out_features >= _LEAST_PRODUCTS
        if _may_reduce(input) and (is_large or input.dtype == torch.bfloat16):
            if self._reduced is None or self._reduced_version != self._weight_version():
                self._reduced = Bf16Linear(self.weight, self.bias)
                self._reduced_version = self._weight_version()
            outputs = self._reduced(_padded_rows(input, torch.bfloat16))
        elif is_large and not torch.is_grad_enabled() and _suits_onednn(input):
            table = _padded_rows(input, torch.float32)
            outputs = torch.ops.mkldnn._linear_pointwise(
                table, self.weight, self.bias, "none", [], ""
            )
        else:
            return nn.functional.linear(input, self.weight, self.bias)
        shape = input.shape[:-1]
        return outputs[: shape.numel()].to(input.dtype).view(*shape, self.out_features)

    def _weight_version(self) -> int:
        """Changes when weights are copied in. Tensors made in inference mode do not count."""
        return 0 if self.weight.is_inference() else self.weight._version


def _suits_onednn(values: Tensor) -> bool:
    is_plain = values.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
    return values.is_cpu and is_plain and bool(processor_features())


def _padded_rows(values: Tensor, dtype: torch.dtype) -> Tensor:
    table = values.flatten(end_dim=-2)
    count = len(table)
    # Four sizes to each doubling.
    step = max(_ROW_STEP, 2 ** count.bit_length() // 8)
    if count and not count % step:
        return table.to(dtype)
    padded = table.new_empty(max(count + -count % step, step), table.shape[1], dtype=dtype)
    padded[:count], padded[count:] = table, 0
    return padded
