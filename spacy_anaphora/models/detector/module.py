"""Biaffine mention detection (Yu, Bohnet and Poesio 2020, arXiv 1907.12524)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ...text.words import Text
from ..layers import feed_forward, rows
from ..linear import narrowed, widened
from .base import Detector

_CHUNK_WORDS = 1024
_STRIP_WORDS = 48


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
        """The texts are scored end to end, and a span that runs into the next one is ruled out."""
        joined = vectors[0] if len(vectors) == 1 else torch.cat(list(vectors))
        sizes = torch.tensor([len(text) for text in texts], device=joined.device)
        limits = sizes.cumsum(0).repeat_interleave(sizes)[:, None]
        widths = torch.arange(self.max_width, device=joined.device)
        chunks = []
        for first in range(0, len(joined), _CHUNK_WORDS):
            words = self.dropout(joined[first : first + _CHUNK_WORDS + self.max_width])
            words = narrowed(words, reduced)
            starts, ends = self.start(words[:_CHUNK_WORDS]).float(), self.end(words).float()
            lasts = torch.arange(len(starts), device=joined.device)[:, None] + widths
            cells = lasts.clamp(max=len(ends) - 1)
            pairs = self._products(widened(starts[:, 1:]), widened(ends[:, 1:]), cells).float()
            band = self.scale * pairs + starts[:, :1] + rows(ends[:, 0], cells) + self.width_bias
            is_outside = lasts + first >= limits[first : first + _CHUNK_WORDS]
            chunks.append(band.masked_fill(is_outside, -30.0))
        return list(torch.cat(chunks).split(sizes.tolist()))

    def _products(self, starts: Tensor, ends: Tensor, cells: Tensor) -> Tensor:
        """A strip at a time, as only the band above the diagonal is wanted."""
        strips = []
        for first in range(0, len(starts), _STRIP_WORDS):
            last = first + _STRIP_WORDS
            products = starts[first:last] @ ends[first : last + self.max_width].T
            strips.append(products.gather(1, cells[first:last] - first))
        return torch.cat(strips)
