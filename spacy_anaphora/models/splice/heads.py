"""The module of each architecture."""

from torch import nn

HEADS: dict[str, type[nn.Module]] = {}
