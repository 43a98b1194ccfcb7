"""Logistic fits that turn scores and evidence into probabilities."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from ..evaluation.confidence import Outcome


def fit_line(outcomes: Sequence[Outcome], firmness: float = 1.0) -> tuple[float, float]:
    """Platt scaling: the slope and offset of the log odds."""
    odds = logit(np.clip([score for score, _ in outcomes], 5e-4, 1 - 5e-4))
    labels = [right for _, right in outcomes]
    slope, offset = fit_logistic(odds[:, None], labels, (1.0, 0.0), firmness)
    return slope, offset


def fit_logistic(
    inputs: np.ndarray,
    labels: Sequence[bool],
    prior: Sequence[float],
    firmness: float = 1.0,
    *,
    counts: Sequence[float] | float = 1.0,
    least: float | None = 0.01,
) -> list[float]:
    """The weights, none under `least`, and then the offset.

    `firmness` holds them near the `prior`, and each row stands for its count of cases.
    """
    table = np.column_stack([inputs, np.ones(len(inputs))])
    targets, cases = np.array(labels, dtype=float), np.array(counts)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds, drift = table @ weights, weights - prior
        misfit = (cases * (np.logaddexp(0, odds) - targets * odds)).sum()
        slopes = table.T @ (cases * (expit(odds) - targets))
        return misfit + firmness * drift @ drift / 2, slopes + firmness * drift

    bounds = [(least, None)] * inputs.shape[1] + [(None, None)]
    return [round(float(x), 4) for x in minimize(loss, prior, jac=True, bounds=bounds).x]
