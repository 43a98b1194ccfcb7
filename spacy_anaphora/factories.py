"""The three factories. Every spaCy pipeline imports this, so the pipes are imported on use."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from thinc.api import Model

from . import registered  # noqa: F401
from .defaults import default_config


@Language.factory(
    "mention_detector",
    assigns=["doc.spans"],
    default_config=default_config("mention_detector"),
    default_score_weights={"candidates_f": 0.0, "candidates_p": None, "candidates_r": 0.1},
)
def make_mention_detector(
    nlp: Language,
    name: str,
    model: Model,
    weights: str | None,
    encoder: str | None,
    threshold: float | None,
    scorer: Callable | None,
    precision: str,
) -> Any:
    from .pipeline.pipes import MentionDetector

    return MentionDetector(
        nlp,
        name,
        model,
        weights=weights,
        encoder=encoder,
        threshold=threshold,
        scorer=scorer,
        precision=precision,
    )


@Language.factory(
    "cluster_ranker",
    assigns=["doc.spans"],
    default_config=default_config("cluster_ranker"),
    default_score_weights={"conll_f": 1.0, "conll_no_singletons_f": 0.0, "non_referring_f": 0.0},
)
def make_cluster_ranker(
    nlp: Language,
    name: str,
    model: Model,
    weights: str | None,
    encoder: str | None,
    threshold: float | None,
    scorer: Callable | None,
    precision: str,
) -> Any:
    from .pipeline.pipes import ClusterRanker

    return ClusterRanker(
        nlp,
        name,
        model,
        weights=weights,
        encoder=encoder,
        threshold=threshold,
        scorer=scorer,
        precision=precision,
    )


@Language.factory(
    "split_antecedent",
    assigns=["doc.spans"],
    default_config=default_config("split_antecedent"),
    default_score_weights={"split_lenient_f": 0.2, "split_strict_f": 0.0},
)
def make_split_antecedent(
    nlp: Language,
    name: str,
    model: Model,
    weights: str | None,
    encoder: str | None,
    threshold: float | None,
    scorer: Callable | None,
    precision: str,
) -> Any:
    from .pipeline.pipes import SplitAntecedent

    return SplitAntecedent(
        nlp,
        name,
        model,
        weights=weights,
        encoder=encoder,
        threshold=threshold,
        scorer=scorer,
        precision=precision,
    )
