"""Mention representations M_i, mention scores s_m, and pruning by ratio (section 3.1)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from ...text.words import Bounds, Text
from ..detector.base import Detector, nested_spans
from ..layers import IMPOSSIBLE, rows
from .ffnn import UpperLayers, mixed_precision
from .options import PrunerOptions, WithOptions, names_of

_CHUNK_SPANS = 512
_CHUNK_WORDS = 768


@dataclass(frozen=True)
class Spans:
    """The spans of a text, which are scored only when asked for."""

    text: Text
    words: Tensor


class RatioPruner(WithOptions, Detector):
    """A detector whose scores the cluster ranker's loss trains."""

    adjustable = names_of(PrunerOptions)

    def __init__(
        self,
        width: int,
        *,
        hidden: int,
        layers: int,
        feature_size: int,
        max_width: int,
        options: PrunerOptions,
    ) -> None:
        super().__init__()
        self.options = options
        self.max_width = max_width
        self.mention_width = 3 * width + feature_size
        self.attention = nn.Linear(width, 1)
        self.widths = nn.Embedding(max_width, feature_size)
        self.first = nn.Linear(self.mention_width, hidden)
        self.upper = UpperLayers(hidden, layers)
        self.output = nn.Linear(hidden, 1)
        nn.init.constant_(self.output.bias, -3.5)

    def forward(self, text: Text, vectors: Tensor) -> Spans:
        return Spans(text, vectors)

    def represent(self, words: Tensor, spans: Sequence[Bounds]) -> tuple[Tensor, Tensor, Tensor]:
        """M_i [spans, mention_width], s_m and the most attended word, for spans in text order."""
        vectors, heads = [], []
        for chunk in torch.tensor(spans, device=words.device).split(_CHUNK_SPANS):
            starts, ends = chunk.T
            left, right = int(starts.min()), int(ends.max())
            positions = torch.arange(left, right, device=words.device)
            outside = (positions < starts[:, None]) | (positions >= ends[:, None])
            weights = torch.where(outside, IMPOSSIBLE, self.attention(words[left:right]).T)
            attended = weights.softmax(1) @ words[left:right]
            widths = self.widths((ends - starts).clamp(max=self.max_width) - 1)
            vectors.append(
                torch.cat([rows(words, starts), rows(words, ends - 1), attended, widths], 1)
            )
            heads.append(left + weights.argmax(1))
        mentions = torch.cat(vectors)
        return mentions, self.output(self.upper(self.first(mentions)))[:, 0], torch.cat(heads)

    def logits_of(self, scored: Spans, spans: Sequence[Bounds]) -> Tensor:
        return self.represent(scored.words, spans)[1]

    def score_all(self, scored: Spans) -> Tensor:
        """s_m as [words, max_width]; cell (i, w) is words i to i + w, if they share a sentence."""
        words, reach = scored.words, self.max_width - 1
        sentences = torch.tensor([*scored.text.sentences, *[-1] * reach], device=words.device)
        possible = sentences.unfold(0, self.max_width, 1) == sentences[: len(words), None]
        padded = nn.functional.pad(words, (0, 0, 0, reach))
        bands = [
            self._score_band(padded[i : i + _CHUNK_WORDS + reach], possible[i : i + _CHUNK_WORDS])
            for i in range(0, len(words), _CHUNK_WORDS)
        ]
        return torch.cat(bands)

    def _score_band(self, words: Tensor, possible: Tensor) -> Tensor:
        """The first layer is linear in each part of M_i, so it is applied to words, not spans."""
        size, parts = self.max_width, [*[words.shape[1]] * 3, self.widths.embedding_dim]
        *by_word, by_width = self.first.weight.split(parts, 1)
        as_start, as_end, as_inside = (words @ weight.T for weight in by_word)
        as_width = nn.functional.linear(self.widths.weight, by_width, self.first.bias)
        band = torch.arange(len(words), device=words.device).unfold(0, size, 1)
        weights = rows(self.attention(words)[:, 0], band)[:, None]
        weights = (weights + words.new_full((size, size), IMPOSSIBLE).triu(1)).softmax(2)
        attended = (weights @ rows(as_inside, band)).flatten(0, 1)
        starts, widths = possible.nonzero().T
        sums = rows(as_start, starts) + rows(as_end, starts + widths) + rows(as_width, widths)
        with mixed_precision(self):
            scores = self.output(self.upper(sums + rows(attended, starts * size + widths)))
        return words.new_full(possible.shape, IMPOSSIBLE).masked_scatter(possible, scores.float())

    def decode(
        self, text: Text, scored: Spans, threshold: float, limit: int | None = None
    ) -> dict[Bounds, float]:
        """The best `ratio` spans a word that do not cross.

        Only training sets a `limit`. There the ratio alone decides, as s_m has yet to be learnt.
        """
        logits = self.score_all(scored).detach().cpu()
        possible = logits > IMPOSSIBLE
        if limit is None:
            possible &= logits.sigmoid() >= threshold
        best, order = logits[possible].sort(descending=True, stable=True)
        starts, widths = possible.nonzero()[order].T
        columns = (column.tolist() for column in (starts, starts + widths + 1, best.sigmoid()))
        wanted = math.ceil(self.options.ratio * len(text))
        return nested_spans(text, zip(*columns, strict=True), wanted)

    def loss(
        self, scored: Spans, spans: Sequence[Bounds], negatives: Sequence[Bounds] | None
    ) -> Tensor:
        """Not in the paper: it lets a short run find mentions. By default all else is negative."""
        if not self.options.mention_loss:
            return scored.words.new_zeros(())
        logits = self.score_all(scored)
        targets, known = self.marked(logits, spans), logits > IMPOSSIBLE
        if negatives is not None:
            known &= self.marked(logits, [*spans, *negatives]).bool()
        return self.options.mention_loss * nn.functional.binary_cross_entropy_with_logits(
            logits[known], targets[known], reduction="sum"
        )
