"""The default config of each factory. Imports nothing, as every spaCy pipeline loads it."""

from typing import Any

_ENCODER = {
    "@architectures": "spacy_anaphora.AdaptedEncoder.v1",
    "name": "FacebookAI/roberta-base",
    "rank": 16,
    "layers": 8,
    "window": 508,
    "context": 64,
}
_HEADS: dict[str, dict[str, Any]] = {
    "mention_detector": {
        "@architectures": "spacy_anaphora.BiaffineDetector.v1",
        "hidden": 512,
        "max_width": 40,
    },
    "cluster_ranker": {
        "@architectures": "spacy_anaphora.ClusterRanker.v1",
        "hidden": 512,
        "candidates": 24,
        "history": True,
        "oracle_clusters": True,
    },
    "split_antecedent": {
        "@architectures": "spacy_anaphora.SplitScorer.v1",
        "hidden": 128,
        "candidates": 32,
        "max_members": 5,
    },
}


def default_model(factory: str) -> dict[str, Any]:
    return {**_HEADS[factory], "encoder": dict(_ENCODER)}


def default_config(factory: str) -> dict[str, Any]:
    return {
        "weights": "default",
        "encoder": None,
        "threshold": None,
        "precision": "auto",
        "model": default_model(factory),
        "scorer": {"@scorers": f"spacy_anaphora.{factory}_scorer.v1"},
    }
