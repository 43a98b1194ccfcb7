"""A Doc as the models and the rewriter read it, and the way back to its tokens."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

from spacy.attrs import SENT_START
from spacy.tokens import Doc, Span

from .quotations import find_quotations
from .sentences import sentence_starts
from .splitting import Piece, Words, split_words
from .surface import JOINER, LINE_END, MARKUP, UNREAD, Surface
from .typography import spacing
from .words import Bounds, Text

# The span group in which the user says who speaks each turn.
SPEAKERS = "speakers"
MAX_TOKENS = 300_000
_MAX_LABEL_TOKENS = 8
_STOPS = frozenset(".,;:!?")
# One line end is only a wrap.
_PARAGRAPH_BREAK = re.compile(rf"(?>{LINE_END})[^\S\r\n]*[\r\n]|\u2029")
_PLAIN_PHRASE = re.compile("[A-Za-z]+(?: [A-Za-z]+)*")
# A span's id, where it leaves out so many words of its first token and of its last.
_PART = re.compile(r"part:(\d+):(\d+)")


@dataclass(frozen=True)
class Reading:
    """Whitespace, markup, footnote marks and speakers' labels are no words.

    A merged token holds several words, and a word that a line end broke has several tokens.
    """

    doc: Doc
    text: Text
    # The first token of each word.
    tokens: list[int]
    surface: Surface
    places: Words

    @cached_property
    def pieces(self) -> list[Piece]:
        return self.places.pieces()

    @cached_property
    def _is_plain(self) -> bool:
        """Whether each word has a token of its own, and only one."""
        firsts = self.places.firsts
        return firsts == self.places.lasts and len(set(firsts)) == len(firsts)

    def span(self, bounds: Bounds, label: str = "") -> Span:
        """The tokens that hold the words. `bounds` gives the same words back."""
        start, end, part = self.tokens_of(bounds)
        return Span(self.doc, start, end, label, span_id=part)

    def bounds(self, span: Span) -> Bounds | None:
        """The words of a span, if it has any."""
        return self.words_of(span.start, span.end, part_of(span))

    def spelling(self, bounds: Bounds) -> str:
        """The words as they are written, on one line and without markup."""
        string, own = self.surface.string, slice(*bounds)
        starts, ends = self.places.starts[own], self.places.ends[own]
        phrase = string[starts[0] : ends[-1]] if starts else ""
        if _PLAIN_PHRASE.fullmatch(phrase) and phrase.count(" ") < len(starts):
            return phrase
        gaps = (string[a:b].strip(UNREAD + "_*") for a, b in zip(ends, starts[1:], strict=False))
        words = (
            string[a:b].replace(JOINER, "").lstrip("\ufeff")
            for a, b in zip(starts, ends, strict=True)
        )
        return "".join(" " * bool(gap) + word for gap, word in zip(["", *gaps], words, strict=True))

    def tokens_of(self, bounds: Bounds) -> tuple[int, int, str]:
        """The start, the end and the id of the words' span."""
        start, end = self.tokens[bounds[0]], self.places.lasts[bounds[1] - 1] + 1
        if self._is_plain or self.words_of(start, end, "") == bounds:
            return start, end, ""
        first, last = self._all_words_of(start, end)
        return start, end, f"part:{bounds[0] - first}:{last - bounds[1]}"

    def words_of(self, start: int, end: int, part: str) -> Bounds | None:
        start, end = self._all_words_of(start, end)
        if part and (left_out := _PART.fullmatch(part)):
            return start + int(left_out[1]), end - int(left_out[2])
        # The token "Vask.[12" is a mention of Vask.
        while not self._is_plain and end - start > 1 and self._is_glued_mark(end - 1):
            end -= 1
        return (start, end) if start < end else None

    def _all_words_of(self, start: int, end: int) -> Bounds:
        first = bisect_left(self.tokens, start)
        first -= first > 0 and self.places.lasts[first - 1] >= start
        return first, bisect_left(self.tokens, end)

    def _is_glued_mark(self, i: int) -> bool:
        return self.tokens[i] == self.tokens[i - 1] and self.text.words[i] in _STOPS


