"""The module of each architecture."""

from torch import nn

from .pruner import SpanPruner
from .rankers import ConstantScoreRanker, EndToEndRanker
from .set_detector import SetDetector

HEADS: dict[str, type[nn.Module]] = {
    "spacy_anaphora.SetDetector.v1": SetDetector,
    "spacy_anaphora.SpanPruner.v1": SpanPruner,
    "spacy_anaphora.ConstantScoreRanker.v1": ConstantScoreRanker,
    "spacy_anaphora.EndToEndRanker.v1": EndToEndRanker,
}
