"""The module of each architecture, and what each is built on."""

from dataclasses import replace
from typing import Any

from torch import nn

from ..calibration import Calibration
from . import ranker_loss, split_decode, split_loss  # noqa: F401 - they register themselves
from .pruner import RatioPruner
from .ranker import IncrementalRanker
from .split import BinarySplitScorer

PRUNER = "spacy_anaphora.RatioPruner.v1"
RANKER = "spacy_anaphora.IncrementalRanker.v1"
SPLIT = "spacy_anaphora.BinarySplitScorer.v1"

HEADS: dict[str, type[nn.Module]] = {
    PRUNER: RatioPruner,
    RANKER: IncrementalRanker,
    SPLIT: BinarySplitScorer,
}
_BUILT_ON = {RANKER: PRUNER, SPLIT: RANKER}


def is_built_on(architecture: str, earlier: str | None) -> bool:
    """Whether a head is built on the head of the stage before it. Raises if they do not fit."""
    needed = _BUILT_ON.get(architecture)
    if needed not in (None, earlier):
        raise ValueError(
            f"{architecture} needs {needed} in the stage before it, and these weights have "
            f"{earlier}. configs/stay_together.cfg has all three heads."
        )
    if earlier == RANKER and architecture != SPLIT:
        raise ValueError(f"{architecture} cannot read the mentions of {RANKER}. Use {SPLIT}.")
    return needed is not None


def set_options(head: Any, options: dict[str, Any], calibration: Calibration) -> None:
    """Also set the head's default threshold. The paper has none for candidates or links."""
    head.options = replace(head.options, **options)
    if isinstance(head, RatioPruner):
        calibration.candidate_threshold = 0.0
    elif isinstance(head, IncrementalRanker):
        calibration.link_threshold = 0.0
    else:
        calibration.plural_threshold = head.options.threshold
