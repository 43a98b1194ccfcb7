"""The paper's feed-forward network, apart from its first layer, which its users factorise."""

import torch
from torch import Tensor, nn

from ...encoder.onednn import processor_features
from ..layers import rows

_MASKS = 127


def has_bfloat16(device: torch.device) -> bool:
    return device.type == "cpu" and "bf16" in processor_features()


def mixed_precision(module: nn.Module) -> torch.autocast:
    """bfloat16 while the module learns, where the processor has it."""
    device = next(module.parameters()).device
    enabled = module.training and has_bfloat16(device)
    return torch.autocast(device.type, torch.bfloat16, enabled=enabled)


class UpperLayers(nn.Module):
    """The first layer's sums [..., hidden] -> the last hidden layer [..., hidden]."""

    def __init__(self, hidden: int, layers: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(hidden, hidden) for _ in range(layers - 1))
        self.dropout = nn.Dropout()
        for layer in self.layers:
            nn.init.kaiming_normal_(layer.get_parameter("weight"), nonlinearity="relu")

    def forward(self, sums: Tensor) -> Tensor:
        hidden = self._drop(sums.relu())
        for layer in self.layers:
            hidden = self._drop(layer(hidden).relu())
        return hidden

    def _drop(self, hidden: Tensor) -> Tensor:
        """Random numbers cost more than the layer. So rivals share a mask, and masks repeat."""
        if not self.training:
            return hidden
        masks = self.dropout(hidden.new_ones(_MASKS, *[1] * (hidden.dim() - 2), hidden.shape[-1]))
        mask = rows(masks, torch.arange(len(hidden), device=hidden.device) % _MASKS)
        return hidden * mask
