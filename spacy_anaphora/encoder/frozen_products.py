"""Products with a transformer's frozen weights in training, in the fastest type at hand.

Only the gradient of the inputs passes through them. The adapters' own products are not rounded.
"""

from typing import Any

import torch
from torch import Tensor, nn

from .onednn import processor_features
from .reduced_linear import Int8Linear

_LEAST_INT8_WIDTH = 384
# oneDNN compiles a kernel for each shape.
_ROW_STEP = 32


class FrozenProducts:
    """Keeps each layer's converted weights. With `int8`, float32 products are made in int8."""

    def __init__(self, *, int8: bool = False) -> None:
        self._int8 = int8 and "avx2" in processor_features()
        self._rounded: dict[nn.Module, _Rounded] = {}
        self._converted: dict[tuple[nn.Module, torch.dtype], tuple[Tensor, Tensor]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """oneDNN's layouts cannot be pickled."""
        return FrozenProducts, ()

    def __call__(self, module: Any, inputs: Tensor) -> Tensor:
        """[rows, inputs] -> [rows, outputs], by the `weight` and `bias` of `module`."""
        is_plain = inputs.is_cpu and inputs.dtype == torch.float32
        if self._int8 and is_plain and inputs.shape[1] >= _LEAST_INT8_WIDTH:
            if module not in self._rounded:
                self._rounded[module] = _Rounded(module.weight.detach(), module.bias.detach())
            outputs: Tensor = _Product.apply(inputs, self._rounded[module])
            return outputs
        # Autocast would convert the weights anew for every product.
        key = module, inputs.dtype
        if key not in self._converted:
            self._converted[key] = module.weight.to(inputs), module.bias.to(inputs)
        return nn.functional.linear(inputs, *self._converted[key])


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


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, rounded: _Rounded) -> Tensor:
        ctx.rounded = rounded
        return rounded.forward(inputs)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return ctx.rounded.backward(gradients[0]), None


def _on_padded(linear: Int8Linear, rows: Tensor) -> Tensor:
    return linear(rows, -len(rows) % _ROW_STEP)
