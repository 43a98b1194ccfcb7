"""The split scorer's threshold, from the development data."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...annotation.stamps import SPLIT
from ...metrics import count_documents, score_counts
from ...models.storage import save_network
from ...records import Document
from ..trial import Resolver, Trial

_THRESHOLDS = (0.5, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9, 0.95)


def ranked_trials(weights: Path, corpora: Sequence[Path], encoder: str | None) -> list[Trial]:
    resolver = Resolver(str(weights), encoder)
    return [Trial(resolver, path).rank() for path in corpora]


def tune_threshold(weights: Path, trials: Sequence[Trial], encoder: str | None) -> float:
    """Give the weights the threshold with the best lenient F1, and return that F1.

    The `trials` were ranked by any weights with the same base system.
    """
    resolver = Resolver(str(weights), encoder)
    network = resolver.network

    def choose(threshold: float) -> None:
        network.blocks[SPLIT]["threshold"] = threshold
        network.head(SPLIT).adjust({"threshold": threshold}, network.calibration)

    choose(min(_THRESHOLDS))
    for trial in trials:
        resolver.run(trial.docs, trial.vectors, SPLIT, None)
    keys = [key for trial in trials for key in trial.keys]
    found = [
        (response, [plural.scores for plural in doc._.plural_entities])
        for trial in trials
        for response, doc in zip(trial.responses(), trial.docs, strict=True)
    ]
    lenient = {}
    for threshold in _THRESHOLDS:
        scores = score_counts(count_documents(keys, [_over(threshold, *own) for own in found]))
        lenient[threshold] = float(scores.get("split", {}).get("lenient", {}).get("f1", 0))
    print(f"{weights.name}: " + ", ".join(f"{t} gives {lenient[t]:.3f}" for t in sorted(lenient)))
    choose(max(_THRESHOLDS, key=lenient.__getitem__))
    save_network(network, weights)
    return max(lenient.values())


def _over(threshold: float, response: Document, scores: Sequence[Sequence[float]]) -> Document:
    """With only the members that pass, which spares scoring every pair again."""
    groups = []
    for group, own in zip(response.groups, scores, strict=True):
        members = tuple(
            m for m, score in zip(group.members, own, strict=True) if score >= threshold
        )
        if len(members) >= 2:
            groups.append(replace(group, members=members))
    return replace(response, groups=groups)
