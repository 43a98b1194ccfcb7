"""The defaults of each factory. Its imports are light, as every spaCy pipeline loads it."""

from pathlib import Path
from typing import Any

BUNDLED_WEIGHTS = Path(__file__).parent / "weights"
REHEARSAL = BUNDLED_WEIGHTS / "rehearsal" / "passages.jsonl"

# What a setting that is null comes to in training from scratch. Trained weights bring their own.
FROM_SCRATCH: dict[str, dict[str, Any]] = {
    "encoder": {
        "@architectures": "spacy_anaphora.AdaptedEncoder.v1",
        "name": "FacebookAI/roberta-base",
        "rank": 16,
        "layers": 8,
        "window": 508,
        "context": 64,
        "depth": 0,
        "standardize": False,
    },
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


def bundled_models() -> list[str]:
    return sorted(path.parent.name for path in BUNDLED_WEIGHTS.glob("*/network.json"))


def or_defaults(part: str, **settings: Any) -> dict[str, Any]:
    return {k: FROM_SCRATCH[part][k] if value is None else value for k, value in settings.items()}


def default_config(factory: str) -> dict[str, Any]:
    head, encoder = (
        {"@architectures": FROM_SCRATCH[p]["@architectures"]} for p in (factory, "encoder")
    )
    return {
        "weights": "default",
        "encoder": None,
        "threshold": None,
        "precision": "auto",
        "model": {**head, "encoder": encoder},
        "scorer": {"@scorers": f"spacy_anaphora.{factory}_scorer.v1"},
    }
