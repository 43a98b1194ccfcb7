"""Biaffine mention detection (Yu, Bohnet and Poesio 2020, arXiv 1907.12524)."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn

from ...encoder.tables import integers
from ...text.words import Text
from ..heads import Step
from ..layers import end_to_end, feed_forward
from ..lesson import Lesson
from ..linear import widened
from .base import Detector
from .loss import DetectorTables, detector_loss, detector_tables

# With the 40 words that its spans can reach, a chunk has 1,024 rows, which need no padding.
_CHUNK_WORDS, _GPU_CHUNK_WORDS = 984, 16_384
_STRIP_WORDS = 24


class BiaffineDetector(Detector):
    """Scores every span of up to `max_width` words from its first and its last word."""

    def __init__(self, width: int, *, hidden: int, max_width: int) -> None:
        super().__init__()
        self.max_width = max_width
        self.scale = (hidden // 2) ** -0.5
        self.dropout = nn.Dropout()
        # The extra unit is the word's own score as a boundary.
        self.start = feed_forward(width, hidden, hidden // 2 + 1)
        self.end = feed_forward(width, hidden, hidden // 2 + 1)
        # Longer spans start out less likely, as they are.
        self.width_bias = nn.Parameter(-1.5 - 1.5 * torch.arange(1, max_width + 1).log())

    def forward(self, text: Text, vectors: Tensor) -> Tensor:
        return self.predict([text], [vectors], reduced=False)[0]

    def predict(
        self, texts: Sequence[Text], vectors: Sequence[Tensor], reduced: bool
    ) -> list[Tensor]:
        joined = end_to_end(vectors)
        return list(self._scores(texts, joined, reduced).split([len(text) for text in texts]))

    def tabulator(self) -> Callable[[Sequence[Lesson]], DetectorTables | None]:
        return partial(detector_tables, max_width=self.max_width)

    def batch_loss(self, step: Step, tables: DetectorTables) -> Tensor:
        return detector_loss(self._scores(step.texts, step.words, False), tables)

    def batch_logits(self, step: Step, bounds: Tensor) -> Tensor:
        return self._logits_at(torch.cat(step.scores), bounds)

    def _scores(self, texts: Sequence[Text], joined: Tensor, reduced: bool) -> Tensor:
        """The texts are scored end to end, and a span that runs into the next one is ruled out."""
        room = np.concatenate([np.arange(len(text), 0, -1) for text in texts])
        rooms = integers(room).to(joined.device, non_blocking=True)[:, None]
        size = _CHUNK_WORDS if joined.is_cpu else _GPU_CHUNK_WORDS
        widths, chunks = torch.arange(self.max_width, device=joined.device), []
        for first in range(0, len(joined), size):
            words = self.dropout(joined[first : first + size + self.max_width])
            band = self._band(
                self.start(words[:size], reduced).float(), self.end(words, reduced).float()
            )
            chunks.append(band.masked_fill(widths >= rooms[first : first + size], -30.0))
        return torch.cat(chunks)

    def _band(self, starts: Tensor, ends: Tensor) -> Tensor:
        """In strips, as only the products just above the diagonal are wanted."""
        count, strip = len(starts), min(len(starts), _STRIP_WORDS)
        padded = count + -count % strip
        ends = nn.functional.pad(ends, (0, 0, 0, padded + self.max_width - len(ends)))
        queries = nn.functional.pad(widened(starts[:, 1:]), (0, 0, 0, padded - count))
        keys = widened(ends[:, 1:]).unfold(0, strip + self.max_width, strip)
        products = queries.unflatten(0, (-1, strip)) @ keys
        cells = torch.arange(strip + self.max_width - 1, device=ends.device).unfold(
            0, self.max_width, 1
        )
        pairs = products.gather(2, cells.expand(len(products), -1, -1)).flatten(0, 1)[:count]
        lasts = ends[:, 0].unfold(0, self.max_width, 1)[:count]
        return self.scale * pairs.float() + starts[:, :1] + lasts + self.width_bias
