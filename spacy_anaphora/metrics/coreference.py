"""The standard coreference metrics, each linear in the cells of the overlap table.

An aligned set of split antecedents counts as a fraction of a shared mention (Paun et al. 2022).
"""

from collections import defaultdict
from collections.abc import Iterable

from .assignment import best_assignment
from .counts import Counts
from .overlap import Overlap, Pair


def muc(overlap: Overlap) -> Counts:
    """Vilain et al. 1995: the links needed to join each entity."""
    precise = recalled = 0.0
    for _, _, shared, sets in overlap.cells():
        if shared:
            precise += shared - 1 + sets.p
            recalled += shared - 1 + sets.r
    return Counts(
        precise,
        sum(size - 1 for size in overlap.response_sizes.values()),
        recalled,
        sum(size - 1 for size in overlap.key_sizes.values()),
    )


def b_cubed(overlap: Overlap) -> Counts:
    """Bagga and Baldwin 1998: for each mention, the share of its entity that is right."""
    precise = recalled = 0.0
    for key, response, shared, sets in overlap.cells():
        precise += (shared + sets.p) ** 2 / overlap.response_sizes[response]
        recalled += (shared + sets.r) ** 2 / overlap.key_sizes[key]
    return _per_mention(overlap, precise, recalled)


def entity_similarities(overlap: Overlap) -> dict[Pair, float]:
    """CEAF's phi-4."""
    return {
        (k, r): 2 * (shared + sets.f1) / (overlap.key_sizes[k] + overlap.response_sizes[r])
        for k, r, shared, sets in overlap.cells()
    }


def ceaf_e(overlap: Overlap) -> Counts:
    """Luo 2005: the similarity of entities aligned one to one."""
    total = _best_total(entity_similarities(overlap))
    return Counts(total, len(overlap.response_sizes), total, len(overlap.key_sizes))


def ceaf_m(overlap: Overlap) -> Counts:
    """Luo 2005: the mentions shared by entities aligned one to one."""
    total = _best_total({(k, r): shared + sets.f1 for k, r, shared, sets in overlap.cells()})
    return _per_mention(overlap, total, total)


def lea(overlap: Overlap) -> Counts:
    """Moosavi and Strube 2016: the share of each entity's links found, weighted by its size."""
    precise = recalled = 0.0
    for key, response, shared, sets in overlap.cells():
        key_size, response_size = overlap.key_sizes[key], overlap.response_sizes[response]
        if key_size == response_size == 1:
            # A singleton has one link, to itself.
            precise += shared
            recalled += shared
        if response_size > 1:
            precise += response_size * (links(shared) + shared * sets.p) / links(response_size)
        if key_size > 1:
            recalled += key_size * (links(shared) + shared * sets.r) / links(key_size)
    return _per_mention(overlap, precise, recalled)


def blanc(overlap: Overlap) -> tuple[Counts, Counts]:
    """Luo et al. 2014: the counts of coreference links, and of non-coreference links."""
    together = 0.0
    cells = []
    by_key: dict[int, float] = defaultdict(float)
    by_response: dict[int, float] = defaultdict(float)
    for key, response, shared, sets in overlap.cells():
        together += links(shared) + shared * sets.f1
        cells.append(shared + sets.f1)
        by_key[key] += cells[-1]
        by_response[response] += cells[-1]
    # Pairs in different cells, less those in one row and those in one column.
    apart = _across(by_key.values()) + _across(by_response.values()) - _across(cells)
    keys, responses = overlap.key_sizes.values(), overlap.response_sizes.values()
    return (
        Counts(together, sum(map(links, responses)), together, sum(map(links, keys))),
        Counts(apart, _across(responses), apart, _across(keys)),
    )


def links(size: int) -> int:
    return size * (size - 1) // 2


def _across(sizes: Iterable[float]) -> float:
    """The number of pairs whose elements are in different parts."""
    pairs = before = 0.0
    for size in sizes:
        pairs += before * size
        before += size
    return pairs


def _best_total(weights: dict[Pair, float]) -> float:
    # Sets of split antecedents bring very many tiny tables, most with nothing to choose.
    if len(weights) == len({k for k, _ in weights}) == len({r for _, r in weights}):
        return sum(weights.values())
    return sum(weights[pair] for pair in best_assignment(weights).items())


def _per_mention(overlap: Overlap, precise: float, recalled: float) -> Counts:
    return Counts(
        precise, sum(overlap.response_sizes.values()), recalled, sum(overlap.key_sizes.values())
    )
