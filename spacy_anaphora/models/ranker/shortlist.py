"""Each mention's likeliest antecedents, by a score that is cheap enough for every pair."""

from typing import NamedTuple

import torch
from torch import Tensor

from ..features import MentionFacts, coarse_feature
from ..layers import IMPOSSIBLE, rows
from ..linear import widened
from .pairs import Reach

_STRIP = 160
_TIE_BREAK = 1e-12


class Shortlist(NamedTuple):
    # [B, K] each
    best: Tensor
    antecedents: Tensor
    possible: Tensor
    # In training, the scores of all the mentions in reach, and who those are.
    coarse: Tensor | None = None
    others: Tensor | None = None


def shortlist(
    cheap: Tensor, bias: Tensor, facts: MentionFacts, first: int, size: int, reach: Reach | None
) -> Shortlist:
    """For the mentions from `first` on. `bias` has a score for each `coarse_feature`."""
    queries, keys = widened(cheap).chunk(2, 1)
    everyone = torch.arange(len(cheap), device=cheap.device)

    def best_of(products: Tensor, anaphors: Tensor, others: Tensor) -> Shortlist:
        own = facts[anaphors[:, None]]
        coarse = products.float() * keys.shape[1] ** -0.5
        coarse = coarse + rows(bias, coarse_feature(own, facts, others))
        is_earlier = (others < anaphors[:, None]) & (rows(facts.first, others) == own.first)
        coarse = coarse.masked_fill_(~is_earlier, IMPOSSIBLE)
        # Of equal scores the nearer wins, as `topk` alone would choose by the batch's shape.
        ranked = widened(coarse) + _TIE_BREAK * (others - anaphors[:, None])
        chosen = ranked.topk(min(size, coarse.shape[1]), 1).indices
        best = coarse.gather(1, chosen)
        antecedents = others.expand_as(coarse).gather(1, chosen)
        return Shortlist(best, antecedents, is_earlier.gather(1, chosen), coarse, others)

    if reach:
        others = (everyone[first:, None] - reach.width).clamp(min=0) + everyone[: reach.width]
        return best_of((queries[first:] @ keys.T).gather(1, others), everyone[first:], others)
    # A strip of rows needs only the columns from the start of its first text to its own end.
    starts, strips = facts.first.tolist(), []
    for top in range(first, len(cheap), _STRIP):
        right = min(max(top + _STRIP, size), len(cheap))
        own, seen = slice(top, top + _STRIP), slice(max(min(starts[top], right - size), 0), right)
        strips.append(best_of(queries[own] @ keys[seen].T, everyone[own], everyone[seen])[:3])
    return Shortlist(*map(torch.cat, zip(*strips, strict=True)))
