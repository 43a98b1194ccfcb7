"""Biaffine mention detection (Yu, Bohnet and Poesio 2020, arXiv 1907.12524).

Every detector has this one's four methods. Only it reads the scores that its `forward` returns.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ...text.words import Bounds, Text, text_order
from ..layers import feed_forward, rows
from ..linear import narrowed

_CHUNK_WORDS = 1024
_STRIP_WORDS = 96


class BiaffineDetector(nn.Module):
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
        """[words, width] -> logits [words, max_width]; cell (i, w) is words i to i + w."""
        chunks = []
        widths = torch.arange(self.max_width, device=vectors.device)
        for first in range(0, len(vectors), _CHUNK_WORDS):
            words = narrowed(self.dropout(vectors[first : first + _CHUNK_WORDS + self.max_width]))
            starts, ends = self.start(words[:_CHUNK_WORDS]).float(), self.end(words).float()
            lasts = torch.arange(len(starts), device=vectors.device)[:, None] + widths
            cells = lasts.clamp(max=len(ends) - 1)
            pairs = self.scale * self._products(starts[:, 1:], ends[:, 1:], cells)
            band = pairs + starts[:, :1] + rows(ends[:, 0], cells) + self.width_bias
            chunks.append(band.masked_fill(lasts >= len(ends), -30.0))
        return torch.cat(chunks)

    def _products(self, starts: Tensor, ends: Tensor, cells: Tensor) -> Tensor:
        """A strip at a time, as only the band above the diagonal is wanted."""
        strips = []
        for first in range(0, len(starts), _STRIP_WORDS):
            last = first + _STRIP_WORDS
            products = starts[first:last] @ ends[first : last + self.max_width].T
            strips.append(products.gather(1, cells[first:last] - first))
        return torch.cat(strips)

    def decode(
        self, text: Text, logits: Tensor, threshold: float, limit: int | None = None
    ) -> dict[Bounds, float]:
        """The likeliest spans that stay in one sentence and nest without crossing."""
        probabilities = logits.detach().sigmoid().cpu()
        starts, widths = (probabilities >= threshold).nonzero(as_tuple=True)
        found = probabilities[starts, widths]
        order = found.argsort(descending=True, stable=True)[:limit]
        furthest_end = [0] * (len(text) + 1)
        earliest_start = [len(text)] * (len(text) + 1)
        spans = {}
        for start, width, probability in zip(
            starts[order].tolist(), widths[order].tolist(), found[order].tolist(), strict=True
        ):
            end = start + width + 1
            if end > len(text) or text.sentences[start] != text.sentences[end - 1]:
                continue
            inside = range(start + 1, end)
            if any(furthest_end[i] > end or earliest_start[i] < start for i in inside):
                continue
            furthest_end[start] = max(furthest_end[start], end)
            earliest_start[end] = min(earliest_start[end], start)
            spans[start, end] = probability
        return {bounds: spans[bounds] for bounds in sorted(spans, key=text_order)}

    def logits_of(self, logits: Tensor, spans: Sequence[Bounds]) -> Tensor:
        """A span too long to score gets even odds."""
        starts, ends = torch.tensor(spans, device=logits.device).view(-1, 2).T
        widths = ends - starts - 1
        cells = starts * self.max_width + widths.clamp(max=self.max_width - 1)
        return rows(logits.flatten(), cells) * (widths < self.max_width)

    def loss(
        self, logits: Tensor, spans: Sequence[Bounds], negatives: Sequence[Bounds] | None
    ) -> Tensor:
        """Without a list of `negatives`, every other span is one."""
        targets = self._marked(logits, spans)
        weights = None if negatives is None else self._marked(logits, [*spans, *negatives])
        return nn.functional.binary_cross_entropy_with_logits(
            logits, targets, weights, reduction="sum"
        )

    def _marked(self, logits: Tensor, spans: Sequence[Bounds]) -> Tensor:
        marks = torch.zeros_like(logits)
        for start, end in spans:
            if end - start <= self.max_width:
                marks[start, end - start - 1] = 1
        return marks
