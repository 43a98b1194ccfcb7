"""The registered architectures of these heads. spaCy finds them through entry points."""

from spacy import registry
from thinc.api import Model

from ..thinc_models import head_model
from .pruner import SpanPruner
from .rankers import ConstantScoreRanker, EndToEndRanker
from .set_detector import SetDetector


@registry.architectures("spacy_anaphora.SetDetector.v1")
def build_set_detector(
    encoder: Model, hidden: int, layers: int, queries: int, max_width: int
) -> Model:
    """A decoder of `layers` layers, with `queries` queries for each word of a sentence."""
    return head_model(
        encoder, SetDetector, hidden=hidden, layers=layers, queries=queries, max_width=max_width
    )


@registry.architectures("spacy_anaphora.SpanPruner.v1")
def build_pruner(encoder: Model, hidden: int, max_width: int, ratio: float) -> Model:
    """A biaffine detector that keeps the best `ratio` spans a word."""
    return head_model(encoder, SpanPruner, hidden=hidden, max_width=max_width, ratio=ratio)


@registry.architectures("spacy_anaphora.ConstantScoreRanker.v1")
def build_constant_score_ranker(encoder: Model, hidden: int, candidates: int) -> Model:
    """SPLICE's ranker, which weighs `candidates` antecedents for each mention."""
    return head_model(encoder, ConstantScoreRanker, hidden=hidden, candidates=candidates)


@registry.architectures("spacy_anaphora.EndToEndRanker.v1")
def build_end_to_end_ranker(encoder: Model, hidden: int, candidates: int) -> Model:
    """The baseline's ranker, which weighs `candidates` antecedents for each span."""
    return head_model(encoder, EndToEndRanker, hidden=hidden, candidates=candidates)
