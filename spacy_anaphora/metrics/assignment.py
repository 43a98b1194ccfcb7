"""The best one-to-one alignment in a sparse table of weights.

A dense solver needs a cell for every pair of entities, which is gigabytes for a novel, and it
also pairs entities that have nothing in common. Importing SciPy's sparse one doubles the time that
a small corpus takes to score.
"""

from collections import defaultdict
from collections.abc import Mapping
from heapq import heappop, heappush
from math import inf


def best_assignment(weights: Mapping[tuple[int, int], float]) -> dict[int, int]:
    """Map rows to columns (both from 0) for the greatest total, by positive weights only."""
    costs: dict[int, dict[int, float]] = defaultdict(dict)
    for (row, column), weight in weights.items():
        if weight > 0:
            costs[row][column] = -weight
    column_of: dict[int, int] = {}
    row_of: dict[int, int] = {}
    prices: dict[int, float] = {}
    for row in sorted(costs):
        # A negative column of its own lets each row stay unaligned.
        costs[row][~row] = 0.0
        column, reached_from = _cheapest_path(row, costs, row_of, prices)
        while True:
            taker = reached_from[column]
            row_of[column] = taker
            released = column_of.get(taker)
            column_of[taker] = column
            if released is None:
                break
            column = released
    return {row: column for row, column in column_of.items() if column >= 0}


def _cheapest_path(
    row: int,
    costs: Mapping[int, Mapping[int, float]],
    row_of: Mapping[int, int],
    prices: dict[int, float],
) -> tuple[int, dict[int, int]]:
    """Dijkstra's search from a new row to a free column: one step of the Hungarian method.

    Raises the prices of the columns it passes, which keeps later searches free of negative steps.
    """
    queue: list[tuple[float, bool, int]] = []
    tentative: dict[int, float] = {}
    settled: dict[int, float] = {}
    reached_from: dict[int, int] = {}
    offset = 0.0
    while True:
        for column, cost in costs[row].items():
            distance = offset + cost + prices.get(column, 0.0)
            if column not in settled and distance < tentative.get(column, inf):
                tentative[column] = distance
                reached_from[column] = row
                # Among equals a free column comes first, and ends the search.
                heappush(queue, (distance, column in row_of, column))
        distance, taken, column = heappop(queue)
        while column in settled:
            distance, taken, column = heappop(queue)
        if not taken:
            for passed, passed_distance in settled.items():
                prices[passed] = prices.get(passed, 0.0) + distance - passed_distance
            return column, reached_from
        settled[column] = distance
        row = row_of[column]
        offset = distance - costs[row][column] - prices.get(column, 0.0)
