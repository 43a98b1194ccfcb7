"""Give trained weights adapters on more of their encoder's layers, to train on."""

from pathlib import Path

import torch

from ..annotation.stamps import STAGES
from ..models.modules import load_tensors, trained_tensors
from ..models.network import ENCODER, Network
from ..models.storage import save_network
from .trial import Resolver


@torch.no_grad()
def deepen(weights: str, output: Path, layers: int, encoder: str | None) -> None:
    """A new adapter adds nothing until it is trained, so the results are those of `weights`."""
    old = Resolver(weights, encoder).network
    block = old.blocks[ENCODER]
    if "layers" not in block or not block["layers"] < layers <= old.encoder.depth:
        raise ValueError(
            f"{weights}: --layers must be more than have adapters, and at most the encoder's depth."
        )
    torch.manual_seed(0)
    new = Network(old.device)
    new.add_encoder(block | {"layers": layers}, encoder, old.encoder.saved_state)
    for stage in STAGES:
        new.add_head(stage, old.blocks[stage], old.head(stage).saved_state)
    own = trained_tensors(new.modules)
    kept = {name: value for name, value in trained_tensors(old.modules).items() if name in own}
    load_tensors(new.modules, own | kept)
    new.calibration = old.calibration
    save_network(new, output)
