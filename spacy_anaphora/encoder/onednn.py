"""The kernels of oneDNN, which torch offers only through private operators."""

import os
from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor

_TYPICAL_ROWS = 512
_PLAIN: tuple[str, list[float], str] = "none", [], ""
_WITHOUT_VNNI = ("SSE41", "AVX", "AVX2", "AVX512_CORE")


def laid_out(weight: Tensor) -> Tensor:
    """An int8 or bfloat16 matrix, in the order in which its kernel reads it."""
    packed: Tensor
    if weight.dtype == torch.int8:
        packed = torch.ops.onednn.qlinear_prepack(weight, [_TYPICAL_ROWS, weight.shape[1]])
    else:
        packed = torch.ops.mkldnn._reorder_linear_weight(weight, _TYPICAL_ROWS)
    return packed


def linear(rows: Tensor, weight: Tensor, bias: Tensor | None, *, gelu: bool = False) -> Tensor:
    last, variant = ("gelu", "none") if gelu else ("none", "")
    outputs: Tensor = torch.ops.mkldnn._linear_pointwise(rows, weight, bias, last, [], variant)
    return outputs


def int8_linear(levels: Tensor, zero: int, weight: Tensor, steps: Tensor) -> Tensor:
    """In float32, each output times its step. Of the unsigned `levels`, `zero` stands for 0."""
    outputs: Tensor = torch.ops.onednn.qlinear_pointwise(
        levels, 1.0, zero, weight, steps, _zeros(len(steps)), None, 1.0, 0, torch.float32, *_PLAIN
    )
    return outputs


@cache
def _zeros(count: int) -> Tensor:
    return torch.zeros(count, dtype=torch.long, device="cpu")


@cache
def processor_features() -> frozenset[str]:
    """Those of "avx2", "vnni" and "bf16" that the functions above may use.

    A torch that has changed its private operators has none, and gets the plain path.
    """
    is_x86 = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    if not (
        is_x86
        and _multiplies(lambda a, b: linear(a, b, None))
        and _multiplies(
            lambda a, b: int8_linear((a + 2).byte(), 2, laid_out(b.char()), b.new_ones(len(b)))
        )
    ):
        return frozenset()
    limit = os.environ.get("ONEDNN_MAX_CPU_ISA") or os.environ.get("DNNL_MAX_CPU_ISA", "")
    features = {"avx2"}
    if limit.upper() not in _WITHOUT_VNNI and (_has("avx_vnni") or _has("avx512_vnni")):
        features.add("vnni")
    if (
        _has("avx512_bf16")
        and "VNNI" not in limit.upper()
        and "vnni" in features
        and _multiplies(lambda a, b: linear(a.bfloat16(), laid_out(b.bfloat16()), None))
    ):
        features.add("bf16")
    return frozenset(features)


def _multiplies(kernel: Callable[[Tensor, Tensor], Tensor]) -> bool:
    """On small whole numbers, which every type holds exactly."""
    numbers = torch.arange(48 * 32, dtype=torch.float32, device="cpu") % 5 - 2
    rows, weight = numbers.view(48, 32).split([16, 32])
    try:
        with torch.no_grad():
            outputs = kernel(rows, weight).float()
        return torch.equal(outputs, (rows[:, None] * weight).sum(2))
    except (AttributeError, RuntimeError, TypeError):
        return False


def _has(feature: str) -> bool:
    if hasattr(torch.cpu, "get_capabilities"):
        return bool(torch.cpu.get_capabilities().get(feature))
    older = {"avx512_vnni": "_is_vnni_supported", "avx512_bf16": "_is_avx512_bf16_supported"}
    return bool(getattr(torch.cpu, older.get(feature, ""), bool)())
