"""The end-to-end baseline's span pruning (Lee et al. 2017)."""

import heapq
from math import ceil

from torch import Tensor

from ...text.words import Bounds, Text, text_order
from ..detector.module import BiaffineDetector

# Spans that cross a better one are dropped, so more are looked at than are kept.
_SURPLUS = 8
# Above the probability of a span that runs past the end of the text.
_LEAST_PROBABILITY = 1e-12


class SpanPruner(BiaffineDetector):
    """Keeps the best `ratio` spans a word, however unlikely they are."""

    def __init__(self, width: int, *, hidden: int, max_width: int, ratio: float) -> None:
        if not 0 < ratio <= 1:
            raise ValueError(f"SpanPruner's ratio must be above 0 and at most 1; got {ratio}.")
        super().__init__(width, hidden=hidden, max_width=max_width)
        self.ratio = ratio

    def decode(
        self, text: Text, logits: Tensor, threshold: float, limit: int | None = None
    ) -> dict[Bounds, float]:
        """The ratio takes the place of `threshold` and `limit`."""
        count = ceil(self.ratio * len(text))
        spans = super().decode(text, logits, _LEAST_PROBABILITY, _SURPLUS * count)
        best = heapq.nlargest(count, spans, key=spans.__getitem__)
        return {bounds: spans[bounds] for bounds in sorted(best, key=text_order)}
