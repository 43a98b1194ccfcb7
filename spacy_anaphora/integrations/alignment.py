"""Where a splitter's pieces come from.

Splitters give no offsets that can be trusted. They overlap their pieces, drop headings, change
spaces and capitals, and move the words of links. So a piece is found as runs of equal words.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from math import log2
from typing import NamedTuple

_WORD = re.compile(r"[^\W_]+|\S")
# How many occurrences of a run's first words are tried, on each side of the last run.
_NEAREST = 8
# A shorter run from further back was moved. A longer one means that the splitter went back.
_LONG_RUN = 8
# What a run gains, in words, if no earlier piece had it.
_FRESH = 4


class Run(NamedTuple):
    """The same words, by their characters: where each is in the source, and in the piece."""

    source: list[tuple[int, int]]
    piece: list[tuple[int, int]]


class Aligner:
    """Give it the pieces of `source` in the splitter's order, which tells repeats apart."""

    def __init__(self, source: str) -> None:
        self._words, self._places = _words(source)
        self._index: dict[tuple[str, ...], list[int]] = defaultdict(list)
        words = self._words
        for keys in (zip(words), zip(words, words[1:], words[2:], strict=False)):
            for i, key in enumerate(keys):
                self._index[key].append(i)
        if len(words) > 1:
            self._index[tuple(words[-2:])].append(len(words) - 2)
        self._is_taken = bytearray(len(self._words))
        # The word after the last piece, and how many words that piece shared with the one before.
        self._cursor = self._overlap = 0

    def runs(self, piece: str) -> list[Run]:
        """Words whose place is in doubt are in no run."""
        words, places = _words(piece)
        if self._cursor == len(self._words):
            # A hierarchy's next level starts again.
            self._cursor = self._overlap = 0
        runs: list[Run] = []
        expected, i = self._cursor - self._overlap, 0
        while i < len(words):
            found = self._best(words, i, expected)
            if found is None:
                i += 1
                continue
            start, end = found
            if not runs:
                self._overlap = self._cursor - start if start < self._cursor < end else 0
            runs.append(Run(self._places[start:end], places[i : i + end - start]))
            self._is_taken[start:end] = b"\1" * (end - start)
            if end > self._cursor or end - start >= _LONG_RUN:
                self._cursor = end
            expected, i = end, i + end - start
        return runs

    def _best(self, words: list[str], i: int, expected: int) -> tuple[int, int] | None:
        """The source's words that a piece's, from word `i` on, most likely are."""
        ranked = []
        for start in set(self._starts(words, i, expected)):
            end = start + self._shared(words, i, start)
            distance = min(abs(start - expected), abs(start - self._cursor))
            # The further off a run is, the longer it must be to be no accident.
            evidence = end - start - log2(1 + distance)
            is_whole = end - start == len(words) > 1
            if is_whole or evidence >= 1:
                is_fresh = not self._is_taken[end - 1]
                leaves_no_gap = start <= self._cursor < end
                rank = (is_fresh, leaves_no_gap) if is_whole else ()
                ranked.append(
                    (rank, evidence + _FRESH * is_fresh, -abs(start - expected), start, end)
                )
        return max(ranked)[-2:] if ranked else None

    def _starts(self, words: list[str], i: int, expected: int) -> Iterator[int]:
        for key in ((words[i],), tuple(words[i : i + 3])):
            starts = self._index.get(key, [])
            for near in {expected, self._cursor}:
                middle = bisect_left(starts, near)
                yield from starts[max(0, middle - _NEAREST) : middle + _NEAREST]

    def _shared(self, words: list[str], i: int, start: int) -> int:
        most = min(len(words) - i, len(self._words) - start)
        return next((n for n in range(most) if words[i + n] != self._words[start + n]), most)


def _words(text: str) -> tuple[list[str], list[tuple[int, int]]]:
    found = list(_WORD.finditer(text))
    return [word[0].lower() for word in found], [word.span() for word in found]
