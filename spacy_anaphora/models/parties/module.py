"""Whether each "we" or "you" stands for particular people, and for which set of them.

Shapes: Q pronouns, K candidates each. The speaker is no candidate: "we" holds them, and "you" not.
"""

import torch
from torch import Tensor, nn

from ...text.counts import MOST_STATED, SEVERAL
from ..heads import Head
from ..layers import IMPOSSIBLE, marginal_loss, subsets
from ..linear import Linear, widened
from .features import CANDIDATES, OWN_FEATURES, PAIR_FEATURES, PartyTables

# There are few labelled pronouns, so little may pass from their vectors.
_VECTOR_WIDTH = 16
_SIZES = range(1, MOST_STATED + 1)


class PartyScorer(Head):
    def __init__(self, width: int, *, hidden: int, mention_width: int) -> None:
        super().__init__()
        self.dropout, self.vector_dropout = nn.Dropout(0.25), nn.Dropout(0.7)
        self.read = Linear(mention_width, _VECTOR_WIDTH)
        self.own = Linear(OWN_FEATURES + _VECTOR_WIDTH, 2 * hidden)
        # For "we" and for "you", in which the same signs mean other things.
        self.pair = Linear(PAIR_FEATURES, 2 * hidden)
        self.among_rivals = Linear(2 * hidden, hidden)
        self.member = Linear(hidden, 1)
        # The log odds of any group, and a score for each size.
        self.group = Linear(2 * hidden, MOST_STATED)

    def forward(self, vectors: Tensor, tables: PartyTables) -> tuple[Tensor, Tensor]:
        """[Q] log odds of a group, and [Q, sets] scores. `vectors` are the pronouns' own."""
        gelu, is_real = nn.functional.gelu, tables.candidates > 0
        read = self.read(self.vector_dropout(vectors))
        own, asking = self.own(torch.cat([tables.own, read], 1)).chunk(2, 1)
        pairs = torch.where(tables.is_we[:, None, None], *self.pair(tables.pairs).chunk(2, 2))
        pairs = self.dropout(gelu(pairs + asking[:, None]))
        rivals = (pairs * is_real[..., None]).amax(1, keepdim=True)
        compared = gelu(self.among_rivals(torch.cat([pairs, rivals.expand_as(pairs)], 2)))
        logits = self.member(pairs + compared)[..., 0].masked_fill(~is_real, IMPOSSIBLE)
        whole = self.group(torch.cat([self.dropout(gelu(own)), rivals[:, 0]], 1))

        sets = subsets(CANDIDATES, _SIZES, vectors.device)
        sizes = sets.sum(1).long() + tables.is_we[:, None]
        counts = tables.counts[:, None]
        fits = torch.where(counts > SEVERAL, sizes == counts, (sizes > 1) & (sizes <= MOST_STATED))
        scores = widened(logits) @ widened(sets).T + whole.gather(
            1, sizes.clamp(2, MOST_STATED) - 1
        )
        scores = scores.masked_fill(~fits, IMPOSSIBLE)
        return whole[:, 0].masked_fill(scores.amax(1) < IMPOSSIBLE / 2, IMPOSSIBLE), scores

    def predict(self, vectors: Tensor, tables: PartyTables) -> tuple[Tensor, Tensor]:
        """[Q] probabilities of a group, and [Q, K] of each candidate's being in it, given one."""
        odds, scores = self(vectors, tables)
        marginals = scores.softmax(1) @ widened(subsets(CANDIDATES, _SIZES, vectors.device))
        return widened(odds).sigmoid().float(), marginals.float()

    def loss(self, vectors: Tensor, tables: PartyTables, members: Tensor, sizes: Tensor) -> Tensor:
        """[Q]. `members` marks candidates. `sizes` counts those out of reach too, and 0 is none."""
        odds, scores = self(vectors, tables)
        sets, is_group = subsets(CANDIDATES, _SIZES, vectors.device), sizes > 0
        listed = members.sum(1, keepdim=True)
        is_whole = listed[:, 0] + tables.is_we == sizes
        right = (members @ sets.T == listed) & (sets.sum(1) == listed) & (scores > IMPOSSIBLE / 2)
        is_known = is_group & is_whole & right.any(1)
        whether = nn.functional.binary_cross_entropy_with_logits(
            odds, is_known.float(), reduction="none"
        )
        return whether * (is_known | ~is_group) + torch.where(
            is_known, marginal_loss(scores, right), 0
        )
