"""The entities that each anaphor weighs as its members.

Shapes: A anaphors, C candidate entities each, P pairs that are no padding.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import torch
from torch import Tensor

from ...encoder.tables import Tables, integers
from ...text.counts import stated_count
from ..packing import Layout

SHORTLIST = 8
_MENTIONS_BEFORE = 200
# A speech tag can name a member just after the anaphor.
_WORDS_AFTER = 24


@dataclass
class MemberCandidates(Tables):
    anaphors: Tensor  # [A]
    counts: Tensor  # [A], as `stated_count` gives them
    voices: Tensor  # [A, 2]: the entities who say and hear it, or -1
    entities: Tensor  # [A, C], -1 for padding
    # [A, C]: whether a cell holds a pair, and whether that entity must be shortlisted.
    is_real: Tensor
    is_needed: Tensor
    # [P]: each pair's cell in that table, flattened; its entity's number of mentions in view; and
    # the place of the nearest of those among the `mentions` of all pairs.
    places: Tensor
    sizes: Tensor
    offsets: Tensor
    mentions: Tensor


def member_candidates(
    layout: Layout,
    entities: Sequence[int],
    anaphors: Sequence[int],
    needed: Sequence[Collection[int]],
    limit: int,
    voices: Sequence[tuple[int, int] | None] = (),
) -> MemberCandidates:
    """Each span of the `layout` has one of the `entities`, which each text numbers for itself."""
    starts, firsts = layout.bounds[:, 0].tolist(), layout.firsts.tolist()
    found = [_nearest(i, entities, starts, firsts, limit) or {-1: [i]} for i in anaphors]
    counts = np.array(list(map(len, found)))
    is_real = np.arange(max(SHORTLIST, counts.max())) < counts[:, None]
    ids, is_needed = np.full(is_real.shape, -1), np.zeros_like(is_real)
    ids[is_real] = list(chain(*found))
    is_needed[is_real] = [e in own for row, own in zip(found, needed, strict=True) for e in row]
    mentions = [own for row in found for own in row.values()]
    sizes = np.array(list(map(len, mentions)))
    pairs = np.flatnonzero(is_real), sizes, sizes.cumsum() - sizes, list(chain(*mentions))
    marks = map(torch.from_numpy, (is_real, is_needed))
    stated = [stated_count(*layout.place_of(i)) for i in anaphors]
    said = [own or (-1, -1) for own in voices or [None] * len(anaphors)]
    own = map(integers, (anaphors, stated, said, ids))
    return MemberCandidates(*own, *marks, *map(integers, pairs))


def _nearest(
    anaphor: int, entities: Sequence[int], starts: list[int], firsts: list[int], limit: int
) -> dict[int, list[int]]:
    """The nearest other entities of its text, each with its mentions from the nearest on."""
    found: dict[int, list[int]] = {}
    for i in range(anaphor - 1, max(anaphor - _MENTIONS_BEFORE, firsts[anaphor]) - 1, -1):
        if entities[i] in found or len(found) < limit:
            found.setdefault(entities[i], []).append(i)
    for i in range(anaphor + 1, min(anaphor + 1 + _WORDS_AFTER, len(entities))):
        if starts[i] <= starts[anaphor] + _WORDS_AFTER and firsts[i] == firsts[anaphor]:
            found.setdefault(entities[i], []).append(i)
    found.pop(entities[anaphor], None)
    return found
