"""The members of a group (Yu et al. 2021, section 3.2), scored alone and then as a set.

Shapes: A anaphors, C candidate entities each, S of them shortlisted, P pairs that are no padding.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from ...text.counts import MOST_STATED
from .. import features
from ..features import MentionFacts
from ..heads import GroupFinder
from ..layers import IMPOSSIBLE, FeatureEmbedding, bucket, feed_forward, rows, subsets
from ..linear import Linear, widened
from .candidates import SHORTLIST, MemberCandidates
from .rivals import Rivals
from .roles import ROLES, roles


@dataclass
class MemberScores:
    entities: Tensor  # [A, C], -1 for padding
    logits: Tensor  # [A, C]
    shortlist: Tensor  # [A, S], columns of the above
    subsets: Tensor  # [sets, S], 0 or 1
    set_scores: Tensor  # [A, sets], against 0 for no group


class MemberScorer(GroupFinder):
    """The scores, which training and inference share."""

    def __init__(self, width: int, *, hidden: int, candidates: int, max_members: int) -> None:
        super().__init__()
        self.candidates = candidates
        self.max_members = max_members
        self.dropout = nn.Dropout()
        self.anaphor = Linear(width, 2 * hidden)
        self.entity = Linear(2 * width, 2 * hidden)
        self.features = FeatureEmbedding([*features.PAIR_SIZES, 12, 10, 2], hidden)
        self.pair = feed_forward(2 * hidden, hidden, hidden)
        self.rivals = Rivals(hidden)
        self.member = Linear(hidden, 1)
        self.affinity = Linear(hidden, hidden // 2)
        self.count = feed_forward(width, hidden, max_members - 1)
        # For each role, what it adds to a candidate's log odds, and then to its hidden layer.
        self.roles = nn.Parameter(torch.zeros(ROLES, 1 + hidden))
        # For each count that an anaphor may state, what it adds to each size of a set.
        self.stated = nn.Parameter(torch.zeros(MOST_STATED + 1, max_members - 1))

    def forward(
        self, vectors: Tensor, facts: MentionFacts, found: MemberCandidates
    ) -> MemberScores:
        """`vectors` and `facts` have a row for each mention."""
        is_real, ids, sizes = found.is_real, found.entities, found.sizes
        # [A, C]: the row of each pair. The rest is [P] until the logits.
        cells = (is_real.flatten().cumsum(0) - 1).view_as(is_real)
        row, rank = found.places // is_real.shape[1], found.places % is_real.shape[1]
        own, nearest = found.anaphors[row], found.mentions[found.offsets]
        means = nn.functional.embedding_bag(found.mentions, vectors, found.offsets)

        anaphor = self.dropout(rows(vectors, found.anaphors))
        a_sum, a_product = rows(self.anaphor(anaphor), row).chunk(2, 1)
        entity = self.dropout(torch.cat([rows(vectors, nearest), means], 1))
        e_sum, e_product = self.entity(entity).chunk(2, 1)
        sides = facts[own], facts[nearest]
        pair = features.pair_features(*sides)
        own_roles = roles(*sides, ids.flatten()[found.places], rows(found.voices, row))
        by_role = nn.functional.embedding_bag(own_roles, self.roles, mode="sum")
        described = self.features([*pair, bucket(rank, 12), bucket(sizes, 10), nearest > own])
        described = described + by_role[:, 1:]
        hidden = self.pair(torch.cat([a_sum + e_sum + described, a_product * e_product], 1))
        hidden = self.rivals(hidden, cells, is_real, found.places)
        logits = rows(self.member(hidden)[:, 0] - 2 + by_role[:, 0], cells)
        logits = logits.masked_fill(ids < 0, IMPOSSIBLE)

        shortlist = (logits.detach() + 1000 * found.is_needed).topk(SHORTLIST, 1).indices
        sets = widened(subsets(SHORTLIST, range(2, self.max_members + 1), vectors.device))
        affinity = widened(self.affinity(rows(hidden, cells.gather(1, shortlist))))
        like, unlike = affinity.chunk(2, 2)
        together = (like @ like.mT - unlike @ unlike.mT).triu(1) / like.shape[2]
        counts, together_in = sets.sum(1), (sets[:, :, None] * sets[:, None]).flatten(1)
        sizes = self.count(anaphor) + rows(self.stated, found.counts)
        set_scores = (
            widened(logits.gather(1, shortlist)) @ sets.T
            + together.flatten(1) @ together_in.T / (counts - 1)
            + sizes.index_select(1, counts.long() - 2)
        )
        return MemberScores(ids, logits, shortlist, sets.float(), set_scores.float())
