"""Each system's thresholds, chosen on the development documents."""

from dataclasses import dataclass
from functools import cache

from .system import Run, score_spans

_CANDIDATE_THRESHOLDS = (0.5, 0.3, 0.2, 0.1, 0.05)
_LINK_THRESHOLDS = (0.4, 0.5, 0.3, 0.2)
_DETECTOR_THRESHOLDS = (0.6, 0.5, 0.4, 0.3, 0.2, 0.1, 0.05, 0.03, 0.02, 0.01, 0.005, 0.002, 0.001)
# Two points above the paper's recall of OntoGUM's markables, as test has other genres than dev.
_HIGH_RECALL = 0.94


@dataclass(frozen=True)
class Tuned:
    candidate_threshold: float
    link_threshold: float
    dev_conll: float


def tune_resolver(dev: Run, *, prunes: bool) -> Tuned:
    """One threshold and then the other, for CoNLL F1. A detector that `prunes` has none."""

    @cache
    def conll(candidate: float, link: float) -> float:
        return dev.conll(dev.detect(candidate), link)

    choices = (0.0,) if prunes else _CANDIDATE_THRESHOLDS
    candidate = max(choices, key=lambda value: conll(value, _LINK_THRESHOLDS[0]))
    link = max(_LINK_THRESHOLDS, key=lambda value: conll(candidate, value))
    return Tuned(candidate, link, conll(candidate, link))


def tune_detector(dev: Run) -> dict[str, float]:
    """The thresholds for the best F1 on all mentions, and for a high recall of the markables."""
    found = {threshold: dev.detect(threshold) for threshold in _DETECTOR_THRESHOLDS}
    f1 = {value: score_spans(spans, dev.mentions)["f1"] for value, spans in found.items()}
    recall = {value: score_spans(spans, dev.markables)["r"] for value, spans in found.items()}
    return {
        "best_f1": max(found, key=f1.__getitem__),
        "high_recall": max(found, key=lambda value: min(recall[value], _HIGH_RECALL)),
    }
