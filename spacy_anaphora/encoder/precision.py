"""Which arithmetic the encoder uses, given what the processor has."""

import os
from functools import cache

import torch

PRECISIONS = ("auto", "fp32", "bf16", "int8")
# Below this width, converting activations costs more than the faster products save.
_LEAST_WIDTH = 128
_WITHOUT_VNNI = ("SSE41", "AVX", "AVX2", "AVX512_CORE")


def choose_precision(wanted: str, device: torch.device, width: int) -> str:
    has_int8 = device.type == "cpu" and "avx2" in processor_features()
    if wanted == "auto":
        return "int8" if has_int8 and width >= _LEAST_WIDTH else "fp32"
    if wanted == "int8" and not has_int8:
        raise ValueError(
            'precision = "int8" runs only on an x86 processor with AVX2, and with a torch that '
            'has oneDNN. Use "auto".'
        )
    return wanted


@cache
def processor_features() -> frozenset[str]:
    """Those of "avx2", "vnni" and "bf16" that oneDNN, torch's kernel library, may use."""
    is_x86 = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    if not (is_x86 and torch.backends.mkldnn.is_available()):
        return frozenset()
    limit = os.environ.get("ONEDNN_MAX_CPU_ISA") or os.environ.get("DNNL_MAX_CPU_ISA", "")
    features = {"avx2"}
    if limit.upper() not in _WITHOUT_VNNI and (_has("avx_vnni") or _has("avx512_vnni")):
        features.add("vnni")
    if _has("avx512_bf16") and "VNNI" not in limit.upper() and "vnni" in features:
        features.add("bf16")
    return frozenset(features)


def _has(feature: str) -> bool:
    if hasattr(torch.cpu, "get_capabilities"):
        return bool(torch.cpu.get_capabilities().get(feature))
    older = {"avx512_vnni": "_is_vnni_supported", "avx512_bf16": "_is_avx512_bf16_supported"}
    return bool(getattr(torch.cpu, older.get(feature, ""), bool)())
