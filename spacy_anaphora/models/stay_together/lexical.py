"""What a word is whatever its context, which lets the ranker see that two mentions share one."""

from collections.abc import Callable, Sequence
from itertools import accumulate

import torch
from torch import Tensor, nn


class LexicalVectors(nn.Module):
    """Words -> [words, width]: the transformer's embeddings of each in lower case, projected."""

    def __init__(self, table: nn.Embedding, split: Callable[[str], list[int]], width: int) -> None:
        super().__init__()
        # In a tuple, as the table is the transformer's.
        self._table, self._split = (table,), split
        self.project = nn.Linear(table.embedding_dim, width, bias=False)
        nn.init.orthogonal_(self.project.weight)

    def forward(self, words: Sequence[str]) -> Tensor:
        table = self._table[0].weight
        pieces = [self._split(" " + word.lower()) for word in words]
        ids = torch.tensor([piece for own in pieces for piece in own], device=table.device)
        starts = ids.new_tensor([0, *accumulate(map(len, pieces[:-1]))])
        means = nn.functional.embedding_bag(ids, table, starts).float()
        projected = self.project(nn.functional.layer_norm(means, means.shape[1:]))
        return nn.functional.layer_norm(projected, projected.shape[1:])
