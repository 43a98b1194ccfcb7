"""The standard metrics with split antecedents in them (Paun et al. 2022, arXiv 2205.12323).

A plural entity has one more element, the set of its members. Each metric first scores the key's
sets against the response's as small clusterings, and aligns them one to one.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from .assignment import best_assignment
from .comparison import Cluster, overlap_of
from .coreference import b_cubed, blanc, ceaf_e, ceaf_m, lea, muc
from .counts import BLANC_HALVES, Counts, Name, Score, score_of
from .overlap import Overlap, Pair


def count_coreference(
    keys: Sequence[Cluster], responses: Sequence[Cluster], entities: Overlap
) -> dict[Name, Counts]:
    """`entities` is the overlap of the entities that the clusters' `members` name."""
    overlap = overlap_of(keys, responses)
    set_overlaps = _set_overlaps(keys, responses, entities)

    def with_sets(score: Callable[[Overlap], Score]) -> Overlap:
        scores = {pair: score(members) for pair, members in set_overlaps.items()}
        aligned = best_assignment({pair: value.f1 for pair, value in scores.items()})
        return replace(overlap, set_scores={pair: scores[pair] for pair in aligned.items()})

    found = sum(overlap.shared.values())
    predicted, wanted = (sum(len(c.mentions) for c in side) for side in (responses, keys))
    return {
        ("mention",): Counts(found, predicted, found, wanted),
        ("muc",): muc(with_sets(_muc_of_sets)),
        ("b_cubed",): b_cubed(with_sets(lambda sets: score_of(b_cubed(sets)))),
        ("ceaf_e",): ceaf_e(with_sets(lambda sets: score_of(ceaf_e(sets)))),
        ("ceaf_m",): ceaf_m(with_sets(lambda sets: score_of(ceaf_m(sets)))),
        **dict(zip(BLANC_HALVES, blanc(with_sets(_blanc_of_sets)), strict=True)),
        ("lea",): lea(with_sets(lambda sets: score_of(lea(sets)))),
    }


def _set_overlaps(
    keys: Sequence[Cluster], responses: Sequence[Cluster], entities: Overlap
) -> dict[Pair, Overlap]:
    """The members' overlap for each two sets that share a mention. All others score 0."""
    key_sets, response_sets = _sets_by_member(keys), _sets_by_member(responses)
    shared: dict[Pair, dict[Pair, int]] = defaultdict(dict)
    for members, count in entities.shared.items():
        for key in key_sets.get(members[0], ()):
            for response in response_sets.get(members[1], ()):
                shared[key, response][members] = count
    key_sizes = [{m: entities.key_sizes[m] for m in c.members} for c in keys]
    response_sizes = [{m: entities.response_sizes[m] for m in c.members} for c in responses]
    return {(k, r): Overlap(key_sizes[k], response_sizes[r], x) for (k, r), x in shared.items()}


def _sets_by_member(clusters: Sequence[Cluster]) -> dict[int, list[int]]:
    sets = defaultdict(list)
    for number, cluster in enumerate(clusters):
        for member in cluster.members:
            sets[member].append(number)
    return sets


def _muc_of_sets(sets: Overlap) -> Score:
    """Here a one-mention member is one link, which is right if it is alone on both sides."""
    right = muc(sets).r_numerator + sum(
        sets.key_sizes[key] == sets.response_sizes[response] == 1 for key, response in sets.shared
    )
    predicted, wanted = (
        sum(max(size - 1, 1) for size in sizes.values())
        for sizes in (sets.response_sizes, sets.key_sizes)
    )
    return score_of(Counts(right, predicted, right, wanted))


def _blanc_of_sets(sets: Overlap) -> Score:
    halves = [score_of(half) for half in blanc(sets) if half.p_denominator or half.r_denominator]
    if not halves:
        # No links at all: each set is one mention, and they share it.
        return Score(1.0, 1.0, 1.0)
    return Score(*(sum(values) / len(halves) for values in zip(*halves, strict=True)))
