"""The split-antecedent scorer's loss over one document."""

from collections.abc import Mapping, Sequence
from functools import singledispatch

import torch
from torch import Tensor, nn

from .detector import Bounds
from .features import HEARER, PLURAL, SPEAKER_GROUP, mention_facts
from .layers import marginal_loss
from .ranker import ClusterRanker, group_odds
from .split import SplitScorer, is_member
from .split_decode import first_mentions
from .text import Text

_HARDEST_NEGATIVES = 6
_EXTRA_POSITIVES = 2
# Groups are so rare that the other losses would drown theirs.
_WEIGHT = 3.0


@singledispatch
def split_loss(
    scorer: SplitScorer,
    ranker: ClusterRanker,
    text: Text,
    words: Tensor,
    spans: Sequence[Bounds],
    entities: list[int],
    groups: Mapping[int, frozenset[int]],
    masked: frozenset[int],
    joint: bool,
) -> Tensor:
    """`groups` gives the members of each anaphor, by its index among the spans.

    Nothing is known about the entities in `masked`. Unless `joint`, only the scorer learns.
    """
    starts, ends = torch.tensor(spans, device=words.device).T
    with torch.set_grad_enabled(joint):
        vectors, heads, _ = ranker.mentions(words, starts, ends)
    facts = mention_facts(text, starts, ends, heads)
    with torch.no_grad():
        odds = group_odds(ranker.classes(vectors)).tolist()
    forms = facts.form.tolist()
    excluded = masked | {entities[i] for i in groups}
    others = [i for i in first_mentions(entities) if entities[i] not in excluded]
    others.sort(key=lambda i: -odds[i])
    negatives = others[:_HARDEST_NEGATIVES] + [
        i for i in others[_HARDEST_NEGATIVES:] if forms[i] in (PLURAL, SPEAKER_GROUP, HEARER)
    ]
    # The paper's extra positives: later mentions of a group have the same members.
    extras = {
        later: members
        for i, members in groups.items()
        for later in [j for j in range(i + 1, len(spans)) if entities[j] == entities[i]][
            :_EXTRA_POSITIVES
        ]
    }
    anaphors = [*groups, *negatives, *extras]
    if not anaphors:
        return words.new_zeros(())
    gold = [*groups.values(), *[frozenset[int]()] * len(negatives), *extras.values()]
    scores = scorer(vectors, facts, entities, anaphors, gold)

    members = is_member(scores.entities, gold)
    positive = torch.tensor([bool(members) for members in gold], device=words.device)
    decided = torch.arange(len(anaphors), device=words.device) < len(groups) + len(negatives)
    alone = nn.functional.binary_cross_entropy_with_logits(
        scores.logits, members.float(), (scores.entities >= 0).float(), reduction="none"
    ).sum(1)
    # Where a member is out of reach, any set with the rest of them is right.
    listed = members.gather(1, scores.shortlist).float()
    count = listed.sum(1, keepdim=True)
    whole = count == torch.tensor([[len(members)] for members in gold], device=words.device)
    right = (listed @ scores.subsets.T == count) & (~whole | (scores.subsets.sum(1) == count))
    right = torch.cat([~positive[:, None], right & positive[:, None]], 1)
    usable = decided & right.any(1) & (~positive | ((scores.entities >= 0).sum(1) >= 2))
    as_set = marginal_loss(nn.functional.pad(scores.set_scores, (1, 0)), right)
    alone = alone * torch.where(decided, 0.5, 0.2)
    return _WEIGHT * (as_set[usable].sum() + alone[positive].sum())
