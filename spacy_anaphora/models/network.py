"""One encoder and the heads that read it."""

from typing import Any

import torch
from thinc.util import get_torch_default_device
from torch import Tensor, nn

from ..encoder.adapted import WordEncoder
from .calibration import Calibration
from .detector.module import BiaffineDetector
from .ranker.module import ClusterRanker
from .splice import heads as splice
from .split.module import SplitScorer
from .stay_together import heads as paper
from .stay_together.architectures import ENCODER as PAPER_ENCODER
from .stay_together.encoder import BiLSTMEncoder

DETECTOR, RANKER, SPLIT = STAGES = ("mention_detector", "cluster_ranker", "split_antecedent")

HEADS: dict[str, type[nn.Module]] = {
    "spacy_anaphora.BiaffineDetector.v1": BiaffineDetector,
    "spacy_anaphora.ClusterRanker.v1": ClusterRanker,
    "spacy_anaphora.SplitScorer.v1": SplitScorer,
    **splice.HEADS,
    **paper.HEADS,
}


class Network(nn.Module):
    """`settings` holds all that is needed to build it again: the encoder's, and each head's."""

    def __init__(self, encoder_settings: dict[str, Any], source: str) -> None:
        super().__init__()
        self.settings: dict[str, dict[str, Any]] = {"encoder": dict(encoder_settings)}
        self.encoder = _build_encoder(self.settings["encoder"], source)
        self.heads = nn.ModuleDict()
        self.calibration = Calibration()
        self.to(get_torch_default_device()).eval()

    def add_head(self, stage: str, settings: dict[str, Any]) -> None:
        options = dict(settings)
        architecture = options.pop("architecture")
        if architecture not in HEADS:
            raise ValueError(f"Unknown architecture {architecture!r}. Upgrade spacy_anaphora.")
        earlier = STAGES[STAGES.index(stage) - 1] if stage != DETECTOR else ""
        inputs: Any = self.settings[RANKER]["hidden"] if stage == SPLIT else self.encoder.width
        if paper.is_built_on(architecture, self.settings.get(earlier, {}).get("architecture")):
            inputs = self.heads[earlier]
        head = HEADS[architecture](inputs, **options)
        self.heads[stage] = head.to(self.encoder.transformer.device).eval()
        self.settings[stage] = dict(settings)
        if "options" in settings:
            paper.set_options(head, settings["options"], self.calibration)

    def follow_config(self, settings: dict[str, Any]) -> None:
        """A head that trains on takes the config's `options`, on which no tensor depends."""
        for stage, head in self.heads.items():
            own = self.settings[stage]
            is_same = own["architecture"] == settings["architecture"]
            if is_same and own.get("options") != settings.get("options"):
                own["options"] = settings["options"]
                paper.set_options(head, settings["options"], self.calibration)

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


def _build_encoder(settings: dict[str, Any], source: str) -> Any:
    """The adapted encoder's settings name no architecture."""
    architecture = settings.get("architecture")
    if architecture == PAPER_ENCODER:
        return BiLSTMEncoder(source, settings)
    if architecture is not None:
        raise ValueError(f"Unknown architecture {architecture!r}. Upgrade spacy_anaphora.")
    options = {key: settings[key] for key in ("rank", "layers", "window", "context")}
    return WordEncoder(source, **options)
