"""What every mention detector does with its scores."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ...encoder.tables import integers
from ...text.words import Bounds, Text, text_order
from ..heads import Head, Step
from ..layers import rows


class Detector(Head):
    """`forward(text, vectors)` gives log odds [words, max_width]; cell (i, w) is words i to i + w.

    Only the detector reads its scores. One that gives others overrides `decode`, `logits_of`
    and `loss`.
    """

    max_width: int

    def predict(self, texts: Sequence[Text], vectors: Sequence[Tensor], reduced: bool) -> list[Any]:
        """The scores of each text."""
        return [self(text, words) for text, words in zip(texts, vectors, strict=True)]

    def decode(
        self, text: Text, scores: Any, threshold: float, limit: int | None = None
    ) -> dict[Bounds, float]:
        """Of the `limit` likeliest spans, those that stay in a sentence and do not cross."""
        logits = scores.detach().float().cpu().numpy()
        # Odds exceed their probability, so this leaves few cells and loses none.
        cells = np.flatnonzero(logits >= (math.log(threshold) if threshold else -math.inf))
        found = np.exp(-np.logaddexp(0, -logits.ravel()[cells], dtype=np.float64)).astype(
            np.float32
        )
        order = (-found).argsort(kind="stable")[: np.count_nonzero(found >= threshold)][:limit]
        starts, widths = np.divmod(cells[order], logits.shape[1])
        columns = (column.tolist() for column in (starts, starts + widths + 1, found[order]))
        return nested_spans(text, zip(*columns, strict=True))

    def logits_of(self, scores: Any, spans: Sequence[Bounds]) -> Tensor:
        """A span too long to score gets even odds."""
        return self._logits_at(scores, integers(spans).to(scores.device).view(-1, 2))

    def batch_logits(self, step: Step, bounds: Tensor) -> Tensor:
        """For spans [N, 2] in text order, counted through all the step's texts."""
        logits, first = [], 0
        for text, scores in zip(step.texts, step.scores, strict=True):
            own = bounds[(first <= bounds[:, 0]) & (bounds[:, 0] < first + len(text))] - first
            if len(own):
                logits.append(self.logits_of(scores, [(a, b) for a, b in own.tolist()]))
            first += len(text)
        return torch.cat(logits)

    def _logits_at(self, scores: Tensor, bounds: Tensor) -> Tensor:
        starts, ends = bounds.T
        widths = ends - starts - 1
        cells = starts * self.max_width + widths.clamp(max=self.max_width - 1)
        return rows(scores.flatten(), cells) * (widths < self.max_width)

    def batch_loss(self, step: Step, tables: Any) -> Tensor:
        return step.total(
            self.loss(self(lesson.text, words), *spans)
            for lesson, words in zip(tables, step.vectors, strict=True)
            if (spans := lesson.detection())
        )

    def loss(
        self, scores: Any, spans: Sequence[Bounds], negatives: Sequence[Bounds] | None
    ) -> Tensor:
        """Without a list of `negatives`, every other span is one."""
        targets = self.marked(scores, spans)
        weights = None if negatives is None else self.marked(scores, [*spans, *negatives])
        return nn.functional.binary_cross_entropy_with_logits(
            scores, targets, weights, reduction="sum"
        )

    def marked(self, logits: Tensor, spans: Sequence[Bounds]) -> Tensor:
        """1 in the cell of each span that has one, and 0 elsewhere."""
        marks = torch.zeros_like(logits)
        fitting = [(start, end) for start, end in spans if end - start <= self.max_width]
        marks[[start for start, _ in fitting], [end - start - 1 for start, end in fitting]] = 1
        return marks


def nested_spans(
    text: Text, ranked: Iterable[tuple[int, int, float]], wanted: int | None = None
) -> dict[Bounds, float]:
    """The first `wanted` spans that stay in a sentence and cross no earlier one, in text order."""
    furthest_end = [0] * (len(text) + 1)
    earliest_start = [len(text)] * (len(text) + 1)
    spans = {}
    for start, end, probability in ranked:
        if end > len(text) or text.sentences[start] != text.sentences[end - 1]:
            continue
        inside = slice(start + 1, end)
        if end - start > 1 and (
            max(furthest_end[inside]) > end or min(earliest_start[inside]) < start
        ):
            continue
        furthest_end[start] = max(furthest_end[start], end)
        earliest_start[end] = min(earliest_start[end], start)
        spans[start, end] = probability
        if len(spans) == wanted:
            break
    return {bounds: spans[bounds] for bounds in sorted(spans, key=text_order)}
