"""A small head on the frozen encoder, which tags each word of a mention."""

import torch
from torch import Tensor, nn

from ..heads import Head
from ..layers import FeatureEmbedding, rows
from ..linear import Linear, product, widened
from .features import SIZES

OTHER, NAME, ROLE = range(3)
# Few enough for their word vectors to stay in the processor's cache.
_CHUNK_ROWS = 1024


class NameTagger(Head):
    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.3)
        self.word = nn.Linear(width, hidden)
        self.head_word = nn.Linear(width, hidden, bias=False)
        self.features = FeatureEmbedding(SIZES, hidden)
        self.tags = Linear(hidden, 3)

    def forward(self, words: Tensor, table: Tensor) -> Tensor:
        """The scores [rows, 3] of the tags, for a table of `word_rows`."""
        table = table.to(words.device)
        used, places = table[:, :2].unique(return_inverse=True)
        vectors = self.dropout(nn.functional.layer_norm(rows(words, used).float(), words.shape[1:]))
        both = product(vectors, torch.cat([self.word.weight, self.head_word.weight]), None)
        own, head = (rows(half, at) for half, at in zip(both.chunk(2, 1), places.T, strict=True))
        summed = own + head + self.word.bias + self.features(list(table[:, 2:].T))
        scores: Tensor = self.tags(summed.relu())
        return scores

    def predict(self, words: Tensor, table: Tensor) -> Tensor:
        """For each row, the log odds of each tag."""
        scores = torch.cat([self(words, chunk) for chunk in table.split(_CHUNK_ROWS)])
        return widened(scores).softmax(1).logit(1e-4).float()
