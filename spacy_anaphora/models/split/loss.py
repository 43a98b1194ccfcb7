"""The split-antecedent scorer's loss over a batch."""

import torch
from torch import Tensor, nn

from ..layers import IMPOSSIBLE, marginal_loss
from .candidates import MemberCandidates
from .scorer import MemberScores

# Groups are so rare that the other losses would drown theirs.
_WEIGHT = 3.0
_EXTRA_WEIGHT = 0.2


def split_loss(
    scores: MemberScores, candidates: MemberCandidates, sizes: Tensor, is_extra: Tensor
) -> Tensor:
    """Whether each anaphor forms a group and of whom, and the members of a group's mentions."""
    is_member, is_entity, is_group = candidates.is_needed, scores.entities >= 0, sizes > 0
    listed = is_member.gather(1, scores.shortlist).float()
    count = listed.sum(1, keepdim=True)
    # Where a member is out of reach, any set with the rest of them is right.
    has_size = (count != sizes[:, None]) | (scores.subsets.sum(1) == count)
    right_sets = (listed @ scores.subsets.T == count) & has_size & is_group[:, None]
    is_usable = ~is_group | (right_sets.any(1) & (is_entity.sum(1) >= 2))

    no_group = IMPOSSIBLE * is_extra[:, None]
    as_set = marginal_loss(
        torch.cat([no_group, scores.set_scores], 1), torch.cat([~is_group[:, None], right_sets], 1)
    )
    one_by_one = nn.functional.binary_cross_entropy_with_logits(
        scores.logits, is_member.float(), is_entity.float(), reduction="none"
    ).sum(1)
    losses = torch.where(is_usable, as_set, 0) + 0.5 * one_by_one * is_group
    return _WEIGHT * torch.where(is_extra, _EXTRA_WEIGHT * losses, losses).sum()
