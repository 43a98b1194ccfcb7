"""What a torch module must do to serve as a stage's head."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn

from ..annotation.stamps import DETECTOR, RANKER
from ..text.words import Bounds, Text
from .calibration import Calibration
from .classes import Target
from .decisions import Decision, Role
from .groups import FoundGroup
from .lesson import GoldGroups, Lesson


@dataclass
class KeptSpans:
    """What one stage has computed of a text's spans, for the next to use."""

    rows: dict[Bounds, int] = field(default_factory=dict)
    tables: tuple[Tensor, ...] = ()


@dataclass(frozen=True)
class Spans:
    """Some spans of a text, in text order, with the text's word vectors."""

    text: Text
    words: Tensor
    spans: Sequence[Bounds]
    kept: KeptSpans = field(default_factory=KeptSpans, kw_only=True)


@dataclass(frozen=True)
class Candidates(Spans):
    """The ranker's input: the detector's log odds for each span, and what it may become."""

    logits: Tensor
    roles: Sequence[Role]


@dataclass(frozen=True)
class Mentions(Spans):
    """The split scorer's input: each span's entity, and its score there."""

    entities: list[int]
    scores: Sequence[float] = ()
    # Indices of the spans to find members for. By default the scorer chooses them.
    anaphors: Sequence[int] | None = None
    # Indices of those that it is not to choose, as another head finds their members.
    settled: Container[int] = field(default=(), kw_only=True)
    # For each mention in a quotation, by its index: the entity who says it, and who hears or -1.
    voices: Mapping[int, tuple[int, int]] = field(default_factory=dict)

    @classmethod
    def of(
        cls, text: Text, words: Tensor, decisions: list[Decision], kept: KeptSpans
    ) -> "Mentions":
        """Those of a ranker's `decisions` that refer."""
        own = [decision for decision in decisions if decision.cluster is not None]
        spans, entities = [d.bounds for d in own], [d.cluster or 0 for d in own]
        return cls(text, words, spans, entities, [d.probability for d in own], kept=kept)


@dataclass(frozen=True)
class Step:
    """What the heads' losses share in a training step."""

    texts: Sequence[Text]
    # [words, width], with the texts end to end
    words: Tensor
    # By stage.
    heads: Any
    # Whether the split scorer's gradient reaches the ranker and the words.
    joint: bool = False
    # Whether the ranker hears the detector faintly, so that it learns to judge spans itself.
    muffled: bool = False

    @cached_property
    def vectors(self) -> Sequence[Tensor]:
        """Each text's own. They carry the gradient, whoever asks for them first."""
        with torch.enable_grad():
            return self.words.split([len(text) for text in self.texts])

    @cached_property
    def scores(self) -> list[Any]:
        """The detector's for each text, without a gradient."""
        with torch.no_grad():
            return list(self.heads[DETECTOR].predict(self.texts, self.vectors, False))

    def total(self, losses: Iterable[Tensor]) -> Tensor:
        return sum(losses, self.words.new_zeros(()))


class Head(nn.Module):
    """It is built as `Head(Head.inputs(width, earlier), **settings, **saved_state)`."""

    # The config's settings on which no tensor depends, so that they may differ from the weights'.
    adjustable: tuple[str, ...] = ()

    @classmethod
    def inputs(cls, width: int, earlier: Any) -> Any:
        """Its first argument, from the encoder's width and the head of the stage before."""
        return width

    @property
    def saved_state(self) -> dict[str, Any]:
        """The arguments, beyond the config's, that build it again."""
        return {}

    def adjust(self, settings: Mapping[str, Any], calibration: Calibration) -> None:
        """Take the `adjustable` settings, and set the thresholds that follow from them."""

    def tabulator(self) -> Callable[[Sequence[Lesson]], Any]:
        """What makes the `tables` of `batch_loss`. It may run in another process."""
        return list

    def batch_loss(self, step: Step, tables: Any) -> Tensor:
        """Unless a head has one of its own, this adds up its `loss` on each document."""
        raise NotImplementedError


class Ranker(Head):
    # The kinds of non-referring expression that it tells apart.
    kinds: list[str]
    # Whether it has been taught the types of entities.
    knows_types = False

    @property
    def saved_state(self) -> dict[str, Any]:
        return {"kinds": list(self.kinds)}

    def add_kinds(self, kinds: Sequence[str]) -> None:
        """Make room for further kinds of non-referring expression."""
        raise NotImplementedError

    def predict(
        self, batch: Sequence[Candidates], calibration: Calibration, threshold: float, reduced: bool
    ) -> list[list[Decision]]:
        """A decision for each span. A link needs a probability of `threshold`."""
        raise NotImplementedError

    def loss(self, text: Text, words: Tensor, targets: list[Target], logits: Tensor) -> Tensor:
        """`logits` are the detector's, for the spans of the `targets`."""
        raise NotImplementedError

    def batch_loss(self, step: Step, tables: Any) -> Tensor:
        losses = []
        for lesson, words, scores in zip(tables, step.vectors, step.scores, strict=True):
            self.add_kinds(list(lesson.gold.non_referring.values()))
            if lesson.candidates:
                with torch.no_grad():
                    logits = step.heads[DETECTOR].logits_of(scores, lesson.candidates)
                losses.append(self.loss(lesson.text, words, lesson.targets(self.kinds), logits))
        return step.total(losses)


class GroupFinder(Head):
    def predict(
        self, ranker: Any, batch: Sequence[Mentions], calibration: Calibration, reduced: bool
    ) -> list[list[FoundGroup]]:
        """The best set of members for each anaphor, however unlikely."""
        raise NotImplementedError

    def loss(self, ranker: Any, mentions: Mentions, gold: GoldGroups, joint: bool) -> Tensor:
        """Unless `joint`, no gradient reaches the ranker or the words."""
        raise NotImplementedError

    def batch_loss(self, step: Step, tables: Any) -> Tensor:
        losses = []
        for lesson, words in zip(tables, step.vectors, strict=True):
            if grouping := lesson.grouping():
                spans, entities, gold = grouping
                mentions = Mentions(lesson.text, words, spans, entities)
                losses.append(self.loss(step.heads[RANKER], mentions, gold, step.joint))
        return step.total(losses)

    def group_odds(self, ranker: Any, batch: Sequence[Spans]) -> list[float] | None:
        """For each span of the batch, if its `tabulator` chooses hard negatives by them."""
        return None
