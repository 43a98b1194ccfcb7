"""One encoder and the heads that read it, built from the blocks of a config."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from spacy import registry
from spacy.tokens import Doc
from thinc.api import Model

from ..annotation.stamps import STAGES
from ..encoder.pretrained import Pretrained
from .calibration import Calibration
from .encoder_layers import with_tok2vec
from .modules import Modules, ModuleShim

ENCODER = "encoder"
_CPU = torch.device("cpu")

# A registered name under "@architectures", and its arguments. A head's block has no encoder.
Block = dict[str, Any]


class Network:
    """The parts that the pipes of one pipeline share. A part is the encoder, or a stage's head."""

    def __init__(self, device: torch.device) -> None:
        self.device = device
        self.blocks: dict[str, Block] = {}
        self.layers: dict[str, Model] = {}
        self.modules = Modules()
        self.calibration = Calibration()
        # The file of the head for follow-up questions, if any. Only its users build it.
        self.follow_ups = b""

    def add_encoder(
        self, block: Block, source: str | None, state: Mapping[str, Any], model: Model | None = None
    ) -> None:
        """`source` takes the place of the block's `name`. `model` is the block, if it is built."""
        self.blocks[ENCODER] = block
        layer = self.layers[ENCODER] = model or _resolved(block)
        if "module" not in layer.attrs:
            self.layers[ENCODER] = with_tok2vec(layer)
            return
        pretrained = Pretrained(source or block["name"])
        self.modules.encoder = layer.attrs["module"](pretrained, **layer.attrs["settings"], **state)
        self._wrap(layer, ENCODER, self.device)
        layer.set_dim("nO", self.encoder.width)

    def initialize_tok2vec(self, docs: Sequence[Doc]) -> None:
        if self.tok2vec is not None:
            self.tok2vec.initialize(X=docs)
            self.layers[ENCODER].set_dim("nO", self.tok2vec.predict(docs[:1])[0].shape[1])

    def add_head(self, stage: str, block: Block, state: Mapping[str, Any]) -> None:
        encoder = self.layers[ENCODER]
        model = _resolved({**block, ENCODER: self.tok2vec or encoder})
        if "head" not in model.ref_names:
            raise ValueError(
                f"{block['@architectures']} must return spacy_anaphora.head_model(...)."
            )
        layer, width = model.get_ref("head"), encoder.get_dim("nO")
        earlier = self.head(STAGES[STAGES.index(stage) - 1]) if stage in STAGES[1:] else None
        module = layer.attrs["module"]
        head = module(module.inputs(width, earlier), **layer.attrs["settings"], **state)
        head.adjust({}, self.calibration)
        self.modules.heads[stage] = head
        self._wrap(layer, f"heads.{stage}", _CPU)
        layer.set_dim("nI", width)
        self.blocks[stage], self.layers[stage] = block, layer

    @property
    def encoder(self) -> Any:
        """The torch module, unless a `tok2vec` model does its job."""
        return getattr(self.modules, ENCODER, None)

    @property
    def tok2vec(self) -> Model | None:
        return None if self.encoder else self.layers[ENCODER].get_ref("tok2vec")

    def layer(self, stage: str) -> Model:
        if stage not in self.layers:
            raise ValueError(
                f"These weights have no trained {stage}. Use weights that have one, or train it."
            )
        return self.layers[stage]

    def head(self, stage: str) -> Any:
        return self.layer(stage).shims[0].module  # type: ignore[attr-defined]

    def precision_for(self, wanted: str) -> str:
        """What the setting `wanted` comes to for this encoder on this processor."""
        return self.encoder.precision_for(wanted) if self.encoder else "fp32"

    def place_heads(self, *, training: bool) -> None:
        """They learn on the encoder's device. Deciding, in many small steps, suits a CPU."""
        if self.device != _CPU:
            self.modules.heads.to(self.device if training else _CPU)

    def _wrap(self, layer: Model, name: str, device: torch.device) -> None:
        layer.shims.append(ModuleShim(self.modules, name, device))
        self.modules.eval()


def _resolved(block: Block) -> Model:
    model: Model = registry.resolve({"model": block})["model"]
    return model
