"""The registered architectures of these heads."""

from typing import Any

from spacy import registry
from thinc.api import Model

from ..architectures import Call, head_model


@registry.architectures("spacy_anaphora.SetDetector.v1")
def build_set_detector(
    encoder: Model, hidden: int, layers: int, queries: int, max_width: int
) -> Model[Call, Any]:
    """A decoder of `layers` layers, with `queries` queries for each word of a sentence."""
    return head_model(
        "SetDetector.v1",
        encoder,
        hidden=hidden,
        layers=layers,
        queries=queries,
        max_width=max_width,
    )


@registry.architectures("spacy_anaphora.SpanPruner.v1")
def build_pruner(encoder: Model, hidden: int, max_width: int, ratio: float) -> Model[Call, Any]:
    return head_model("SpanPruner.v1", encoder, hidden=hidden, max_width=max_width, ratio=ratio)


@registry.architectures("spacy_anaphora.ConstantScoreRanker.v1")
def build_constant_score_ranker(encoder: Model, hidden: int, candidates: int) -> Model[Call, Any]:
    return _ranker("ConstantScoreRanker.v1", encoder, hidden, candidates)


@registry.architectures("spacy_anaphora.EndToEndRanker.v1")
def build_end_to_end_ranker(encoder: Model, hidden: int, candidates: int) -> Model[Call, Any]:
    return _ranker("EndToEndRanker.v1", encoder, hidden, candidates)


def _ranker(architecture: str, encoder: Model, hidden: int, candidates: int) -> Model[Call, Any]:
    return head_model(
        architecture,
        encoder,
        hidden=hidden,
        candidates=candidates,
        history=True,
        oracle_clusters=True,
        kinds=["expletive"],
    )
