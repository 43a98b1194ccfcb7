"""A vector for each span: its first, last and attended words (Lee et al. 2017)."""

import torch
from torch import Tensor, nn

from .layers import IMPOSSIBLE, FeatureEmbedding, bucket, feed_forward, rows

_CHUNK_MENTIONS = 512


class MentionVectors(nn.Module):
    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout()
        self.attention = feed_forward(width, max(hidden // 4, 8), 1)
        self.project = nn.Linear(3 * width, hidden)
        self.length = FeatureEmbedding([12], hidden)
        self.norm = nn.LayerNorm(hidden)

    def forward(
        self, words: Tensor, starts: Tensor, ends: Tensor, gold_heads: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Returns vectors [spans, hidden], head words [spans], and the loss of the attention.

        Spans come in text order. A gold head is -1 where it is unknown.
        """
        vectors, heads, loss = [], [], words.new_zeros(())
        for first in range(0, len(starts), _CHUNK_MENTIONS):
            chunk = slice(first, first + _CHUNK_MENTIONS)
            start, end = starts[chunk], ends[chunk]
            left, right = int(start.min()), int(end.max())
            near = self.dropout(words[left:right])
            positions = torch.arange(left, right, device=words.device)
            outside = (positions < start[:, None]) | (positions >= end[:, None])
            scores = torch.where(outside, IMPOSSIBLE, self.attention(near).T)
            parts = [rows(near, start - left), rows(near, end - 1 - left), scores.softmax(1) @ near]
            summed = self.project(torch.cat(parts, 1)) + self.length([bucket(end - start, 12)])
            vectors.append(self.norm(summed))
            heads.append(scores.argmax(1) + left)
            if gold_heads is not None:
                targets = (gold_heads[chunk] - left).clamp(min=-1)
                loss = loss + nn.functional.cross_entropy(
                    scores, targets, ignore_index=-1, reduction="sum"
                )
        return torch.cat(vectors), torch.cat(heads), loss
