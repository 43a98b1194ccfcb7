"""Training of one network by several pipes, with one encoder pass for all of them.

spaCy updates pipes in turn. Each reads the same word vectors and adds its gradient to them. The
encoder's backward pass and the optimizer's step wait until the round of updates is over.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from ..text.words import Text
from .network import Network


class Trainer:
    def __init__(self, network: Network) -> None:
        self.network = network
        self.optimizer = torch.optim.AdamW([{"params": []}], fused=True)
        self.learns_encoder = False
        self._texts: list[Text] = []
        self._outputs: list[Tensor] = []
        self._vectors: list[Tensor] = []
        self._updated: set[str] = set()
        self._awaited: set[str] = set()
        self._learning: set[str] = set()
        self._step: dict[str, Any] | None = None

    @property
    def batch(self) -> tuple[list[Text], list[Tensor]]:
        """This round's texts and their vectors, to which a further loss may add its gradient."""
        return self._texts, self._vectors

    def word_vectors(self, texts: list[Text], stage: str, stages: Sequence[str]) -> list[Tensor]:
        """The vectors for `stage`, one of the `stages` whose pipes use this network, in order.

        The encoder learns only if all of them are updated: a frozen pipe must not change.
        """
        if stage in self._updated or texts != self._texts:
            self.settle()
            self.learns_encoder = stage == stages[0]
            self._texts, self._awaited = texts, set(stages)
            self._outputs = self.network.encoder.encode_for_training(
                texts, learn=self.learns_encoder
            )
            self._vectors = [
                output.detach().requires_grad_(output.requires_grad) for output in self._outputs
            ]
        self._updated.add(stage)
        return self._vectors

    @contextmanager
    def learning(self, stage: str, dropout: float) -> Iterator[None]:
        head = self.network.head(stage)
        self._learning.add(stage)
        for module in head.train().modules():
            if isinstance(module, nn.Dropout):
                module.p = dropout
        try:
            yield
        finally:
            head.eval()

    def plan_step(self, sgd: Any) -> None:
        """Take the settings of Thinc's optimizer, which cannot clip by the global norm itself."""
        self._step = {
            "lr": sgd.learn_rate,
            "betas": (sgd.b1, sgd.b2),
            "eps": sgd.eps,
            "weight_decay": sgd.L2,
            "clip": sgd.grad_clip,
        }

    def settle(self) -> None:
        """End the round. Call before the weights are read."""
        if self._updated >= self._awaited:
            pairs = zip(self._outputs, self._vectors, strict=True)
            if used := [(output, leaf.grad) for output, leaf in pairs if leaf.grad is not None]:
                torch.autograd.backward([output for output, _ in used], [g for _, g in used])
                self.network.encoder.forget_adapted_outputs()
        self._texts, self._outputs, self._vectors, self._updated = [], [], [], set()
        if self._step is not None:
            step, self._step = self._step, None
            # A later head's loss can reach a head whose pipe is frozen.
            for stage in set(self.network.heads) - self._learning:
                self.network.head(stage).zero_grad()
            self._learning.clear()
            # Heads can be added or grown at any time.
            parameters = list(self.network.trained_tensors().values())
            if clip := step.pop("clip"):
                nn.utils.clip_grad_norm_(parameters, clip)
            self.optimizer.param_groups[0].update(step, params=parameters)
            self.optimizer.step()
            self.optimizer.zero_grad()
