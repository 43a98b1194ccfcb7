"""From the ranker's scores to a decision about each mention."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from ...encoder.tables import integers
from ..calibration import Calibration
from ..classes import NEW_ENTITY, NEW_GROUP, NO_MENTION, NON_REFERRING
from ..decisions import Decision, Role
from ..layers import IMPOSSIBLE, rescale
from ..linear import widened

_KEPT_LINKS, _LEAST_SHARE = 3, 0.05
_SURELY_NEW = 0.95


@dataclass
class Choices:
    """A row for each mention. They are in NumPy, whose small operations cost least."""

    # Of [classes, links].
    columns: np.ndarray
    probabilities: np.ndarray
    # [mentions, links]: each link's share in the likeliest cluster.
    shares: np.ndarray

    def __setitem__(self, index: np.ndarray, new: "Choices") -> None:
        for name, column in vars(self).items():
            column[index] = getattr(new, name)


def allowed(classes: Tensor, roles: Sequence[Role], calibration: Calibration) -> Tensor:
    role = integers(roles)
    classes[:, NO_MENTION] += calibration.no_mention_bias
    classes[:, NEW_GROUP] += calibration.group_bias
    classes[:, NON_REFERRING:] += calibration.non_referring_bias
    for columns in (slice(NO_MENTION, NEW_ENTITY), slice(NON_REFERRING, None)):
        classes[role == Role.REFERRING, columns] = IMPOSSIBLE
    # Being non-referring takes what it would have taken anyway; all else is no mention.
    closed = role == Role.NOT_REFERRING
    classes[closed, NO_MENTION] = widened(classes[closed, :NON_REFERRING]).logsumexp(1).float()
    classes[closed, NEW_ENTITY:NON_REFERRING] = IMPOSSIBLE
    classes[closed] += -IMPOSSIBLE / 10
    return classes


def choose(
    classes: np.ndarray,
    links: np.ndarray,
    clusters: np.ndarray,
    calibration: Calibration,
    threshold: float,
) -> Choices:
    """`clusters` has that of each link's antecedent, as a number below the mentions in view."""
    scores = torch.from_numpy(np.concatenate([classes, links], 1, dtype=np.float64))
    own, linked = np.split(scores.softmax(1).numpy(), [classes.shape[1]], 1)
    everyone = np.arange(len(links))
    slots = _slots(clusters)
    totals = np.bincount(slots.ravel(), linked.ravel(), slots.size)[slots]
    candidate = (totals + 1e-3 * linked).argmax(1)
    total = totals[everyone, candidate]
    link = rescale(torch.from_numpy(total), calibration.link).numpy()
    new = own[:, NEW_ENTITY] + own[:, NEW_GROUP]
    refusal = own.copy()
    refusal[:, NEW_ENTITY], refusal[:, NEW_GROUP] = new + linked.sum(1), 0
    choice = refusal.argmax(1)
    joins = (choice == NEW_ENTITY) & (link >= threshold) & (total > own[:, NEW_GROUP])
    probability = np.where(choice == NEW_ENTITY, new, refusal[everyone, choice])
    return Choices(
        np.where(joins, classes.shape[1] + candidate, choice),
        np.where(joins, link, probability),
        linked * (slots == slots[everyone, candidate, None]) / (total[:, None] + 1e-30),
    )


def _slots(clusters: np.ndarray) -> np.ndarray:
    """A number below the table's size for each cell, the same for a row's cells of one cluster."""
    count, width = clusters.shape
    # Each cell writes its column at its cluster, and all read what the last one wrote.
    latest = np.empty((count, clusters.max() + 1), np.min_scalar_type(width))
    row = np.arange(count)[:, None]
    latest[row, clusters] = np.arange(width)
    slots: np.ndarray = row * width + latest[row, clusters]
    return slots


def record_choices(
    block: Sequence[Decision], choices: Choices, antecedents: np.ndarray, kinds: list[str]
) -> None:
    """All but the clusters. `antecedents` is [mentions, links]."""
    classes = NON_REFERRING + len(kinds)
    for decision, probability in zip(block, choices.probabilities.tolist(), strict=True):
        decision.probability = probability
    for column, kind in enumerate(kinds, NON_REFERRING):
        for i in np.flatnonzero(choices.columns == column).tolist():
            block[i].non_referring = kind
    unsure = np.flatnonzero((choices.columns == NEW_ENTITY) & (choices.probabilities < _SURELY_NEW))
    for i, other in zip(unsure.tolist(), choices.shares[unsure].argmax(1).tolist(), strict=True):
        block[i].passed_over = int(antecedents[i, other]) if choices.shares[i, other] else None
    joined = np.flatnonzero(choices.columns >= classes)
    best = (-choices.shares[joined]).argsort(1, kind="stable")[:, :_KEPT_LINKS]
    chosen, cells = antecedents[joined, choices.columns[joined] - classes], (joined[:, None], best)
    columns = joined, chosen, antecedents[cells], choices.shares[cells]
    for i, antecedent, others, shares in zip(*(own.tolist() for own in columns), strict=True):
        block[i].antecedent = antecedent
        links = zip(others, shares, strict=True)
        block[i].links = [link for link in links if link[1] >= _LEAST_SHARE]
