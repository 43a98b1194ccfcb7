"""Low-rank adapters (Hu et al. 2021, arXiv 2106.09685)."""

import torch
from torch import Tensor, nn

_SCALE = 2


class Adapter(nn.Module):
    def __init__(self, inputs: int, outputs: int, rank: int) -> None:
        super().__init__()
        bound = inputs**-0.5
        self.adapter_down = nn.Parameter(torch.empty(rank, inputs).uniform_(-bound, bound))
        self.adapter_up = nn.Parameter(torch.zeros(outputs, rank))

    def add_to(self, weight: Tensor) -> Tensor:
        """In place."""
        return weight.addmm_(self.adapter_up, self.adapter_down, alpha=_SCALE)


class AdaptedLinear(Adapter):
    """A frozen linear layer plus `up @ down`. The frozen tensors keep their names."""

    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__(base.in_features, base.out_features, rank)
        self.weight, self.bias = base.weight, base.bias

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.reshape(-1, inputs.shape[-1])
        outputs = nn.functional.linear(rows, self.weight, self.bias)
        low = _SCALE * nn.functional.linear(rows, self.adapter_down)
        # In place: the output is wide, and a second copy of it costs more than the product.
        outputs.addmm_(low, self.adapter_up.T.to(outputs.dtype))
        return outputs.view(*inputs.shape[:-1], -1)


def add_adapters(module: nn.Module, rank: int) -> None:
    """Adapt every linear layer inside `module`."""
    for name, child in module.named_children():
        if isinstance(child, nn.Linear):
            setattr(module, name, AdaptedLinear(child, rank))
        else:
            add_adapters(child, rank)


def is_adapter(parameter_name: str) -> bool:
    return ".adapter_" in parameter_name
