"""A vector for each span: its first, last and attended words (Lee et al. 2017)."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from ...encoder.tables import Tables, integers
from ..layers import IMPOSSIBLE, FeatureEmbedding, bucket, feed_forward, rows
from ..linear import Linear, widened
from ..packing import Pack

_CHUNK_MENTIONS = 512


@dataclass
class SpanWords(Tables):
    # [spans, 2]
    bounds: Tensor
    # [spans, the longest span's words]
    inside: Tensor
    # The cells of that table that are inside, and the place among them of each span's first.
    cells: Tensor
    offsets: Tensor


def span_words(bounds: np.ndarray) -> SpanWords:
    lengths = bounds[:, 1] - bounds[:, 0]
    inside = np.arange(lengths.max()) < lengths[:, None]
    rest = np.flatnonzero(inside), lengths.cumsum() - lengths
    return SpanWords(integers(bounds), torch.from_numpy(inside), *map(integers, rest))


class MentionVectors(nn.Module):
    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout()
        self.attention = feed_forward(width, max(hidden // 4, 8), 1)
        self.project = Linear(3 * width, hidden)
        self.length = FeatureEmbedding([12], hidden)
        self.norm = nn.LayerNorm(hidden)

    def forward(
        self, words: Tensor, spans: SpanWords, reduced: bool = False
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Vectors [spans, hidden], head words [spans], and the attention's scores of `inside`."""
        (starts, ends), words = spans.bounds.T, self.dropout(words)
        steps = torch.arange(spans.inside.shape[1], device=words.device)
        positions = (starts[:, None] + steps).clamp(max=len(words) - 1)
        scores = rows(self.attention(words, reduced)[:, 0], positions)
        scores = torch.where(spans.inside, scores, IMPOSSIBLE)
        weights = rows(widened(scores).softmax(1).flatten(), spans.cells).to(words.dtype)
        attended = nn.functional.embedding_bag(
            rows(positions.flatten(), spans.cells),
            words,
            spans.offsets,
            mode="sum",
            per_sample_weights=weights,
        )
        joined = torch.cat([rows(words, starts), rows(words, ends - 1), attended], 1)
        summed = self.project(joined, reduced) + self.length([bucket(ends - starts, 12)])
        return self.norm(summed), scores.argmax(1) + starts, scores

    def predict(self, pack: Pack, reduced: bool) -> tuple[Tensor, Tensor]:
        """The vectors and the head words, some spans at a time, as the text may be a novel."""
        vectors, heads = [], []
        for first in range(0, len(pack.bounds), _CHUNK_MENTIONS):
            bounds = pack.bounds[first : first + _CHUNK_MENTIONS]
            left, right = int(bounds.min()), int(bounds.max())
            spans = span_words(bounds - left).to(pack.words.device)
            own, places, _ = self(pack.words[left:right], spans, reduced)
            vectors.append(own)
            heads.append(places + left)
        return torch.cat(vectors), torch.cat(heads)
