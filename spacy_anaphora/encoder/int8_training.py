"""Products with frozen weights in int8, forwards and backwards, for processors without bfloat16.

Only the gradient of the inputs passes through them. The adapters' own products stay in float32.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any
from weakref import WeakKeyDictionary

import torch
from torch import Tensor, nn

from .precision import processor_features
from .reduced_linear import Int8Linear

_LEAST_WIDTH = 384
# oneDNN compiles a kernel for each shape.
_ROW_STEP = 32
_is_allowed = ContextVar("is_allowed", default=False)


@contextmanager
def int8_training() -> Iterator[None]:
    token = _is_allowed.set(True)
    try:
        yield
    finally:
        _is_allowed.reset(token)


def suits_int8(inputs: Tensor) -> bool:
    is_plain = inputs.is_cpu and inputs.dtype == torch.float32
    is_wide = inputs.shape[1] >= _LEAST_WIDTH
    return _is_allowed.get() and is_plain and is_wide and "avx2" in processor_features()


def frozen_product(module: Any, inputs: Tensor) -> Tensor:
    """[rows, inputs] -> [rows, outputs], by the `weight` and `bias` of `module`."""
    if module not in _rounded:
        _rounded[module] = _Rounded(module.weight.detach(), module.bias.detach())
    outputs: Tensor = _Product.apply(inputs, _rounded[module])
    return outputs


class _Rounded:
    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        self._weight = weight
        self._forward = Int8Linear(weight, bias)
        self._backward: Int8Linear | None = None

    def forward(self, inputs: Tensor) -> Tensor:
        return _on_padded(self._forward, inputs)

    def backward(self, gradient: Tensor) -> Tensor:
        if self._backward is None:
            transposed = self._weight.T.contiguous()
            self._backward = Int8Linear(transposed, transposed.new_zeros(len(transposed)))
            self._backward(gradient)
            # The correction for this first sample's mean would drown a smaller gradient.
            self._backward.bias.zero_()
        return _on_padded(self._backward, gradient)


_rounded: WeakKeyDictionary[nn.Module, _Rounded] = WeakKeyDictionary()


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, rounded: _Rounded) -> Tensor:
        ctx.rounded = rounded
        return rounded.forward(inputs)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return ctx.rounded.backward(gradients[0]), None


def _on_padded(linear: Int8Linear, rows: Tensor) -> Tensor:
    outputs = linear(nn.functional.pad(rows, (0, 0, 0, -len(rows) % _ROW_STEP)))
    # Autograd would not let a view be changed in place.
    return outputs.resize_(len(rows), outputs.shape[1])
