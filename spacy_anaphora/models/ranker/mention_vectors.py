"""A vector for each span: its first, last and attended words (Lee et al. 2017)."""

import torch
from torch import Tensor, nn

from ..layers import IMPOSSIBLE, FeatureEmbedding, bucket, feed_forward, rows
from ..linear import Linear, narrowed, widened

_CHUNK_MENTIONS = 512


class MentionVectors(nn.Module):
    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout()
        self.attention = feed_forward(width, max(hidden // 4, 8), 1)
        self.project = Linear(3 * width, hidden)
        self.length = FeatureEmbedding([12], hidden)
        self.norm = nn.LayerNorm(hidden)

    def forward(
        self,
        words: Tensor,
        starts: Tensor,
        ends: Tensor,
        gold_heads: Tensor | None = None,
        *,
        reduced: bool = False,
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
            # [spans, the longest span's words], counted from `left`
            steps = torch.arange(int((end - start).max()), device=words.device)
            inside = steps < (end - start)[:, None]
            positions = ((start - left)[:, None] + steps).clamp(max=len(near) - 1)
            scores = torch.where(
                inside, rows(self.attention(narrowed(near, reduced))[:, 0], positions), IMPOSSIBLE
            )
            attended = nn.functional.embedding_bag(
                positions[inside],
                near,
                (end - start).cumsum(0) - (end - start),
                mode="sum",
                per_sample_weights=widened(scores).softmax(1)[inside].to(near.dtype),
            )
            parts = [rows(near, start - left), rows(near, end - 1 - left), attended]
            joined = torch.cat([narrowed(part, reduced) for part in parts], 1)
            summed = self.project(joined) + self.length([bucket(end - start, 12)])
            vectors.append(self.norm(summed))
            heads.append(scores.argmax(1) + start)
            if gold_heads is not None:
                targets = torch.where(gold_heads[chunk] < end, gold_heads[chunk] - start, -1)
                targets = targets.clamp(min=-1)
                loss = loss + nn.functional.cross_entropy(
                    scores, targets, ignore_index=-1, reduction="sum"
                )
        return torch.cat(vectors), torch.cat(heads), loss
