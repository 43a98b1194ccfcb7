"""Linear layers for inference in bfloat16 and int8, on weights that oneDNN has laid out once."""

import torch
from torch import Tensor, nn

from .onednn import int8_linear, laid_out, linear, processor_features

_TINY = 1e-12
# Weights are rounded so many at a time: fresh memory for whole copies costs more than the sums.
_BLOCK_WEIGHTS = 2**17
# A float32 of this size holds only whole numbers, and its lowest byte is their last eight bits.
_WHOLE = 1.5 * 2**23
# GELU never falls below minus this, so few levels need be negative.
_GELU_DEPTH, _ZERO_AFTER_GELU = 0.17, 32


class Bf16Linear:
    def __init__(self, weight: Tensor, bias: Tensor | None, *, gelu: bool = False) -> None:
        self.weight, self.gelu = weight.bfloat16(), gelu
        self.bias = None if bias is None else bias.bfloat16()
        if weight.is_cpu and "bf16" in processor_features():
            self.weight = laid_out(self.weight)

    def __call__(self, rows: Tensor) -> Tensor:
        if self.weight.is_mkldnn:
            return linear(rows.bfloat16(), self.weight, self.bias, gelu=self.gelu)
        outputs = nn.functional.linear(rows.bfloat16(), self.weight, self.bias)
        return nn.functional.gelu(outputs) if self.gelu else outputs


class Int8Linear:
    """Each row of the input has its own scale, and sums of integers are exact.

    So a row's output is the same to the bit in any batch. The first call must pass typical rows:
    the weights are rounded to suit them. `after_gelu`, it overwrites its input.
    """

    def __init__(
        self, weight: Tensor, bias: Tensor, *, gelu: bool = False, after_gelu: bool = False
    ) -> None:
        self.weight, self.bias, self.gelu, self.after_gelu = weight, bias, gelu, after_gelu
        self.zero = _ZERO_AFTER_GELU if after_gelu else 128
        self.rounder = torch.full(weight.shape[1:], _WHOLE + self.zero)

    def __call__(self, rows: Tensor, padding: int = 0) -> Tensor:
        """The kernel gets so many more rows, as oneDNN compiles one for each shape."""
        if not self.weight.is_mkldnn:
            self._round_weights(rows.float())
        rows = rows.float()
        scratch = rows if self.after_gelu else torch.empty_like(rows)
        if self.is_damped:
            rows = torch.mul(rows, self.damping, out=scratch)
        if self.after_gelu:
            steps = rows.amax(1, True).div_(255 - self.zero).clamp_(min=_GELU_DEPTH / self.zero)
        else:
            steps = torch.maximum(rows.amax(1, True), rows.amin(1, True).neg_())
            steps.clamp_(min=_TINY).div_(127)
        torch.addcmul(self.rounder, rows, steps.reciprocal(), out=scratch)
        levels = torch.empty(len(rows) + padding, rows.shape[1], dtype=torch.uint8, device="cpu")
        levels[: len(rows)] = scratch.view(torch.int32)
        outputs = int8_linear(levels, self.zero, self.weight, self.steps)
        real = outputs[: len(rows)]
        torch.addcmul(self.bias, real, steps, out=real)
        if self.gelu:
            torch.ops.aten.gelu_(outputs)
        # Autograd would not let a view be changed in place.
        return outputs.resize_(real.shape)

    def _round_weights(self, sample: Tensor) -> None:
        # A few inputs are far larger than the rest, and would leave them no levels. Part of their
        # size moves into the weights (Xiao et al. 2023, arXiv 2211.10438).
        sizes = sample.abs().amax(0)
        excess = (sizes / sizes.median().clamp(min=_TINY)).clamp(min=1)
        self.damping, self.is_damped = excess**-0.5, bool(excess.max() > 1)
        means = sample.mean(0) * self.damping
        blocks = self.weight.split(max(_BLOCK_WEIGHTS // len(means), 1))
        rounded = [_rounded(block / self.damping, means) for block in blocks]
        levels, self.steps, errors = map(torch.cat, zip(*rounded, strict=True))
        # The rounding's mean effect on the outputs is known, and the bias can undo it.
        self.bias, self.weight = self.bias + errors, laid_out(levels)


def _rounded(weight: Tensor, means: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The levels, and each output's step and mean error. It overwrites `weight`."""
    steps = _peaks(weight).clamp(min=_TINY) / 127
    levels = (weight / steps[:, None]).round_()
    errors = weight.addcmul_(levels, steps[:, None], value=-1)
    return levels.to(torch.int8), steps, errors.mul_(means).sum(1)


def _peaks(weight: Tensor) -> Tensor:
    """For each output, the value that gets level 127."""
    peaks = weight.abs().amax(1)
    if "vnni" in processor_features():
        return peaks
    # Without VNNI, the products of two neighbouring weights are added in 16 bits. They cannot
    # overflow while the two levels add up to 128 at most, which leaves 1 for rounding.
    even = nn.functional.pad(weight, (0, weight.shape[1] % 2))
    return torch.maximum(peaks, (even[:, 0::2] + even[:, 1::2]).abs_().amax(1))
