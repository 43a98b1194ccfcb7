"""Tensors that are made on the host, perhaps in another process, and used on the device."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor


@dataclass
class Tables:
    """A field may be a tensor, further tables, a dict of those, or anything that stays behind."""

    def to(self, device: torch.device) -> Self:
        if device.type == "cpu":
            return self
        return self._mapped(lambda tensor: tensor.to(device, non_blocking=True))

    def pin_memory(self) -> Self:
        return self._mapped(Tensor.pin_memory)

    def __getstate__(self) -> dict[str, Any]:
        """Sent to another process, each tensor would take a file descriptor."""
        return {k: v.numpy() if isinstance(v, Tensor) else v for k, v in vars(self).items()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            setattr(self, name, torch.from_numpy(value) if isinstance(value, np.ndarray) else value)

    def _mapped(self, change: Callable[[Tensor], Tensor]) -> Self:
        def changed(value: Any) -> Any:
            if isinstance(value, dict):
                return {key: changed(own) for key, own in value.items()}
            if isinstance(value, Tables):
                return value._mapped(change)
            return change(value) if isinstance(value, Tensor) else value

        return replace(self, **changed(vars(self)))


def integers(values: Any) -> Tensor:
    """Far quicker than `torch.tensor` on a list."""
    return torch.from_numpy(np.asarray(values, np.int64))


def sent(values: Tensor, device: torch.device) -> Tensor:
    """From pinned memory, as any other copy may wait for the work that the GPU has queued."""
    return (values.pin_memory() if device.type == "cuda" else values).to(device, non_blocking=True)
