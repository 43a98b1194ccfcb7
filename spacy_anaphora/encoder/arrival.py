"""Word vectors on their way from the encoder's device to the CPU, where the heads read them."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass(frozen=True)
class Arrival:
    _vectors: Tensor
    _copied: torch.cuda.Event | None = None

    def __len__(self) -> int:
        return len(self._vectors)

    def wait(self) -> Tensor:
        if self._copied is not None:
            self._copied.synchronize()
        return self._vectors


def arrivals(vectors: Sequence[Tensor]) -> list[Arrival]:
    """It returns at once. A GPU copies them when it has done the work before."""
    if not any(own.is_cuda for own in vectors):
        return [Arrival(own) for own in vectors]
    copies = [own.to("cpu", non_blocking=True) for own in vectors]
    copied = torch.cuda.current_stream(vectors[0].device).record_event()
    return [Arrival(own, copied) for own in copies]
