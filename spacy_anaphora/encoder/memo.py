"""Word vectors on their way to a pipe: from the one before, or from a GPU that reads ahead."""

import threading
from collections.abc import Callable, Sequence
from typing import Any

from torch import Tensor

from ..text.words import Text
from .arrival import Arrival, arrivals

_MAX_WORDS = 50_000
_MAX_TEXTS = 1024


class Memo:
    """Bounded, but for the latest batch. Emptying it changes the time and never a result."""

    def __init__(self) -> None:
        self._vectors: dict[tuple[Text, str], Arrival] = {}
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Memo, ()

    def __len__(self) -> int:
        return len(self._vectors)

    def clear(self) -> None:
        with self._lock:
            self._vectors.clear()

    def fetch(
        self,
        texts: Sequence[Text],
        precision: str,
        encode: Callable[[list[Text], str], list[Tensor]],
        *,
        keep: bool,
    ) -> list[Arrival]:
        """Take out the vectors that are here, and `encode` the rest. `keep` leaves them all in."""
        kept = self._vectors
        with self._lock:
            found = {
                text: kept.pop((text, precision)) for text in texts if (text, precision) in kept
            }
        if new := [text for text in dict.fromkeys(texts) if text not in found]:
            found.update(zip(new, arrivals(encode(new, precision)), strict=True))
        if keep:
            with self._lock:
                words = sum(map(len, [*kept.values(), *found.values()]))
                while kept and (words > _MAX_WORDS or len(kept) + len(found) > _MAX_TEXTS):
                    words -= len(kept.pop(next(iter(kept))))
                kept.update(((text, precision), vectors) for text, vectors in found.items())
        return [found[text] for text in texts]
