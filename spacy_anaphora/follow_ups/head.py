"""The head that picks what a turn lacks, and where it goes. It reads the frozen encoder."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import safetensors.torch
import torch
from scipy.special import expit
from torch import Tensor, nn

from .scorers import WIDTH, Chooser, Placer
from .slots import REPLACES

FORMAT = 2
# "The city of Oslo" is only clumsy, but a disease in the place of "the test" loses what was asked.
_SURE_TO_REPLACE = 0.9
_UNCALIBRATED = (0.6, 0.4, 0.0, 0.0, 0.0, 0.0)
# The lengths of the rows that format 1 lacked.
_ADDED_IN_FORMAT_2 = (10, 87, 5)


class Head(nn.Module):
    """`sizes` are the encoder's width, the number of choosers, and the lengths of the rows."""

    mean: Tensor
    components: Tensor
    # A logistic regression on the three log odds of `choose`, on whether the slot is a gap, and
    # on whether the chat has answers.
    calibration: Tensor

    def __init__(self, sizes: Sequence[int]) -> None:
        super().__init__()
        width, choosers, slot, turn, offer, pair, word, doubt, hint, cue = sizes
        self.register_buffer("format", torch.tensor(FORMAT))
        self.register_buffer("sizes", torch.tensor(sizes))
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("components", torch.zeros(width, WIDTH))
        self.register_buffer("calibration", torch.tensor(_UNCALIBRATED))
        self.choosers = nn.ModuleList(
            Chooser(slot, turn, offer, pair, doubt, hint) for _ in range(choosers)
        )
        self.placer = Placer(word, offer, cue)

    def project(self, vectors: np.ndarray) -> np.ndarray:
        return ((torch.from_numpy(vectors) - self.mean) @ self.components).numpy()

    @torch.no_grad()
    def choose(self, choices: Sequence[Any]) -> tuple[np.ndarray, np.ndarray, float]:
        """As `Chooser` gives them, but only the gate as a logit, and without the first filler."""
        batch = padded(choices)
        fillers, needs, gates = map(
            torch.stack, zip(*(own(*batch) for own in self.choosers), strict=True)
        )
        chances = fillers.softmax(dim=2).mean(dim=0)[:, 1:]
        return chances.numpy(), needs.sigmoid().mean(dim=0).numpy(), float(gates.mean())

    @torch.no_grad()
    def place(self, places: Any) -> tuple[int, int]:
        """The likeliest word, and then the likeliest way to put the phrase after it."""
        scores = self.placer(*padded([places]))[0]
        word = int(scores.logsumexp(dim=1).argmax())
        if scores[word].softmax(dim=0)[REPLACES] > _SURE_TO_REPLACE:
            return word, REPLACES
        return word, int(scores[word, :REPLACES].argmax())

    def confidence(self, evidence: Sequence[float]) -> float:
        return float(expit(self.calibration.numpy() @ evidence))

    def to_bytes(self) -> bytes:
        return safetensors.torch.save({k: v.contiguous() for k, v in self.state_dict().items()})


@lru_cache(maxsize=4)
def head_from(stored: bytes) -> Head:
    try:
        tensors = safetensors.torch.load(stored)
        tensors = _from_format_1(tensors) if "format" not in tensors else tensors
        if tensors["format"] != FORMAT:
            raise ValueError(
                f"These weights' head for follow-up questions has format {tensors['format']}, "
                f"and this version of spacy_anaphora reads formats up to {FORMAT}. Upgrade it."
            )
        head = _without_values(tensors["sizes"].tolist())
        head.load_state_dict(tensors, assign=True)
    except (safetensors.SafetensorError, KeyError, RuntimeError) as error:
        raise ValueError(
            f"These weights' head for follow-up questions is damaged: {error}"
        ) from None
    return head.eval()


def padded(examples: Sequence[Sequence[np.ndarray]]) -> list[Tensor]:
    """Each field of the examples as one tensor, filled up with zeros."""
    tensors = []
    for arrays in zip(*examples, strict=True):
        shape = map(max, zip(*(own.shape for own in arrays), strict=True))
        table = np.zeros((len(arrays), *shape), arrays[0].dtype)
        for row, own in zip(table, arrays, strict=True):
            row[tuple(map(slice, own.shape))] = own
        tensors.append(torch.from_numpy(table))
    return tensors


def _without_values(sizes: Sequence[int]) -> Head:
    """On no device, building it draws none of the user's random numbers."""
    with torch.device("meta"):
        return Head(sizes)


def _from_format_1(tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    """What it lacked is zero, and so changes no score."""
    sizes = [*tensors["sizes"].tolist(), *_ADDED_IN_FORMAT_2]
    zeros = {k: torch.zeros(v.shape) for k, v in _without_values(sizes).state_dict().items()}
    return zeros | tensors | {"format": torch.tensor(FORMAT), "sizes": torch.tensor(sizes)}
