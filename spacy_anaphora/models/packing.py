"""Short texts laid end to end, so that a head reads them in one pass."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from itertools import accumulate, chain, pairwise
from typing import TypeVar

import torch
from torch import Tensor

from ..text.words import Text
from .features import MentionFacts, mention_facts
from .heads import Spans
from .layers import rows

# The ranker's cheap score is computed for every pair in a pack.
_PACK_SPANS = 192

Item = TypeVar("Item", bound=Spans)


def packs(batch: Sequence[Item], spans: int = _PACK_SPANS) -> Iterator[list[Item]]:
    """Runs of the batch, in order. A long text is alone."""
    pack: list[Item] = []
    size = 0
    for item in batch:
        if pack and size + len(item.spans) > spans:
            yield pack
            pack, size = [], 0
        pack.append(item)
        size += len(item.spans)
    if pack:
        yield pack


class Pack:
    """The spans of several texts, counted as if those were one."""

    def __init__(self, items: Sequence[Spans]) -> None:
        self._items = items
        self.words = items[0].words if len(items) == 1 else torch.cat([i.words for i in items])
        # The first word and the first span of each text, and the numbers of all.
        self.word_edges = [0, *accumulate(len(item.text) for item in items)]
        self.span_edges = [0, *accumulate(len(item.spans) for item in items)]
        table = [
            (start + offset, end + offset, first)
            for item, offset, first in zip(items, self.word_edges, self.span_edges, strict=False)
            for start, end in item.spans
        ]
        self.starts, self.ends, self._firsts = torch.tensor(table, device=self.words.device).T

    def keep(self, *tables: Tensor) -> None:
        """Leave each text its rows of the `tables`, which have one for each span."""
        for item, (first, last) in zip(self._items, pairwise(self.span_edges), strict=True):
            item.kept.rows = dict(zip(item.spans, range(last - first), strict=True))
            item.kept.tables = tuple(table[first:last] for table in tables)

    def recall(self) -> list[Tensor] | None:
        """Those tables for these spans, if all of them were kept."""
        index: list[int] = []
        offset = 0
        for item in self._items:
            if not item.kept.rows.keys() >= set(item.spans):
                return None
            index += (offset + item.kept.rows[bounds] for bounds in item.spans)
            offset += len(item.kept.rows)
        parts = zip(*(item.kept.tables for item in self._items), strict=True)
        return [rows(torch.cat(own), self.starts.new_tensor(index)) for own in parts]

    def facts(self, heads: Tensor) -> MentionFacts:
        texts = [item.text for item in self._items]
        columns = (chain(*(getattr(text, field.name) for text in texts)) for field in fields(Text))
        return mention_facts(
            Text(*map(tuple, columns)), self.starts, self.ends, heads, self._firsts
        )
