"""The members of a group (Yu et al. 2021, section 3.2), scored alone and then as a set.

Shapes: A anaphors, C candidate entities each, S of them shortlisted.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from typing import Any

import torch
from torch import Tensor, nn

from .. import features
from ..calibration import Calibration
from ..features import MentionFacts
from ..heads import GoldGroups, GroupFinder, Mentions
from ..layers import IMPOSSIBLE, FeatureEmbedding, bucket, feed_forward, rows
from ..packing import packs
from ..ranker.module import ClusterRanker
from .decode import find_groups
from .evidence import FoundGroup
from .loss import split_loss
from .scores import MemberScores, is_member

_MENTIONS_BEFORE = 200
# A speech tag can name a member just after the anaphor.
_WORDS_AFTER = 24
_SHORTLIST = 8


class SplitScorer(GroupFinder):
    def __init__(self, width: int, *, hidden: int, candidates: int, max_members: int) -> None:
        super().__init__()
        self.candidates = candidates
        self.max_members = max_members
        self.dropout = nn.Dropout()
        self.anaphor = nn.Linear(width, 2 * hidden)
        self.entity = nn.Linear(2 * width, 2 * hidden)
        self.features = FeatureEmbedding([*features.PAIR_SIZES, 12, 10, 2], hidden)
        self.pair = feed_forward(2 * hidden, hidden, hidden)
        self.rivals = nn.TransformerEncoderLayer(
            hidden, 4, 2 * hidden, 0.0, "gelu", batch_first=True, norm_first=True
        )
        self.member = nn.Linear(hidden, 1)
        self.affinity = nn.Linear(hidden, hidden // 2)
        self.count = feed_forward(width, hidden, max_members - 1)

    @classmethod
    def inputs(cls, width: int, earlier: Any) -> int:
        if not isinstance(earlier, ClusterRanker):
            raise ValueError(f"SplitScorer cannot read the mentions of {type(earlier).__name__}.")
        return earlier.hidden

    def predict(
        self, ranker: Any, batch: Sequence[Mentions], calibration: Calibration, reduced: bool
    ) -> list[list[FoundGroup]]:
        return [
            groups
            for pack in packs(batch)
            for groups in find_groups(self, ranker, pack, calibration, reduced)
        ]

    def loss(self, ranker: Any, mentions: Mentions, gold: GoldGroups, joint: bool) -> Tensor:
        return split_loss(self, ranker, mentions, gold, joint)

    def forward(
        self,
        vectors: Tensor,
        facts: MentionFacts,
        entities: list[int],
        anaphors: list[int],
        needed: list[frozenset[int]] | None = None,
    ) -> MemberScores:
        """Mentions come in text order, each with its entity. `needed` ones are shortlisted."""
        starts = facts.start.tolist()
        found = [self._candidates(i, entities, starts) for i in anaphors]
        width = max(_SHORTLIST, *map(len, found))
        cells = [[*row.items(), *[(-1, [0])] * (width - len(row))] for row in found]

        def table(values: list) -> Tensor:
            return torch.tensor(values, device=vectors.device)

        ids = table([[entity for entity, _ in row] for row in cells])
        nearest = table([[mentions[0] for _, mentions in row] for row in cells])
        sizes = table([[len(mentions) for _, mentions in row] for row in cells])
        flat = table([i for row in cells for _, mentions in row for i in mentions])
        offsets = sizes.flatten().cumsum(0) - sizes.flatten()
        means = nn.functional.embedding_bag(flat, vectors, offsets).view(*ids.shape, -1)
        own = table(anaphors)[:, None]

        anaphor = self.dropout(rows(vectors, own))
        a_sum, a_product = self.anaphor(anaphor).chunk(2, 2)
        entity = self.dropout(torch.cat([rows(vectors, nearest), means], 2))
        e_sum, e_product = self.entity(entity).chunk(2, 2)
        rank = bucket(torch.arange(width, device=vectors.device), 12)
        pair = features.pair_features(facts[own], facts[nearest])
        described = self.features([*pair, rank, bucket(sizes, 10), nearest > own])
        hidden = self.pair(torch.cat([a_sum + e_sum + described, a_product * e_product], 2))
        padding = ids < 0
        hidden = self.rivals(hidden, src_key_padding_mask=padding & (rank > 0))
        logits = (self.member(hidden)[..., 0] - 2).masked_fill(padding, IMPOSSIBLE)

        priority = logits.detach()
        if needed is not None:
            priority = priority + 1000 * is_member(ids, needed)
        shortlist = priority.topk(_SHORTLIST, 1).indices
        subsets = _subsets(self.max_members).to(vectors.device)
        affinity = self.affinity(hidden.take_along_dim(shortlist[..., None], 1))
        like, unlike = affinity.chunk(2, 2)
        together = (like @ like.mT - unlike @ unlike.mT).triu(1) / like.shape[2]
        counts = subsets.sum(1)
        set_scores = (
            logits.gather(1, shortlist) @ subsets.T
            + torch.einsum("sc,acd,sd->as", subsets, together, subsets) / (counts - 1)
            + self.count(anaphor[:, 0])[:, counts.long() - 2]
        )
        return MemberScores(ids, logits, shortlist, subsets, set_scores)

    def _candidates(
        self, anaphor: int, entities: list[int], starts: list[int]
    ) -> dict[int, list[int]]:
        """The nearest other entities, each with its mentions from the nearest on."""
        found: dict[int, list[int]] = {}
        for i in range(anaphor - 1, max(anaphor - 1 - _MENTIONS_BEFORE, -1), -1):
            if entities[i] in found or len(found) < self.candidates:
                found.setdefault(entities[i], []).append(i)
        for i in range(anaphor + 1, min(anaphor + 1 + _WORDS_AFTER, len(entities))):
            if starts[i] <= starts[anaphor] + _WORDS_AFTER:
                found.setdefault(entities[i], []).append(i)
        found.pop(entities[anaphor], None)
        return found


@cache
def _subsets(max_members: int) -> Tensor:
    columns = range(_SHORTLIST)
    chosen = [c for size in range(2, max_members + 1) for c in combinations(columns, size)]
    return torch.tensor([[float(i in subset) for i in columns] for subset in chosen])
