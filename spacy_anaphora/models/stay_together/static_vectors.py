"""Any spaCy vectors as a frozen table that is saved with the trained weights."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import spacy
import torch
from spacy.strings import get_string_id
from spacy.vectors import Vectors
from thinc.api import to_numpy
from torch import Tensor, nn

_FLORET_SETTINGS = ("minn", "maxn", "hash_count", "hash_seed", "bow", "eow")
_INDEX = np.dtype([("key", "<u8"), ("row", "<u4")])


class StaticVectors(nn.Module):
    """Words -> [words, width], each of length 1, or 0 where the table has no such word.

    Only float parameters that require a gradient are saved, perhaps at half precision. So the
    table is one, though no gradient reaches it, and its index is another, with a byte a value.
    """

    def __init__(self, rows: int, width: int, keys: int, floret: dict[str, Any] | None) -> None:
        super().__init__()
        self.shape = {"rows": rows, "width": width, "keys": keys, "floret": floret}
        self.width, self._floret = width, floret
        self.table = nn.Parameter(torch.zeros(rows, width))
        self.index = nn.Parameter(torch.zeros(keys * _INDEX.itemsize))

    @classmethod
    def from_pipeline(cls, name: str) -> "StaticVectors":
        vectors = spacy.load(name).vocab.vectors
        if not isinstance(vectors, Vectors) or not vectors.size:
            raise ValueError(
                f"The pipeline {name!r} has no table of word vectors. Name one that has, such as "
                "the output of `spacy init vectors`, or set static_vectors to null."
            )
        floret = {key: getattr(vectors, key) for key in _FLORET_SETTINGS}
        index = np.array(sorted(vectors.key2row.items()), _INDEX)
        rows, width = vectors.shape
        module = cls(rows, width, len(index), floret if vectors.mode == "floret" else None)
        module.table.data.copy_(torch.from_numpy(to_numpy(vectors.data)))
        module.index.data.copy_(torch.from_numpy(index.view(np.uint8)))
        return module

    def forward(self, words: Sequence[str]) -> Tensor:
        table = self.table.detach()
        if self._floret is not None:
            found = torch.from_numpy(to_numpy(self._subwords.get_batch(words))).to(table.device)
        else:
            rows = torch.tensor([self._row(word) for word in words], device=table.device)
            found = table[rows] * (rows >= 0)[:, None]
        return nn.functional.normalize(found, dim=1)

    def _row(self, word: str) -> int:
        rows = self._rows
        return rows.get(get_string_id(word), rows.get(get_string_id(word.lower()), -1))

    @cached_property
    def _rows(self) -> dict[int, int]:
        return dict(self.index.detach().byte().cpu().numpy().view(_INDEX).tolist())

    @cached_property
    def _subwords(self) -> Vectors:
        data = self.table.detach().cpu().numpy()
        return Vectors(data=data, mode="floret", **(self._floret or {}))
