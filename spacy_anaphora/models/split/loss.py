"""The split-antecedent scorer's loss over one document."""

from collections.abc import Mapping, Sequence
from functools import singledispatch

import torch
from torch import Tensor, nn

from ...text.words import Bounds, Text
from ..features import HEARER, PLURAL, SPEAKER_GROUP, mention_facts
from ..layers import marginal_loss
from ..ranker.module import ClusterRanker, group_odds
from .decode import first_mentions
from .module import MemberScores, SplitScorer, is_member

_HARDEST_NEGATIVES = 6
_MENTIONS_OF_A_GROUP = 4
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
    anaphors = [*groups, *negatives]
    if not anaphors:
        return words.new_zeros(())
    gold = [*groups.values(), *[frozenset[int]()] * len(negatives)]
    scores = scorer(vectors, facts, entities, anaphors, gold)

    right, usable = _right_sets(scores, gold)
    positive = torch.arange(len(anaphors), device=words.device) < len(groups)
    right = torch.cat([~positive[:, None], right & positive[:, None]], 1)
    as_set = marginal_loss(nn.functional.pad(scores.set_scores, (1, 0)), right)
    alone = _one_by_one(scores, gold)
    return _WEIGHT * (as_set[usable | ~positive].sum() + 0.5 * alone[positive].sum())


def member_loss(
    scorer: SplitScorer,
    ranker: ClusterRanker,
    text: Text,
    words: Tensor,
    spans: Sequence[Bounds],
    entities: list[int],
    members: Mapping[int, frozenset[int]],
    joint: bool,
) -> Tensor:
    """The paper's extra positives: any mention of a group has its `members`, given by entity."""
    anaphors = [
        i
        for group in members
        for i in [i for i, entity in enumerate(entities) if entity == group][:_MENTIONS_OF_A_GROUP]
    ]
    if not anaphors:
        return words.new_zeros(())
    starts, ends = torch.tensor(spans, device=words.device).T
    with torch.set_grad_enabled(joint):
        vectors, heads, _ = ranker.mentions(words, starts, ends)
    gold = [members[entities[i]] for i in anaphors]
    scores = scorer(vectors, mention_facts(text, starts, ends, heads), entities, anaphors, gold)
    right, usable = _right_sets(scores, gold)
    as_set = marginal_loss(scores.set_scores, right)
    return _WEIGHT * (0.2 * as_set[usable].sum() + 0.1 * _one_by_one(scores, gold).sum())


def _right_sets(scores: MemberScores, gold: list[frozenset[int]]) -> tuple[Tensor, Tensor]:
    """[anaphors, sets], and the anaphors that have a right set."""
    listed = is_member(scores.entities, gold).gather(1, scores.shortlist).float()
    count = listed.sum(1, keepdim=True)
    whole = count == torch.tensor([[len(members)] for members in gold], device=count.device)
    # Where a member is out of reach, any set with the rest of them is right.
    right = (listed @ scores.subsets.T == count) & (~whole | (scores.subsets.sum(1) == count))
    return right, right.any(1) & ((scores.entities >= 0).sum(1) >= 2)


def _one_by_one(scores: MemberScores, gold: list[frozenset[int]]) -> Tensor:
    targets, real = is_member(scores.entities, gold).float(), (scores.entities >= 0).float()
    return nn.functional.binary_cross_entropy_with_logits(
        scores.logits, targets, real, reduction="none"
    ).sum(1)
