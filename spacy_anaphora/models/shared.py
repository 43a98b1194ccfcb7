"""A network as the pipes share it: loaded on first use, and run once over each text."""

import os
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from ..encoder.adapted import WordEncoder
from ..text.words import Text
from .linear import Linear
from .network import STAGES, Network
from .storage import load_network
from .trainer import Trainer

_MAX_KEPT_WORDS = 50_000
_MAX_KEPT_TEXTS = 1024
_LOCK = threading.RLock()


@dataclass
class Encoded:
    """What a pipe has worked out about a text that a later pipe needs too."""

    vectors: Tensor
    precision: str
    detector_scores: Any = None


def _after_fork() -> None:
    global _LOCK
    _LOCK = threading.RLock()
    # OpenMP's threads do not survive a fork, and a child that waits for them hangs.
    torch.set_num_threads(1)


class SharedNetwork:
    def __init__(self, find_folder: Callable[[], Path | None], encoder: str | None) -> None:
        # Asked late: a saved pipeline's config may name a folder that is long gone.
        self.find_folder = find_folder
        self.encoder = encoder
        self.loaded: Network | None = None
        self.trainer: Trainer | None = None
        # The precision of each stage that has a pipe of its own.
        self.precisions: dict[str, str] = {}
        self._kept: OrderedDict[Text, Encoded] = OrderedDict()
        self._process = os.getpid()

    def __getstate__(self) -> dict[str, Any]:
        self.settle()
        return {**vars(self), "trainer": None, "_kept": OrderedDict(), "_process": None}

    @property
    def stages(self) -> list[str]:
        """Those that have a pipe of their own, in order."""
        return [stage for stage in STAGES if stage in self.precisions]

    def attach(self, stage: str, precision: str = "auto") -> None:
        self.precisions[stage] = precision

    @property
    def network(self) -> Network:
        if self._process != os.getpid():
            if self._process is not None:
                _after_fork()
            self._process = os.getpid()
        if self.loaded is None:
            folder = self.find_folder()
            if folder is None:
                raise ValueError(
                    "This pipe has weights = null and is not trained. Call nlp.initialize() and "
                    "train it, or use the default weights."
                )
            with _LOCK:
                self.loaded = self.loaded or load_network(folder, self.encoder)
        return self.loaded

    def begin_training(self) -> Trainer:
        """Call before each change to the weights: it drops all that was made from them."""
        self._kept.clear()
        for module in self.network.modules():
            if isinstance(module, WordEncoder | Linear):
                module.forget_reduced()
        if self.trainer is None:
            self.trainer = Trainer(self.network)
        return self.trainer

    def settle(self) -> None:
        if self.trainer is not None:
            self.trainer.settle()

    def encode(self, texts: Sequence[Text], stage: str, precision: str) -> list[Encoded]:
        """Keeps the results while a later pipe than that of `stage` will ask for them."""
        encoder = self.network.encoder
        self.settle()
        with _LOCK:
            kept = {text: self._kept.pop(text) for text in texts if text in self._kept}
        found = {text: own for text, own in kept.items() if own.precision == precision}
        if new := [text for text in dict.fromkeys(texts) if text not in found]:
            for text, vectors in zip(new, _run(encoder, new, precision), strict=True):
                found[text] = Encoded(vectors, precision)
        if stage != self.stages[-1]:
            with _LOCK:
                words = sum(map(len, [*self._kept, *found]))
                while self._kept and (
                    words > _MAX_KEPT_WORDS or len(self._kept) + len(found) > _MAX_KEPT_TEXTS
                ):
                    words -= len(self._kept.popitem(last=False)[0])
                self._kept.update(found)
        return [found[text] for text in texts]

    def is_reduced(self, precision: str) -> bool:
        encoder = self.network.encoder
        return isinstance(encoder, WordEncoder) and encoder.precision_for(precision) != "fp32"

    def release(self, text: Text, stage: str) -> None:
        """The last pipe may have had no need of what was kept for it."""
        if stage == self.stages[-1] and self._kept:
            with _LOCK:
                self._kept.pop(text, None)


@torch.no_grad()
def _run(encoder: Any, texts: list[Text], precision: str) -> list[Tensor]:
    if not isinstance(encoder, WordEncoder):
        return [encoder(text) for text in texts]
    with _LOCK:
        encoder.prepare(precision)
    return encoder.encode(texts, precision)
