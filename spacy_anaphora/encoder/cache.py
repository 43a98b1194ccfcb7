"""What frozen layers gave, kept for the later passes over a corpus."""

import hashlib
import os
from collections.abc import Callable, Hashable
from pathlib import Path

import safetensors.torch
from torch import Tensor

from .pretrained import write_tensors

CACHE_VARIABLE = "SPACY_ANAPHORA_ENCODER_CACHE"
_MAX_VALUES_IN_MEMORY = 2**31


def cache_folder() -> str | None:
    return os.environ.get(CACHE_VARIABLE) or None


class FrozenCache:
    """In memory or, if it is `shared`, in the `cache_folder`, where a key counts by its `repr`."""

    def __init__(self, shared: bool = True) -> None:
        self._shared = shared
        self._kept: dict[Hashable, Tensor] = {}
        self._values = 0

    def __reduce__(self) -> tuple[type, tuple[bool]]:
        return FrozenCache, (self._shared,)

    def get(self, key: Hashable) -> Tensor | None:
        if (path := self._path(key)) is None:
            return self._kept.get(key)
        try:
            return safetensors.torch.load_file(path)["outputs"] if path.exists() else None
        except safetensors.SafetensorError as error:
            raise ValueError(f"{path}: {error}. Delete this file of the encoder's cache.") from None

    def put(self, key: Hashable, outputs: Tensor) -> None:
        if path := self._path(key):
            write_tensors({"outputs": outputs}, path)
        elif self._values < _MAX_VALUES_IN_MEMORY:
            self._kept[key] = outputs
            self._values += outputs.numel()

    def fetch(self, key: Hashable, compute: Callable[[], Tensor]) -> Tensor:
        if (outputs := self.get(key)) is None:
            self.put(key, outputs := compute().cpu())
        return outputs

    def _path(self, key: Hashable) -> Path | None:
        if self._shared and (folder := cache_folder()):
            return Path(folder, hashlib.sha256(repr(key).encode()).hexdigest() + ".safetensors")
        return None
