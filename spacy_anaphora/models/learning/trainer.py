"""A training step of one network: the gradients of a batch, and the optimizer's step.

For lessons that hold their proposals, nothing here waits for the device.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import torch
from thinc.api import Optimizer
from torch import Tensor, nn

from ...annotation.stamps import DETECTOR, RANKER, SPLIT
from ...encoder.adapters import is_adapter
from ...encoder.cache import FrozenCache
from ...encoder.pretrained import checksum_of
from ..heads import Head, Step
from ..lesson import Lesson
from ..modules import forget, trained_tensors
from ..network import Network
from .batch import BatchTables, Tabulator
from .imitation import Imitator, TaughtWords
from .lesson_lines import from_line, to_line
from .muon import muon_step
from .optimizer import AdamWithMuon
from .proposals import propose

IMITATION = "imitation"


@dataclass(frozen=True)
class Objective:
    dropout: float = 0.0
    # Of the detector's loss, beside 1 for each of the others.
    detector_weight: float = 1.0
    muffled: bool = False
    # The size of the pull towards the teachers' vectors, as a share of the losses' own gradient.
    pull: float = 0.0


class Trainer:
    def __init__(self, network: Network) -> None:
        self.network = network
        network.place_heads(training=True)
        # Thinc's optimizer cannot clip by the global norm, so it only lends its settings.
        self.optimizer = torch.optim.AdamW([{"params": []}, {"params": []}], fused=True)
        self.imitator: Imitator | None = None
        self._cache = FrozenCache()
        self._stepped: set[str] = set()

    def learn(
        self,
        batch: BatchTables,
        tabulator: Tabulator,
        objective: Objective,
        words: Tensor | None = None,
    ) -> dict[str, Tensor]:
        """Add a batch's gradients, and return its losses. `words` stand in for the encoder's."""
        network, learns = self.network, tabulator.with_encoder
        network.place_heads(training=True)
        if self._stepped:
            # What is left belongs to frozen pipes.
            network.modules.zero_grad()
            self._stepped.clear()
        batch = batch.to(network.device)
        if words is None:
            words = network.encoder.encode_for_training(batch.encoder, learn=learns)
        leaf = words.detach().requires_grad_(
            words.requires_grad and (learns or not network.encoder)
        )
        step = Step(batch.texts, leaf, network.modules.heads, learns, objective.muffled)
        if batch.unproposed:
            lessons = self._proposed(step, batch.unproposed, tabulator.stages)
            batch = replace(batch, encoder=None, heads=tabulator.for_heads(lessons)).to(
                network.device
            )
        losses = {}
        for stage, tables in batch.heads.items():
            if tables is not None:
                with _learning(network.head(stage), objective.dropout) as head:
                    losses[stage] = head.batch_loss(step, tables)
        weights = {DETECTOR: objective.detector_weight}
        total = step.total(weights.get(stage, 1) * loss for stage, loss in losses.items())
        if total.requires_grad:
            total.backward()
        if leaf.grad is not None:
            if self.imitator and batch.taught and objective.pull:
                losses[IMITATION] = _pull(self.imitator, leaf, batch.taught, objective.pull)
            words.backward(leaf.grad)
        return {name: loss.detach() for name, loss in losses.items()}

    def _proposed(self, step: Step, lessons: list[Lesson], stages: Sequence[str]) -> list[Lesson]:
        """What a frozen detector and ranker propose is kept for the later passes."""
        network, calibration = self.network, self.network.calibration
        if list(stages) != [SPLIT] or step.words.requires_grad:
            return propose(step, lessons, stages, calibration)
        frozen = DETECTOR, RANKER
        weights = checksum_of(own for stage in frozen for own in network.head(stage).parameters())
        source = weights, [network.blocks[stage] for stage in frozen], calibration

        def proposed(lesson: Lesson, words: Tensor) -> Lesson:
            def line() -> Tensor:
                alone = replace(step, texts=[lesson.text], words=words)
                (own,) = propose(alone, [lesson], stages, calibration)
                return torch.frombuffer(bytearray(to_line(own)), dtype=torch.uint8)

            key = repr((source, checksum_of([words]), to_line(lesson)))
            return from_line(self._cache.fetch(key, line).numpy().tobytes())

        return list(map(proposed, lessons, step.vectors))

    def step(self, stages: Collection[str], in_use: Collection[str], sgd: Optimizer) -> Tensor:
        """Step these heads, and return the norm of the gradient that was clipped.

        The encoder follows once all the stages `in_use` have stepped.
        """
        network, norm = self.network, torch.zeros(())
        network.place_heads(training=True)
        if not self._stepped:
            limit = sgd.grad_clip or float("inf")
            norm = nn.utils.clip_grad_norm_(network.modules.parameters(), limit)
        parts = [network.head(stage) for stage in stages]
        self._stepped.update(stages)
        if self._stepped.issuperset(in_use):
            if network.tok2vec is None:
                parts += filter(None, (network.encoder, self.imitator))
            else:
                network.tok2vec.finish_update(sgd)
        tensors = [item for part in parts for item in trained_tensors(part).items()]
        if isinstance(sgd, AdamWithMuon):
            adapters = (tensor for name, tensor in tensors if is_adapter(name))
            muon_step(adapters, self.optimizer.state, sgd.learn_rate * sgd.adapter_rate)
        # Heads can be added or grown at any time.
        for group, are_matrices in zip(self.optimizer.param_groups, (True, False), strict=True):
            group.update(
                params=[tensor for _, tensor in tensors if (tensor.dim() > 1) == are_matrices],
                lr=sgd.learn_rate,
                betas=(sgd.b1, sgd.b2),
                eps=sgd.eps,
                weight_decay=sgd.L2 * are_matrices,
            )
        self.optimizer.step()
        self.optimizer.zero_grad()
        for part in parts:
            forget(part)
        return norm


def _pull(imitator: Imitator, words: Tensor, taught: TaughtWords, share: float) -> Tensor:
    """Add to the gradient of the `words`, and return the error summed over them."""
    again = words.detach().requires_grad_()
    error: Tensor = imitator(again, taught)
    error.backward()
    assert words.grad is not None and again.grad is not None
    words.grad += again.grad * (share * words.grad.norm() / (again.grad.norm() + 1e-12))
    return error * len(words)


@contextmanager
def _learning(head: Head, dropout: float) -> Iterator[Head]:
    for module in head.train().modules():
        if isinstance(module, nn.Dropout):
            module.p = dropout
    try:
        yield head
    finally:
        head.eval()
