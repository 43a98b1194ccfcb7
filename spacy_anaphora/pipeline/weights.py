"""The weights that the pipes of a pipeline share, which load on first use."""

import multiprocessing
import os
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from thinc.api import Model
from thinc.util import get_torch_default_device

from ..models.network import Network
from ..models.storage import load_network

if TYPE_CHECKING:
    from .updating import Updater


class Weights:
    """`setting` and `encoder` are a pipe's `weights` and `encoder`."""

    def __init__(self, setting: str | None, encoder: str | None) -> None:
        self.setting, self.encoder = setting, encoder
        # Thinc's choice holds only in the thread that made it. MPS lacks operations that we need.
        chosen = get_torch_default_device()
        self.device = chosen if chosen.type == "cuda" else torch.device("cpu")
        self.network: Network | None = None
        # Of the saved pipe that they were read from.
        self.digest: str | None = None
        self._trainer: Updater | None = None
        self._lock = threading.Lock()
        self._process, self._was_sent = os.getpid(), False

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_trainer": None, "_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.Lock(), _was_sent=True)

    @property
    def is_trained(self) -> bool:
        """Whether training may have changed them since they loaded."""
        return self._trainer is not None

    @property
    def trainer(self) -> "Updater":
        # Inference need not wait for the code that learns.
        from .updating import Updater

        assert self.network is not None
        self._trainer = self._trainer or Updater(self.network)
        return self._trainer

    def limit_threads(self) -> None:
        """Workers of `n_process` share the cores, and OpenMP's threads do not survive a fork."""
        if self._process != os.getpid():
            self._process = os.getpid()
            if not self._was_sent or multiprocessing.parent_process():
                torch.set_num_threads(1)
        self._was_sent = False

    def load(self, folder: Path, tok2vec: Model | None) -> None:
        with self._lock:
            self.network = self.network or load_network(folder, self.encoder, self.device, tok2vec)
