"""Cut a text into the windows of wordpieces that the encoder reads."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, compress
from operator import ne
from typing import Any

from ..text.words import Text

_SENTENCE_ENDS = frozenset(".?!\"':;,)-…—")
_MAX_NAME_PIECES = 8
_MAX_WORD_CHARACTERS = 200
_MAX_WORD_PIECES = 12
_MAX_REMEMBERED_WORDS = 50_000


class PieceSplitter:
    """A word's wordpieces: at least one, and few. A word that spells a special piece is plain."""

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self._pieces: dict[str, list[int]] = {}

    def __call__(self, word: str) -> list[int]:
        word = word[:_MAX_WORD_CHARACTERS]
        pieces = self._pieces.get(word)
        if pieces is None:
            if len(self._pieces) >= _MAX_REMEMBERED_WORDS:
                self._pieces.clear()
            backend = self._tokenizer.backend_tokenizer
            backend.encode_special_tokens = True
            backend.no_padding()
            pieces = backend.encode(word, add_special_tokens=False).ids
            pieces = pieces[: _MAX_WORD_PIECES - 1] + pieces[_MAX_WORD_PIECES - 1 :][-1:]
            pieces = self._pieces[word] = pieces or [self._tokenizer.unk_token_id]
        return pieces

    def framed(self, pieces: Sequence[int]) -> list[int]:
        """Between the special pieces that open and close a window."""
        return [self._tokenizer.cls_token_id, *pieces, self._tokenizer.sep_token_id]


@dataclass(frozen=True)
class Window:
    """Wordpiece ids, and where in them each of the window's own words begins and ends."""

    pieces: tuple[int, ...]
    firsts: list[int]
    lasts: list[int]


def make_windows(
    text: Text, split: Callable[[str], list[int]], size: int, context: int
) -> list[Window]:
    """Windows of at most `size` pieces, cut at sentence ends where there are any.

    Each word belongs to one window, which also sees up to `context` pieces of earlier text.
    """
    typed = [
        " " + word if space else word for word, space in zip(text.words, text.spaced, strict=True)
    ]
    pieces_of = {word: split(word) for word in set(typed)}
    # Each word's pieces, after the marks that it may have.
    marked = list(map(pieces_of.__getitem__, typed))
    sizes = list(map(len, marked))
    starts = _changes(text.sentences)
    for i in {*starts, *_changes(text.speakers)}:
        marked[i] = _marks(text, i, split) + marked[i]
    offsets = [0, *accumulate(map(len, marked))]
    start_offsets = [offsets[i] for i in starts]
    # Room to repeat the speaker's name where a window opens inside a turn.
    size -= _MAX_NAME_PIECES + 1 if any(text.speakers) else 0

    windows = []
    start = 0
    while start < len(text):
        left = min(bisect_left(offsets, offsets[start] - context), start)
        sentence = bisect_left(starts, left)
        if sentence < len(starts) and starts[sentence] < start:
            left = starts[sentence]
        room = size - (offsets[start] - offsets[left])
        remaining = offsets[-1] - offsets[start]
        end = max(bisect_right(offsets, offsets[start] + room) - 1, start + 1)
        if end < len(text):
            # Even shares, so that the last window is no stub.
            share = remaining / math.ceil(remaining / (0.95 * room))
            nearest = bisect_left(start_offsets, offsets[start] + share)
            cuts = [i for i in starts[max(nearest - 1, 0) : nearest + 1][::-1] if start < i <= end]
            if cuts and offsets[cuts[0]] - offsets[start] >= share / 2:
                end = cuts[0]

        in_turn = left > 0 and text.speakers[left] == text.speakers[left - 1] != ""
        pieces = _name(text.speakers[left], split) if in_turn else []
        shift = len(pieces) - offsets[left]
        pieces += chain.from_iterable(marked[left:end])
        lasts = [offset + shift - 1 for offset in offsets[start + 1 : end + 1]]
        firsts = [last + 1 - size for last, size in zip(lasts, sizes[start:end], strict=True)]
        windows.append(Window(tuple(pieces), firsts, lasts))
        start = end
    return windows


def batches(lengths: Sequence[int], rows: int) -> Iterator[list[int]]:
    """The numbers of the windows by length, as many to a batch as fit in `rows`."""
    batch: list[int] = []
    filled = 0
    for number in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and filled + lengths[number] > rows:
            yield batch
            batch, filled = [], 0
        batch.append(number)
        filled += lengths[number]
    if batch:
        yield batch


def _changes(values: Sequence[object]) -> list[int]:
    """Where each run of one value starts."""
    return list(compress(range(len(values)), map(ne, values, [None, *values])))


def _marks(text: Text, i: int, split: Callable[[str], list[int]]) -> list[int]:
    """What the encoder reads before word `i`: a break that no punctuation shows, and a name."""
    pieces: list[int] = []
    new_sentence = i > 0 and text.sentences[i] != text.sentences[i - 1]
    new_speaker = text.speakers[i] != (text.speakers[i - 1] if i else "")
    if (new_sentence and text.words[i - 1][-1] not in _SENTENCE_ENDS) or (new_speaker and i):
        pieces += split("\n")
    if new_speaker and text.speakers[i]:
        pieces += _name(text.speakers[i], split)
    return pieces


def _name(speaker: str, split: Callable[[str], list[int]]) -> list[int]:
    return split(" " + speaker)[:_MAX_NAME_PIECES] + split(":")[:1]