def part_of(span: Span) -> str:
    """Its id. That of a user's span may be a number that stands for no string."""
    strings: Any = span.doc.vocab.strings
    return span.id_ if span.id and span.id in strings else ""


def read(doc: Doc) -> Reading:
    """Read a Doc for the models, which have a limit on its length."""
    size = len(doc) - sum(len(span) - 1 for span in doc.spans.get(MARKUP, ()))
    if size > MAX_TOKENS:
        raise ValueError(
            f"The Doc has {size:,} tokens, and the limit is {MAX_TOKENS:,}. "
            "Split the text, for example into volumes or chapters."
        )
    return read_any_length(doc)


def read_any_length(doc: Doc) -> Reading:
    surface = Surface(doc)
    string = surface.string
    speaker_at, labels = _speakers(doc)
    places = split_words(surface, labels)
    words, tokens, offsets = places.words, list(places.firsts), places.starts
    between = zip(places.ends, offsets[1:], strict=False)
    gaps = [a < b and bool(string[a:b].strip(UNREAD)) for a, b in between]

    speakers, changes = [""] * len(words), []
    if SPEAKERS in doc.spans:
        speakers = [speaker_at[token] for token in tokens]
        changes = [i for i in range(1, len(words)) if speakers[i] != speakers[i - 1]]
    paragraphs = {bisect_right(offsets, gap.start()) for gap in _PARAGRAPH_BREAK.finditer(string)}
    spaced = spacing(words, [False, *gaps], paragraphs.union(changes))
    given = doc.to_array(SENT_START)
    marks = (given == 1).nonzero()[0].tolist()
    starts = set(paragraphs) if MARKUP in doc.spans else set()
    # `Doc.from_docs` marks where each Doc began, and leaves the other tokens open.
    if not doc.has_annotation("SENT_START", require_complete=True):
        marks += [turn.start for turn in doc.spans.get(SPEAKERS, ())]
        found = paragraphs | sentence_starts(words, spaced)
        starts.update(i for i in found if i < len(words) and not given[tokens[i]])
    starts.update(changes, (bisect_left(tokens, token) for token in marks))
    sentences = accumulate(map((starts - {0}).__contains__, range(len(words))), initial=0)

    quotations = _quotations(string, offsets, changes)
    text = Text(
        tuple(words), tuple(spaced), tuple(sentences)[1:], tuple(speakers), tuple(quotations)
    )
    return Reading(doc, text, tokens, surface, places)


def _quotations(string: str, offsets: Sequence[int], speaker_changes: list[int]) -> list[int]:
    """Each word's quotation. One holds its opening mark and not its closing one."""
    numbers = [0] * len(offsets)
    count = 0
    for left, right in pairwise([0, *(offsets[i] for i in speaker_changes), len(string)]):
        for start, end in find_quotations(string[left:right]):
            first, last = bisect_left(offsets, left + start), bisect_left(offsets, left + end)
            count += 1
            numbers[first:last] = [count] * (last - first)
    return numbers


def _speakers(doc: Doc) -> tuple[list[str], set[int]]:
    """Each token's speaker, and the tokens of labels ("Ann:") before turns or at their start."""
    speakers = [""] * len(doc)
    labels: set[int] = set()
    for turn in doc.spans.get(SPEAKERS, ()):
        speakers[turn.start : turn.end] = [" ".join(turn.label_.split())] * len(turn)
        label = "".join(turn.label_.split()).casefold() + ":"
        for size in range(1, _MAX_LABEL_TOKENS + 1):
            for start in (turn.start - size, turn.start):
                if start < 0 or not turn.label_:
                    continue
                if "".join(doc[start : start + size].text.split()).casefold() == label:
                    labels.update(range(start, start + size))
    return speakers, labels
