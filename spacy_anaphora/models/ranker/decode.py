"""Incremental cluster ranking at inference, in linear time.

Mentions are decided a block at a time. A block is scored against its own latest decisions until
they stop changing. As each mention depends only on earlier ones, that is the result of deciding
them one by one, in a few batched passes.
"""

from collections.abc import Callable, Sequence
from functools import partial, singledispatch
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from ...text.words import Bounds, Text
from ..calibration import Calibration
from ..features import NAME, mention_facts
from ..layers import IMPOSSIBLE
from ..linear import is_reduced
from .choice import Decision, Role, allowed, choose, follow_links, record_choice
from .memory import Memory
from .module import (
    ENTITY_TYPES,
    ClusterRanker,
    Pairs,
    group_odds,
)
from .rival_anaphors import losing_rivals

__all__ = ["Decision", "Role", "rank_clusters"]

_BLOCK = 96
_OPENING_BLOCKS = 6
# In reduced precision, a link this far below the mention's own classes is scored no further.
_HOPELESS = 6.0
_RECENT_MENTIONS = 480


@singledispatch
@torch.inference_mode()
def rank_clusters(
    ranker: ClusterRanker,
    text: Text,
    words: Tensor,
    spans: Sequence[Bounds],
    detector_logits: Tensor,
    roles: Sequence[Role],
    calibration: Calibration,
    threshold: float,
    block: int = _BLOCK,
) -> list[Decision]:
    """One decision for each of the spans, which come in text order."""
    starts, ends = torch.tensor(spans, device=words.device).T
    vectors, heads = ranker.mentions.remember(words, starts, ends)
    facts = mention_facts(text, starts, ends, heads)
    classes = ranker.class_scores(vectors, detector_logits)
    roles = list(roles)
    for i in losing_rivals(text, spans, detector_logits.tolist(), group_odds(classes).tolist()):
        if roles[i] == Role.FREE:
            roles[i] = Role.NOT_REFERRING
    classes = allowed(classes, roles, calibration)
    types = ranker.types(vectors).argmax(1).tolist()
    decisions = [
        Decision(bounds, head, form == NAME, ENTITY_TYPES[entity_type])
        for bounds, head, form, entity_type in zip(
            spans, heads.tolist(), facts.form.tolist(), types, strict=True
        )
    ]
    memory, score_view = Memory(), ranker.pair_scorer(vectors, facts)
    # The opening blocks all see the text from its start, so they can be decided as one.
    opening = block * min(_RECENT_MENTIONS // block + 1, _OPENING_BLOCKS)
    for first, last in pairwise([0, *range(opening, len(spans), block), len(spans)]):
        oldest = max(first - _RECENT_MENTIONS, 0)
        in_view = [*memory.recall(decisions, oldest), *range(oldest, last)]
        index = torch.from_numpy(np.array(in_view)).to(words.device)
        floor = classes[first:last].logsumexp(1, True) - _HOPELESS if is_reduced() else None
        pairs = score_view(index, len(in_view) - (last - first), floor)
        pick = partial(choose, calibration=calibration, threshold=threshold)
        _decide_block(ranker, pairs, classes[first:last], pick, decisions, in_view)
    return decisions


def _decide_block(
    ranker: ClusterRanker,
    pairs: Pairs,
    classes: Tensor,
    pick: Callable[[Tensor, Tensor, Tensor], list[tuple[int, float]]],
    decisions: list[Decision],
    in_view: list[int],
) -> None:
    """The block is the end of `in_view`."""
    block, device = in_view[-len(classes) :], classes.device
    antecedents = np.array(in_view)[pairs.antecedents.cpu().numpy()].tolist()
    clusters = _cluster_ids(decisions, in_view, device)

    def record(rows: Tensor, choices: list[tuple[int, float]]) -> Tensor:
        for row, (choice, probability) in zip(rows.tolist(), choices, strict=True):
            record_choice(
                decisions[block[row]], choice, probability, antecedents[row], ranker.kinds
            )
        follow_links(decisions, block)
        return torch.cat([clusters[: -len(block)], _cluster_ids(decisions, block, device)])

    # The first pass only guesses, from the pair scores.
    guesses = pairs.scores.masked_fill(~pairs.possible, IMPOSSIBLE)
    rows, unsettled = torch.arange(len(block), device=device), pairs
    clusters = record(rows, pick(classes, guesses, clusters[pairs.antecedents]))
    while len(rows):
        targets = clusters[unsettled.antecedents]
        links = ranker.score_clusters(unsettled, clusters).masked_fill(targets < 0, IMPOSSIBLE)
        before, clusters = clusters, record(rows, pick(classes[rows], links, targets))
        rows = _unsettled(pairs, before, clusters)
        unsettled = pairs.of_rows(rows) if len(rows) else pairs


def _unsettled(pairs: Pairs, before: Tensor, after: Tensor) -> Tensor:
    """The rows with a candidate whose cluster has gained or lost an earlier mention."""
    changed = (before != after).nonzero()[:, 0]
    if not len(changed):
        return changed
    touched = (after[:, None] == before[changed]) | (after[:, None] == after[changed])
    # For each mention, the first change to its cluster.
    since = torch.where(touched, changed, len(after)).amin(1)
    earliest = since[pairs.antecedents].masked_fill(~pairs.contending, len(after))
    return (earliest.amin(1) < pairs.anaphors).nonzero()[:, 0]


def _cluster_ids(decisions: list[Decision], indices: Sequence[int], device: torch.device) -> Tensor:
    """A span in no cluster has a negative id of its own."""
    ids = [-1 - i if (cluster := decisions[i].cluster) is None else cluster for i in indices]
    return torch.from_numpy(np.array(ids)).to(device)
