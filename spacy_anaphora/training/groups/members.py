"""Train the split scorer further, and the ranker's odds of a new group."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import torch
from torch import Tensor

from ...annotation.stamps import RANKER, SPLIT
from ...encoder.tables import integers
from ...models.classes import NEW_GROUP, group_odds
from ...models.features import MentionFacts
from ...models.groups import first_mentions
from ...models.modules import forget
from ...models.network import Network
from ...models.packing import Pack
from ...models.parties.cast import party_pronouns
from ...models.ranker.described import described
from ...models.split import roles
from ...models.split.candidates import MemberCandidates, member_candidates
from ...models.split.loss import split_loss
from ...models.split.scorer import MemberScorer
from ...text.counts import SEVERAL
from .lessons import Answer, Lesson

_EPOCHS, _BATCH, _LEARNING_RATE, _ROLE_RATE = 5, 48, 1e-3, 5e-3
# The old parameters end this far along the way that training took them, which forgets less.
_KEPT_CHANGE = 0.5
# Below these log odds of the ranker's, a mention that forms no group teaches nothing.
_LEAST_ODDS = -5.0
# The labels have no case against the grammar of a group, so they could not teach how firm it is.
_RULED_OUT, _WRONG_COUNT = -12.0, -4.0
_DROPOUT = 0.2
# How firmly the ranker's row is held where it was.
_FIRMNESS = 20.0


@dataclass
class Batch:
    vectors: Tensor
    facts: MentionFacts
    candidates: MemberCandidates
    sizes: Tensor
    is_extra: Tensor


def train_members(network: Network, lessons: Sequence[Lesson]) -> None:
    scorer = network.head(SPLIT)
    if not isinstance(scorer, MemberScorer):
        raise ValueError(f"Only the default split scorer learns here, not {type(scorer).__name__}.")
    torch.manual_seed(0)
    start_from_grammar(scorer)
    if batches := list(make_batches(network, lessons)):
        fit(scorer, batches)


@torch.no_grad()
def start_from_grammar(scorer: MemberScorer) -> None:
    """No "you" holds its speaker, only a speech tag names a member later, and "both" are two."""
    direct = scorer.roles[:, 0]
    direct[4 * roles.SPEAKS + roles.YOU] = _RULED_OUT
    direct[roles.FIRST_PLACE + 4 * roles.AFTER :] = _RULED_OUT
    stated, sizes = (
        torch.arange(len(scorer.stated))[:, None],
        2 + torch.arange(scorer.max_members - 1),
    )
    scorer.stated.copy_(_WRONG_COUNT * ((stated > SEVERAL) & (stated != sizes)))


def fit(scorer: MemberScorer, batches: Sequence[Batch]) -> None:
    order = [
        b for epoch in range(_EPOCHS) for b in random.Random(epoch).sample(batches, len(batches))
    ]
    new = [scorer.roles, scorer.stated]
    old = [own for own in scorer.parameters() if not any(own is other for other in new)]
    starts = [own.detach().clone() for own in old]
    groups: list[dict[str, Any]] = [{"params": old}, {"params": new, "lr": _ROLE_RATE}]
    optimizer = torch.optim.AdamW(groups, _LEARNING_RATE, weight_decay=0)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(order))
    scorer.train()
    scorer.dropout.p = _DROPOUT
    for batch in order:
        scores = scorer(batch.vectors, batch.facts, batch.candidates)
        (split_loss(scores, batch.candidates, batch.sizes, batch.is_extra) / _BATCH).backward()
        torch.nn.utils.clip_grad_norm_(scorer.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    with torch.no_grad():
        for own, start in zip(old, starts, strict=True):
            own.lerp_(start, 1 - _KEPT_CHANGE)
    scorer.eval()
    forget(scorer)


def make_batches(network: Network, lessons: Sequence[Lesson]) -> Iterator[Batch]:
    chosen: list[tuple[Lesson, dict[int, Answer]]] = []
    for lesson in random.Random(0).sample(lessons, len(lessons)):
        odds = lesson.mentions.kept.tables[2].tolist()
        asked = {i: own for i, own in _asked(lesson).items() if own.size or odds[i] > _LEAST_ODDS}
        chosen += [(lesson, asked)] * bool(asked)
        if sum(len(own) for _, own in chosen) >= _BATCH:
            yield _batch(network, chosen)
            chosen = []
    if chosen:
        yield _batch(network, chosen)


def _asked(lesson: Lesson) -> dict[int, Answer]:
    """Split anaphors and first mentions, but for the pronouns that have a head of their own."""
    mentions = lesson.mentions
    firsts, others = (
        set(first_mentions(mentions.entities)),
        party_pronouns(mentions.text, mentions.spans),
    )
    return {
        i: own
        for i, own in sorted(lesson.answers.items())
        if (own.is_anaphor or i in firsts) and not own.is_unsure and i not in others
    }


@torch.no_grad()
def _batch(network: Network, chosen: Sequence[tuple[Lesson, dict[int, Answer]]]) -> Batch:
    texts = [lesson.mentions for lesson, _ in chosen]
    pack = Pack(texts)
    known = described(network.head(RANKER), pack, False)
    vectors = known.vectors
    answers = [own for _, asked in chosen for own in asked.values()]
    candidates = member_candidates(
        pack,
        list(chain(*(own.entities for own in texts))),
        [
            first + i
            for (_, asked), first in zip(chosen, pack.span_edges, strict=False)
            for i in asked
        ],
        [own.members for own in answers],
        network.head(SPLIT).candidates,
        [lesson.mentions.voices.get(i) for lesson, asked in chosen for i in asked],
    )
    sizes = integers([own.size for own in answers]).to(vectors.device)
    is_extra = (sizes > 0) & (sizes.new_tensor([own.is_anaphor for own in answers]) == 0)
    return Batch(vectors, known.facts(pack), candidates.to(vectors.device), sizes, is_extra)


def train_new_groups(network: Network, lessons: Sequence[Lesson]) -> None:
    """Only the one row that scores a new group moves, and it is held near where it was."""
    ranker, rows, labels = network.head(RANKER), [], []
    for lesson in lessons:
        asked = {i: own for i, own in _asked(lesson).items() if own.is_anaphor or not own.size}
        rows.append(lesson.mentions.kept.tables[0][list(asked)])
        labels += [own.is_anaphor for own in asked.values()]
    if not any(labels):
        return
    first, *_, layer = ranker.classes
    with torch.no_grad():
        hidden = first(vectors := torch.cat(rows), gelu=True)
        odds, targets = group_odds(ranker.classes(vectors)), hidden.new_tensor(labels)
    change = hidden.new_zeros(hidden.shape[1], requires_grad=True)
    optimizer = torch.optim.LBFGS([change], max_iter=50, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        misfit = torch.nn.functional.binary_cross_entropy_with_logits(
            odds + hidden @ change, targets, reduction="sum"
        )
        total = misfit + _FIRMNESS * change @ change
        total.backward()
        return total

    optimizer.step(loss)
    with torch.no_grad():
        layer.weight[NEW_GROUP] += change
    forget(ranker)
