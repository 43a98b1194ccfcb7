"""The decoder of the sequence-to-set detector.

Shapes: S sentences, padded to N words; Q = N * `queries` queries, those of a word side by side.
"""

from collections.abc import Iterator
from itertools import groupby
from math import ceil

import torch
from torch import Tensor, nn

from ...text.words import Text
from ..layers import IMPOSSIBLE

HEADS = 4
# Attention is quadratic, and text without punctuation is one sentence.
_LONGEST_SENTENCE = 200
_BATCH_WORDS = 1024
# A batch's longest sentence has at most this many times the words of its shortest, plus a few.
_SPREAD, _FEW_WORDS = 1.5, 6


class SetDecoder(nn.Module):
    """Self-attention among the queries and cross-attention to the words, with no causal mask.

    A query is a learnt vector plus the vector of the word that it is anchored on. Free queries
    would first have to learn where to look, which takes tens of passes over a corpus.
    """

    def __init__(self, hidden: int, *, layers: int, queries: int) -> None:
        super().__init__()
        self.queries = nn.Parameter(0.5 * torch.randn(queries, hidden))
        self.layers = nn.ModuleList(
            nn.TransformerDecoderLayer(
                hidden, HEADS, 2 * hidden, 0.0, "gelu", batch_first=True, norm_first=True
            )
            for _ in range(layers)
        )
        self.norm = nn.LayerNorm(hidden)

    def forward(self, words: Tensor, present: Tensor) -> list[Tensor]:
        """[S, N, hidden] and the mask [S, N] of real words -> each layer's [S, Q, hidden]."""
        states = (words[:, :, None] + self.queries).flatten(1, 2)
        bias = _attention_bias(present).repeat_interleave(len(self.queries), 1)
        among_queries = bias.repeat_interleave(len(self.queries), 2)
        outputs = []
        for layer in self.layers:
            states = layer(states, words, tgt_mask=among_queries, memory_mask=bias)
            outputs.append(self.norm(states))
        return outputs


def _attention_bias(present: Tensor) -> Tensor:
    """[S * HEADS, N, N]. Two heads favour the words just before, and two those just after."""
    positions = torch.arange(present.shape[1], device=present.device)
    offsets = positions - positions[:, None]
    slopes = torch.tensor([[1.0, 2.0], [2.0, 1.0], [0.2, 1.0], [1.0, 0.2]], device=present.device)
    bias = -offsets.abs() * slopes[:, (offsets > 0).long()]
    return torch.where(present[:, None, None], bias, IMPOSSIBLE).flatten(0, 1)


def sentence_batches(text: Text) -> Iterator[list[range]]:
    """The words of each sentence, with sentences of like length together."""
    batch: list[range] = []
    for sentence in sorted(_sentences(text), key=len):
        if batch and (
            len(sentence) > _SPREAD * len(batch[0]) + _FEW_WORDS
            or len(sentence) * (len(batch) + 1) > _BATCH_WORDS
        ):
            yield batch
            batch = []
        batch.append(sentence)
    if batch:
        yield batch


def _sentences(text: Text) -> Iterator[range]:
    end = 0
    for _, words in groupby(text.sentences):
        start, end = end, end + len(list(words))
        size = ceil((end - start) / ceil((end - start) / _LONGEST_SENTENCE))
        yield from (range(first, min(first + size, end)) for first in range(start, end, size))
