"""CoNLL F1 as an oracle mends a growing share of the detector's errors, drawn at random."""

import random
from collections.abc import Sequence
from typing import Any

from ...metrics import score_counts
from ...text.words import Bounds
from .system import Run, Spans, score_spans

_SHARES = (0.0, 0.25, 0.5, 0.75, 1.0)


def oracle_curves(
    runs: Sequence[Run], candidate_threshold: float, link_threshold: float
) -> dict[str, Any]:
    """For recall, missed markables are added. For precision, spans that are none are removed."""
    markables = [own for run in runs for own in run.markables]
    mentions = [own for run in runs for own in run.mentions]
    detected = [run.detect(candidate_threshold) for run in runs]

    def point(measure: str, share: float) -> dict[str, float]:
        counts, spans = [], []
        for run, found in zip(runs, detected, strict=True):
            mended = mend(found, run.markables, measure, share)
            counts += run.count(run.resolve(mended, link_threshold))
            spans += mended
        conll = score_counts(counts)["conll"]
        return {"share": share, **score_spans(spans, markables), "conll": conll}

    start = point("recall", _SHARES[0])
    return {
        **{
            m: [start, *(point(m, share) for share in _SHARES[1:])] for m in ("recall", "precision")
        },
        # A detector that finds every mention finds the singletons too.
        "precision_of_gold_singletons": score_spans(mentions, markables)["p"],
    }


def mend(detected: Spans, markables: Spans, measure: str, share: float) -> Spans:
    """A larger share mends the same errors, and more."""
    chance = random.Random(0)

    def drawn(errors: set[Bounds]) -> set[Bounds]:
        return {error for error in sorted(errors) if chance.random() < share}

    return [
        found | drawn(gold - found) if measure == "recall" else found - drawn(found - gold)
        for found, gold in zip(detected, markables, strict=True)
    ]
