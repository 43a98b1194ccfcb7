"""Short texts laid end to end, so that a head reads them in one pass."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import fields
from functools import cached_property
from itertools import accumulate, chain, pairwise
from typing import TypeVar

import numpy as np
from torch import Tensor

from ..encoder.tables import integers
from ..text.words import Bounds, Text
from .features import HeadlessFacts, MentionFacts, headless_facts
from .heads import Spans
from .layers import end_to_end, rows

Item = TypeVar("Item", bound=Spans)


def packs(batch: Sequence[Item], spans: int) -> Iterator[list[Item]]:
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


class Layout:
    """The spans of several texts, counted as if those were one."""

    def __init__(self, texts: Sequence[Text], spans: Sequence[Sequence[Bounds]]) -> None:
        self._texts = texts
        # The first word and the first span of each text, and the numbers of all.
        self.word_edges = [0, *accumulate(map(len, texts))]
        self.span_edges = [0, *accumulate(map(len, spans))]
        counts = np.diff(self.span_edges)
        # For each span, the first word and the first span of its text.
        self.offsets = np.repeat(self.word_edges[:-1], counts)
        self.firsts = np.repeat(self.span_edges[:-1], counts)
        self.bounds = np.array(list(chain(*spans)), np.int64) + self.offsets[:, None]

    def place_of(self, span: int) -> tuple[Sequence[str], Bounds]:
        """The words of a span's own text, and its bounds among them."""
        start, end = (self.bounds[span] - self.offsets[span]).tolist()
        return self._texts[bisect_right(self.span_edges, span) - 1].words, (start, end)

    def headless_facts(self) -> HeadlessFacts:
        columns = (chain(*(getattr(t, field.name) for t in self._texts)) for field in fields(Text))
        starts, ends = self.bounds.T
        return headless_facts(Text(*map(tuple, columns)), starts, ends, self.firsts)


class Pack(Layout):
    """With their word vectors."""

    def __init__(self, items: Sequence[Spans]) -> None:
        super().__init__([item.text for item in items], [item.spans for item in items])
        self._items = items
        self.starts = integers(self.bounds[:, 0]).to(items[0].words.device)

    @cached_property
    def words(self) -> Tensor:
        return end_to_end([item.words for item in self._items])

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
        places = integers(index).to(self.starts.device)
        return [rows(end_to_end(own), places) for own in parts]

    def facts(self, heads: Tensor) -> MentionFacts:
        return self.headless_facts().to(heads.device).with_heads(heads)
