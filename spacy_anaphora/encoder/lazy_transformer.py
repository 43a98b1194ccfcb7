"""A pretrained transformer with adapters, whose float32 model is built only if it is run.

Importing Hugging Face's models takes seconds, and reduced precision needs only the tensors.
"""

from typing import Any

import torch
from torch import Tensor, nn

from .adapters import Adapter, add_adapters, is_adapter
from .pretrained import Pretrained


class LazyTransformer(nn.Module):
    """The adapters have the same names and are the same objects before and after it is built."""

    anchor: Tensor

    def __init__(self, pretrained: Pretrained, *, depth: int, rank: int, layers: int) -> None:
        super().__init__()
        self._pretrained, self.config = pretrained, pretrained.config
        self._rank = rank
        self.depth: int = min(depth or self.config.num_hidden_layers, self.config.num_hidden_layers)
        self.frozen_depth = max(self.depth - layers, 0)
        self.register_buffer("anchor", torch.empty(0), persistent=False)
        self._modules["encoder"] = nn.ModuleDict({"layer": self._bare_adapters()})

    @property
    def device(self) -> torch.device:
        return self.anchor.device

    @property
    def embeddings(self) -> Any:
        self.build()
        return self._modules["embeddings"]

    @property
    def encoder(self) -> Any:
        self.build()
        return self._modules["encoder"]

    def merged_tensor(self, name: str) -> Tensor:
        """The pretrained tensor, plus its adapter if it has one."""
        owner: Any = self
        for part in name.removesuffix(".weight").split("."):
            # Through `_modules`, as the properties would build the model.
            owner = None if owner is None else owner._modules.get(part)
        if isinstance(owner, Adapter):
            return owner.add_to(self._pretrained.tensor(name, copy=True).to(self.device))
        return self._pretrained.tensor(name).to(self.device)

    def build(self) -> None:
        if "embeddings" in self._modules:
            return
        # Building modules draws random numbers, which are the user's.
        with torch.random.fork_rng(devices=[]), torch.inference_mode(False):
            model = self._pretrained.load_model()
            del model.encoder.layer[self.depth :]
            add_adapters(model.encoder.layer[self.frozen_depth :], self._rank)
            model.to(self.device).train(self.training)
        for name, adapter in self.named_parameters():
            if is_adapter(name):
                owner, _, attribute = name.rpartition(".")
                setattr(model.get_submodule(owner), attribute, adapter)
        self._modules.update(encoder=model.encoder, embeddings=model.embeddings)

    def _bare_adapters(self) -> nn.Module:
        width, wide = self.config.hidden_size, self.config.intermediate_size

        def dense(inputs: int, outputs: int) -> nn.Module:
            return nn.ModuleDict({"dense": Adapter(inputs, outputs, self._rank)})

        layers = nn.ModuleDict()
        for number in range(self.frozen_depth, self.depth):
            own = {part: Adapter(width, width, self._rank) for part in ("query", "key", "value")}
            attention = nn.ModuleDict({"self": nn.ModuleDict(own), "output": dense(width, width)})
            rest = {"intermediate": dense(width, wide), "output": dense(wide, width)}
            layers[str(number)] = nn.ModuleDict({"attention": attention, **rest})
        return layers
