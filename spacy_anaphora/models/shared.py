"""A network as the pipes share it: loaded on first use, and run once over each text."""

import os
import threading
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from .network import STAGES, Network
from .storage import load_network
from .text import Text
from .trainer import Trainer

_MAX_KEPT_WORDS = 50_000
_LOCK = threading.RLock()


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
        self._stages: set[str] = set()
        self._kept: OrderedDict[Text, Tensor] = OrderedDict()
        self._process = os.getpid()

    def __getstate__(self) -> dict[str, Any]:
        self.settle()
        return {**vars(self), "trainer": None, "_kept": OrderedDict(), "_process": None}

    @property
    def stages(self) -> list[str]:
        """Those that have a pipe of their own, in order."""
        return [stage for stage in STAGES if stage in self._stages]

    def attach(self, stage: str) -> None:
        self._stages.add(stage)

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
        self._kept.clear()
        if self.trainer is None:
            self.trainer = Trainer(self.network)
        return self.trainer

    def settle(self) -> None:
        if self.trainer is not None:
            self.trainer.settle()

    def word_vectors(self, text: Text, stage: str) -> Tensor:
        """Keeps the vectors while a later pipe than that of `stage` will ask for them."""
        network = self.network
        self.settle()
        with _LOCK:
            vectors = self._kept.pop(text, None)
        if vectors is None:
            with torch.no_grad():
                vectors = network.encoder(text)
        if stage != self.stages[-1]:
            with _LOCK:
                while self._kept and sum(map(len, self._kept)) + len(text) > _MAX_KEPT_WORDS:
                    self._kept.popitem(last=False)
                self._kept[text] = vectors
                if len(self._kept) > 1024:
                    self._kept.popitem(last=False)
        return vectors

    def release(self, text: Text, stage: str) -> None:
        """The last pipe may have had no need of what was kept for it."""
        if stage == self.stages[-1] and self._kept:
            with _LOCK:
                self._kept.pop(text, None)
