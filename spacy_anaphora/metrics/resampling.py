"""Confidence intervals and a paired test, by resampling the counts of whole documents."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from .counts import Counts, Name, as_array, figures, names_in, nest

# Resamples drawn at once, which bounds the memory for a corpus of many documents.
_BATCH = 100


def confidence_intervals(
    counts: Sequence[Mapping[Name, Counts]],
    *,
    confidence: float = 0.95,
    resamples: int = 1000,
    seed: int = 0,
) -> dict[str, Any]:
    """The percentile bootstrap's `[low, high]` for every figure, nested as the scores are."""
    _check(len(counts), confidence, resamples, seed)
    names = names_in(counts)
    drawn = _bootstrap(as_array(counts, names), resamples, seed)
    return nest({n: _interval(values, confidence) for n, values in figures(names, drawn).items()})


def paired_test(
    counts: Sequence[Mapping[Name, Counts]],
    baseline: Sequence[Mapping[Name, Counts]],
    *,
    confidence: float = 0.95,
    resamples: int = 1000,
    seed: int = 0,
) -> dict[str, Any]:
    """For every figure, its "difference" from the baseline's, an "interval" and a "p_value".

    The interval is a bootstrap that draws the same documents for both. The p-value is two-sided,
    by approximate randomisation: each document's two responses swap places at random.
    """
    if len(counts) != len(baseline):
        raise ValueError(f"{len(counts)} documents cannot be paired with {len(baseline)}")
    _check(len(counts), confidence, resamples, seed)
    names = names_in([*counts, *baseline])
    ours, theirs = as_array(counts, names), as_array(baseline, names)

    def differences(first: np.ndarray, second: np.ndarray) -> dict[Name, np.ndarray]:
        subtracted = figures(names, second)
        return {name: values - subtracted[name] for name, values in figures(names, first).items()}

    drawn = differences(_bootstrap(ours, resamples, seed), _bootstrap(theirs, resamples, seed))
    rng = np.random.default_rng(seed)
    moved = _weighted_sums(theirs - ours, resamples, lambda shape: rng.integers(2, size=shape))
    # Rounding would otherwise leave a tiny denominator where the true one is 0.
    swapped = differences(
        (ours.sum(axis=0) + moved).round(9), (theirs.sum(axis=0) - moved).round(9)
    )
    result = {}
    for name, observed in differences(ours.sum(axis=0), theirs.sum(axis=0)).items():
        as_large = int((abs(swapped[name]) >= abs(observed) - 1e-8).sum())
        result[name] = {
            "difference": float(observed),
            "interval": _interval(drawn[name], confidence),
            "p_value": (as_large + 1) / (resamples + 1),
        }
    return nest(result)


def _bootstrap(counts: np.ndarray, resamples: int, seed: int) -> np.ndarray:
    rng = np.random.default_rng(seed)
    even = np.full(len(counts), 1 / len(counts))
    return _weighted_sums(
        counts, resamples, lambda shape: rng.multinomial(shape[1], even, shape[0])
    )


def _weighted_sums(
    counts: np.ndarray, resamples: int, draw: Callable[[tuple[int, int]], np.ndarray]
) -> np.ndarray:
    """Totals shaped (resamples, names, 4); `draw` gives weights shaped (resamples, documents)."""
    sizes = [min(_BATCH, resamples - done) for done in range(0, resamples, _BATCH)]
    return np.concatenate([np.tensordot(draw((size, len(counts))), counts, 1) for size in sizes])


def _interval(values: np.ndarray, confidence: float) -> list[float]:
    tail = (1 - confidence) / 2
    return [float(edge) for edge in np.quantile(values, [tail, 1 - tail])]


def _check(documents: int, confidence: float, resamples: int, seed: int) -> None:
    if documents < 2:
        raise ValueError(f"resampling needs at least 2 documents, not {documents}")
    if not 0 < confidence < 1:
        raise ValueError(f"the confidence must be between 0 and 1, not {confidence}")
    if resamples < 1:
        raise ValueError(f"the number of resamples must be at least 1, not {resamples}")
    if seed < 0:
        raise ValueError(f"the seed must be 0 or more, not {seed}")
