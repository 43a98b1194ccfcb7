"""A network's torch modules, and the shim through which a Thinc layer holds one of them."""

from typing import Any

import safetensors.torch
import srsly
import torch
from thinc.api import PyTorchShim
from torch import Tensor, nn


class Modules(nn.Module):
    """`encoder`, unless a Thinc model does that job, and `heads` by stage."""

    def __init__(self) -> None:
        super().__init__()
        self.heads = nn.ModuleDict()

    def __reduce__(self) -> tuple[Any, ...]:
        """As one string. Sent to a new process, each tensor would take a file descriptor."""
        return _restored, (srsly.pickle_dumps(vars(self)),)


def _restored(state: bytes) -> Modules:
    modules = Modules()
    vars(modules).update(srsly.pickle_loads(state))
    return modules


class ModuleShim(PyTorchShim):
    """Its bytes are the trained tensors alone."""

    def __init__(self, modules: Modules, name: str, device: torch.device) -> None:
        super().__init__(
            modules.get_submodule(name),
            device=device,
            serialize_model=_to_bytes,
            deserialize_model=_from_bytes,
        )
        self._modules, self._name = modules, name

    @property
    def module(self) -> Any:
        return self._model

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_model": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _model=state["_modules"].get_submodule(state["_name"]))


def trained_tensors(module: nn.Module) -> dict[str, Tensor]:
    """The adapters and the heads."""
    return {name: value for name, value in module.named_parameters() if value.requires_grad}


@torch.no_grad()
def load_tensors(module: nn.Module, tensors: dict[str, Tensor]) -> None:
    own = trained_tensors(module)
    shapes = [{name: value.shape for name, value in side.items()} for side in (own, tensors)]
    if shapes[0] != shapes[1]:
        name = min(name for name, _ in shapes[0].items() ^ shapes[1].items())
        raise ValueError(f"the tensor {name!r} does not fit the architecture")
    for name, value in own.items():
        value.copy_(tensors[name])
    forget(module)


def forget(module: nn.Module) -> None:
    """Drop all that was made from its weights. Call it when they change."""
    for part in module.modules():
        if hasattr(part, "forget"):
            part.forget()  # type: ignore[operator]


def _to_bytes(module: nn.Module) -> bytes:
    return safetensors.torch.save({n: t.detach().cpu() for n, t in trained_tensors(module).items()})


def _from_bytes(module: nn.Module, data: bytes, device: torch.device) -> nn.Module:
    load_tensors(module, safetensors.torch.load(data))
    return module
