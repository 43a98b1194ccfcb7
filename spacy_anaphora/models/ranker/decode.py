"""Incremental cluster ranking at inference, in linear time."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby, pairwise

import numpy as np
import torch

from ...encoder.tables import integers
from ..calibration import Calibration
from ..classes import ENTITY_TYPES, group_odds
from ..decisions import Decision, Role
from ..features import NAME
from ..heads import Candidates
from ..layers import rows
from ..linear import widened
from ..packing import Pack, packs
from .block import decide_block
from .choice import allowed, choose, record_choices
from .memory import Memory
from .rival_anaphors import losing_rivals
from .scorer import HOPELESS, ClusterScorer

_BLOCK = 96
_OPENING_BLOCKS = 6
_RECENT_MENTIONS = 480
_PACK_SPANS = 1536


@torch.inference_mode()
def rank_clusters(
    ranker: ClusterScorer,
    texts: Sequence[Candidates],
    calibration: Calibration,
    threshold: float,
    reduced: bool,
    block: int = _BLOCK,
) -> list[list[Decision]]:
    """The decisions for one long text, or for several that each fit in the opening."""
    pack = Pack(texts)
    logits = torch.cat([own.logits for own in texts])
    vectors, heads = ranker.mentions.predict(pack, reduced)
    facts, classes = pack.facts(heads), ranker.class_scores(vectors, logits)
    head_words, forms, odds = heads.tolist(), facts.form.tolist(), group_odds(classes).tolist()
    pack.keep(vectors, heads - pack.starts, group_odds(classes), facts.portable())
    types = ranker.types(vectors).argmax(1).tolist()
    decisions: list[Decision] = []
    roles: list[Role] = []
    for own, offset, (first, last) in zip(
        texts, pack.word_edges, pairwise(pack.span_edges), strict=False
    ):
        decisions += [
            Decision(bounds, head_words[i] - offset, forms[i] == NAME, ENTITY_TYPES[types[i]])
            for i, bounds in enumerate(own.spans, first)
        ]
        roles += own.roles
        for i in losing_rivals(own.text, own.spans, own.logits.tolist(), odds[first:last]):
            if roles[first + i] == Role.FREE:
                roles[first + i] = Role.NOT_REFERRING
    if ranker.number.any():
        plurals = (widened(vectors) @ widened(ranker.number) > 0).tolist()
        for decision, is_plural in zip(decisions, plurals, strict=True):
            decision.is_plural = is_plural
    classes = allowed(classes, roles, calibration)
    floors = widened(classes).logsumexp(1, True).float() - HOPELESS

    memory, parts = Memory(), ranker.project(vectors, logits, reduced)
    pick = partial(choose, calibration=calibration, threshold=threshold)
    opening = _opening(block) if len(texts) == 1 else len(decisions)
    for first, last in pairwise([0, *range(opening, len(decisions), block), len(decisions)]):
        oldest = max(first - _RECENT_MENTIONS, 0)
        earlier = [*memory.recall(decisions, oldest), *range(oldest, first)]
        in_view = np.array([*earlier, *range(first, last)])
        index = integers(in_view)
        pairs = ranker.score_pairs(
            [rows(part, index) if first else part[:last] for part in parts],
            facts[index],
            len(earlier),
            floors[first:last] if reduced else None,
        )
        known = [decisions[i].cluster for i in earlier]
        choices, antecedents, clusters = decide_block(
            ranker, pairs, classes[first:last].numpy(), pick, _as_places(known)
        )
        # Each text counts its own mentions.
        offsets = pack.firsts[first:last]
        own_block = decisions[first:last]
        record_choices(own_block, choices, in_view[antecedents] - offsets[:, None], ranker.kinds)
        ids = known + (np.arange(first, last) - offsets).tolist()
        for decision, place in zip(own_block, clusters.tolist(), strict=True):
            decision.cluster = None if place < 0 else ids[place]
    return [decisions[first:last] for first, last in pairwise(pack.span_edges)]


def ranking_packs(batch: Sequence[Candidates]) -> Iterator[list[Candidates]]:
    """Runs of the batch for `rank_clusters`."""
    for is_long, run in groupby(batch, lambda text: len(text.spans) > _opening(_BLOCK)):
        yield from packs(list(run), 0 if is_long else _PACK_SPANS)


def _opening(block: int) -> int:
    """How many mentions see their text from its start, and so can be decided as one block."""
    return block * min(_RECENT_MENTIONS // block + 1, _OPENING_BLOCKS)


def _as_places(clusters: list[int | None]) -> np.ndarray:
    """As `decide_block` counts them."""
    places: dict[int, int] = {}
    ids = [~i if own is None else places.setdefault(own, i) for i, own in enumerate(clusters)]
    return np.array(ids, np.int64)
