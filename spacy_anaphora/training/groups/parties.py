"""Train the head that finds whom a "we" or "you" stands for."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from ...annotation.stamps import PARTY_HEAD, RANKER
from ...models.network import Network
from ...models.parties.cast import party_pronouns
from ...models.parties.features import PartyTables
from ...models.parties.stage import described_pronouns
from .lessons import Answer, Lesson

BLOCK = {"@architectures": "spacy_anaphora.PartyScorer.v1", "hidden": 64}
_EPOCHS, _BATCH, _LEARNING_RATE, _DECAY = 6, 64, 3e-3, 0.3
# Most labelled groups in meetings are the "we" of one design team of four.
_WHOLE_TEAM, _TEAM_SIZE = 0.3, 4
# Members that cannot be told, or are too many, are better not given.
_UNSURE = 0.3


@dataclass
class Questions:
    """One row a labelled pronoun."""

    vectors: Tensor
    tables: PartyTables
    members: Tensor
    sizes: Tensor
    weights: Tensor


def add_party_head(network: Network, lessons: Sequence[Lesson]) -> None:
    """If some of the lessons have groups in labelled turns."""
    asked = questions(network, lessons)
    if asked and asked.sizes.any():
        torch.manual_seed(0)
        network.add_head(PARTY_HEAD, BLOCK | {"mention_width": network.head(RANKER).hidden}, {})
        fit(network.head(PARTY_HEAD), asked)


def fit(head: torch.nn.Module, asked: Questions) -> None:
    orders = (torch.randperm(len(asked.sizes), device=asked.sizes.device) for _ in range(_EPOCHS))
    batches = [batch for order in orders for batch in order.split(_BATCH)]
    optimizer = torch.optim.AdamW(head.parameters(), _LEARNING_RATE, weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(batches))
    head.train()
    for batch in batches:
        tables = PartyTables(*(column[batch] for column in vars(asked.tables).values()))
        inputs = asked.vectors[batch], tables, asked.members[batch], asked.sizes[batch]
        (head.loss(*inputs) @ asked.weights[batch] / _BATCH).backward()  # type: ignore[operator]
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    head.eval()


def questions(network: Network, lessons: Sequence[Lesson]) -> Questions | None:
    rows = [row for lesson in lessons for row in _rows(network, lesson)]
    if not rows:
        return None
    vectors, members, sizes, weights, *tables = map(torch.cat, zip(*rows, strict=True))
    return Questions(vectors, PartyTables(*tables), members, sizes, weights)


def _rows(network: Network, lesson: Lesson) -> Iterator[list[Tensor]]:
    pronouns = party_pronouns(lesson.mentions.text, lesson.mentions.spans)
    answers = [lesson.answers.get(i) for i in pronouns]
    uses = Counter(own.entity for own in answers if own and own.entity)
    for vectors, tables, people in described_pronouns(
        network, [lesson.mentions], [pronouns], False
    ):
        known = [own or Answer() for own in answers]
        members = [
            [people[candidate] in own.people for candidate in candidates]
            for own, candidates in zip(known, tables.candidates.tolist(), strict=True)
        ]
        sizes = [0 if own.is_unsure else own.size for own in known]
        # The pronouns of one entity are nearly one example.
        weights = [_weight(own, lesson) / max(uses[own.entity], 1) ** 0.25 for own in known]
        labels = (
            vectors.new_tensor(members),
            tables.rows.new_tensor(sizes),
            vectors.new_tensor(weights),
        )
        is_known = tables.is_we.new_tensor([own is not None for own in answers])
        yield [column[is_known] for column in (vectors, *labels, *vars(tables).values())]


def _weight(answer: Answer, lesson: Lesson) -> float:
    if answer.is_unsure:
        return _UNSURE
    return _WHOLE_TEAM if lesson.genre == "meetings" and answer.size == _TEAM_SIZE else 1.0
