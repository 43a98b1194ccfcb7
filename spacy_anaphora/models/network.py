"""One encoder and the heads that read it."""

from typing import Any

import torch
from thinc.util import get_torch_default_device
from torch import Tensor, nn

from .calibration import Calibration
from .detector import BiaffineDetector
from .encoder import WordEncoder
from .ranker import ClusterRanker
from .splice import heads as splice
from .split import SplitScorer

DETECTOR, RANKER, SPLIT = STAGES = ("mention_detector", "cluster_ranker", "split_antecedent")

HEADS: dict[str, type[nn.Module]] = {
    "spacy_anaphora.BiaffineDetector.v1": BiaffineDetector,
    "spacy_anaphora.ClusterRanker.v1": ClusterRanker,
    "spacy_anaphora.SplitScorer.v1": SplitScorer,
    **splice.HEADS,
}


class Network(nn.Module):
    """`settings` holds all that is needed to build it again: the encoder's, and each head's."""

    def __init__(self, encoder_settings: dict[str, Any], source: str) -> None:
        super().__init__()
        self.settings: dict[str, dict[str, Any]] = {"encoder": dict(encoder_settings)}
        options = {key: encoder_settings[key] for key in ("rank", "layers", "window", "context")}
        self.encoder = WordEncoder(source, **options)
        self.heads = nn.ModuleDict()
        self.calibration = Calibration()
        self.to(get_torch_default_device()).eval()

    def add_head(self, stage: str, settings: dict[str, Any]) -> None:
        options = dict(settings)
        architecture = options.pop("architecture")
        if architecture not in HEADS:
            raise ValueError(f"Unknown architecture {architecture!r}. Upgrade spacy_anaphora.")
        width = self.settings[RANKER]["hidden"] if stage == SPLIT else self.encoder.width
        head = HEADS[architecture](width, **options)
        self.heads[stage] = head.to(self.encoder.transformer.device).eval()
        self.settings[stage] = dict(settings)

    def head(self, stage: str) -> Any:
        if stage not in self.heads:
            raise ValueError(
                f"These weights have no trained {stage}. Use weights that have one, or train it."
            )
        return self.heads[stage]

    def add_kinds(self, kinds: list[str]) -> None:
        ranker = self.head(RANKER)
        ranker.add_kinds(kinds)
        self.settings[RANKER]["kinds"] = list(ranker.kinds)

    def trained_tensors(self) -> dict[str, Tensor]:
        """The adapters and the heads."""
        return {name: value for name, value in self.named_parameters() if value.requires_grad}

    @torch.no_grad()
    def load_trained_tensors(self, tensors: dict[str, Tensor]) -> None:
        own = self.trained_tensors()
        shapes = [{name: value.shape for name, value in side.items()} for side in (own, tensors)]
        if shapes[0] != shapes[1]:
            name = min(name for name, _ in shapes[0].items() ^ shapes[1].items())
            raise ValueError(f"the tensor {name!r} does not fit the architecture")
        for name, value in own.items():
            value.copy_(tensors[name])
        self.encoder.forget_adapted_outputs()
