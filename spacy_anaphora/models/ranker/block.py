"""Deciding a block of mentions, of one text or of several, in a few batched passes.

The block is scored against its own latest decisions until they stop changing. As each mention
depends only on earlier ones, that is the result of deciding them one by one.

Here a cluster's id is the place in view of its first mention. A span in no cluster has the bits
of its own place inverted, which is negative.
"""

from collections.abc import Callable

import numpy as np

from ...encoder.tables import integers
from ..classes import NEW_ENTITY
from ..layers import IMPOSSIBLE
from .choice import Choices
from .cluster_layout import ClusterLayout
from .pairs import Pairs
from .scorer import ClusterScorer


def decide_block(
    ranker: ClusterScorer,
    pairs: Pairs,
    classes: np.ndarray,
    pick: Callable[[np.ndarray, np.ndarray, np.ndarray], Choices],
    earlier: np.ndarray,
) -> tuple[Choices, np.ndarray, np.ndarray]:
    """The block's choices, candidates and clusters, given those of the `earlier` mentions."""
    tables = (
        pairs.antecedents,
        pairs.contending,
        pairs.scores.masked_fill(~pairs.possible, IMPOSSIBLE),
    )
    antecedents, contending, guesses = (table.numpy() for table in tables)
    # The first pass only guesses, from the pair scores.
    clusters = np.concatenate([earlier, ~np.arange(len(earlier), len(earlier) + len(classes))])
    choices = pick(classes, guesses, _places(clusters)[antecedents])
    clusters = _followed(earlier, choices.columns, classes.shape[1], antecedents)
    open_rows, unsettled = np.arange(len(classes)), pairs
    while True:
        places, targets = _places(clusters), antecedents[open_rows]
        links = ranker.score_clusters(unsettled, ClusterLayout.of(places)).numpy()
        links[clusters[targets] < 0] = IMPOSSIBLE
        choices[open_rows] = pick(classes[open_rows], links, places[targets])
        before = clusters
        clusters = _followed(earlier, choices.columns, classes.shape[1], antecedents)
        open_rows = _unsettled(antecedents, contending, before, clusters)
        if not len(open_rows):
            return choices, antecedents, clusters[len(earlier) :]
        unsettled = pairs.of_rows(integers(open_rows))


def _places(clusters: np.ndarray) -> np.ndarray:
    places: np.ndarray = np.maximum(clusters, ~clusters)
    return places


def _followed(
    earlier: np.ndarray, columns: np.ndarray, classes: int, antecedents: np.ndarray
) -> np.ndarray:
    """The clusters of all in view. One who chose a span that does not refer starts a cluster."""
    joined = np.flatnonzero(columns >= classes)
    refers = np.concatenate([earlier >= 0, (columns == NEW_ENTITY) | (columns >= classes)])
    parents = np.concatenate([_places(earlier), np.arange(len(earlier), len(refers))])
    chosen = antecedents[joined, columns[joined] - classes]
    parents[len(earlier) + joined[refers[chosen]]] = chosen[refers[chosen]]
    while not np.array_equal(further := parents[parents], parents):
        parents = further
    return np.where(refers, parents, ~parents)


def _unsettled(
    antecedents: np.ndarray, contending: np.ndarray, before: np.ndarray, after: np.ndarray
) -> np.ndarray:
    """The rows with a candidate whose cluster has gained or lost an earlier mention."""
    changed, count = np.flatnonzero(before != after), len(after)
    # For each cluster, its first change. Negative ids count from the end.
    first_change = np.full(2 * count, count)
    np.minimum.at(
        first_change, np.concatenate([before[changed], after[changed]]), np.tile(changed, 2)
    )
    anaphors = np.arange(count - len(antecedents), count)[:, None]
    return np.flatnonzero(((first_change[after][antecedents] < anaphors) & contending).any(1))
