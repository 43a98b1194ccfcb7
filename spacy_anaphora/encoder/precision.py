"""Which arithmetic the encoder uses, given what the processor has."""

import torch

from .onednn import processor_features

PRECISIONS = ("auto", "fp32", "bf16", "int8")
# Below this width, converting activations costs more than the faster products save.
_LEAST_WIDTH = 128


def choose_precision(wanted: str, device: torch.device, width: int) -> str:
    has_int8 = device.type == "cpu" and "avx2" in processor_features()
    if wanted == "auto":
        if width < _LEAST_WIDTH:
            return "fp32"
        return "int8" if has_int8 else "bf16" if is_bfloat16_gpu(device) else "fp32"
    if wanted == "int8" and not has_int8:
        raise ValueError(
            'precision = "int8" runs only on an x86 processor with AVX2, and with a torch whose '
            'oneDNN operators work. Use "auto".'
        )
    return wanted


def is_bfloat16_gpu(device: torch.device) -> bool:
    return device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
