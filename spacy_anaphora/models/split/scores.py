"""The split scorer's output. Shapes: A anaphors, C candidate entities each, S shortlisted."""

from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass
class MemberScores:
    entities: Tensor  # [A, C], -1 for padding
    logits: Tensor  # [A, C]
    shortlist: Tensor  # [A, S], columns of the above
    subsets: Tensor  # [sets, S], 0 or 1
    set_scores: Tensor  # [A, sets], against 0 for no group


def is_member(entities: Tensor, gold: list[frozenset[int]]) -> Tensor:
    marks = [
        [e in members for e in row] for row, members in zip(entities.tolist(), gold, strict=True)
    ]
    return torch.tensor(marks, device=entities.device)
