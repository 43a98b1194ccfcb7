"""The registered architectures: Thinc models around the torch heads.

A model holds its head's settings. Its input is a shared network and a function of that network,
which gives a prediction, or in training a loss.
"""

from collections.abc import Callable
from typing import Any

import torch
from spacy import registry
from thinc.api import Model

Call = tuple[Any, Callable[[Any], Any]]


@registry.architectures("spacy_anaphora.AdaptedEncoder.v1")
def build_encoder(name: str, rank: int, layers: int, window: int, context: int) -> Model[Call, Any]:
    """A pretrained encoder with adapters of rank `rank` on its top `layers` layers."""
    settings = {"name": name, "rank": rank, "layers": layers, "window": window, "context": context}
    return encoder_model(settings)


@registry.architectures("spacy_anaphora.BiaffineDetector.v1")
def build_detector(encoder: Model, hidden: int, max_width: int) -> Model[Call, Any]:
    return head_model("BiaffineDetector.v1", encoder, hidden=hidden, max_width=max_width)


@registry.architectures("spacy_anaphora.ClusterRanker.v1")
def build_ranker(
    encoder: Model, hidden: int, candidates: int, history: bool, oracle_clusters: bool
) -> Model[Call, Any]:
    return head_model(
        "ClusterRanker.v1",
        encoder,
        hidden=hidden,
        candidates=candidates,
        history=history,
        oracle_clusters=oracle_clusters,
        kinds=["expletive"],
    )


@registry.architectures("spacy_anaphora.SplitScorer.v1")
def build_split_scorer(
    encoder: Model, hidden: int, candidates: int, max_members: int
) -> Model[Call, Any]:
    return head_model(
        "SplitScorer.v1", encoder, hidden=hidden, candidates=candidates, max_members=max_members
    )


def encoder_model(settings: dict[str, Any]) -> Model[Call, Any]:
    return Model("encoder", _forward, attrs={"settings": settings})


def head_model(architecture: str, encoder: Model, **settings: Any) -> Model[Call, Any]:
    settings = {"architecture": f"spacy_anaphora.{architecture}", **settings}
    return Model(
        architecture,
        _forward,
        refs={"encoder": encoder},
        layers=[encoder],
        attrs={"settings": settings},
    )


def _forward(model: Model, call: Call, is_train: bool) -> tuple[Any, Callable[[float], None]]:
    network, function = call
    if is_train:
        network.follow_config(model.attrs["settings"])
    with torch.set_grad_enabled(is_train):
        output = function(network)

    def backprop(weight: float) -> None:
        if output.requires_grad:
            (weight * output).backward()

    return output, backprop
