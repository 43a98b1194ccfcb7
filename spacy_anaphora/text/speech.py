"""A text's quotations as whole spans of words, and which of them someone speaks."""

import re
from bisect import bisect_right
from itertools import groupby
from typing import NamedTuple

from . import english
from .quotations import find_quotations
from .reading import Reading
from .words import Text

_MARKS = frozenset("\"'")
_STOPS = frozenset(".,;:!?—-")
_LEAST_SENTENCE_WORDS = 5
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\u2029")
_CLOSED_LINE = re.compile(r"""(?<=[.!?:"”’'])[^\S\n]{0,8}\n""")
_LONGEST_WRAPPED_LINE = 120


class Quote(NamedTuple):
    """Words `start` to `end`, with the marks."""

    start: int
    end: int
    # Its last character that is no quotation mark.
    last: str
    is_speech: bool


def quotes_of(text: Text) -> list[Quote]:
    """Speech that runs on over several paragraphs is one. A tag inside it makes it two."""
    bounds: list[list[int]] = []
    done, is_open = 0, False
    for number, run in groupby(text.quotations):
        start, done = done, done + len(list(run))
        if not number:
            continue
        if not (
            is_open and bounds[-1][1] == start and text.speakers[start - 1] == text.speakers[start]
        ):
            bounds.append([start, done])
        is_closed = done < len(text) and text.words[done] in _MARKS and not text.quotations[done]
        bounds[-1][1], is_open = done + is_closed, not is_closed and text.words[start] in _MARKS
    return [_quote(text, start, end) for start, end in bounds]


def _quote(text: Text, start: int, end: int) -> Quote:
    """Speech is set off by punctuation or a tag. A title or a term runs on with its sentence."""
    inner = [bare for word in text.words[start:end] if (bare := word.strip("\"'_"))]
    first = next((word for word in inner if word[0].isalnum()), "")
    if not first:
        return Quote(start, end, "", False)
    before = text.words[start - 1].lower() if start else "."
    after = text.words[end].lower() if end < len(text) else "."
    opens_freely = (
        not before[-1].isalnum()
        or before in english.SPEECH_VERBS
        or text.sentences[start] != text.sentences[start - 1]
    ) and before != "("
    has_stop = inner[-1][-1] in _STOPS
    is_capitalised = not first[0].islower()
    if opens_freely:
        is_subject = after in english.AUXILIARIES or after in english.PREPOSITIONS
        is_long = len(inner) >= _LEAST_SENTENCE_WORDS
        is_speech = has_stop or ((is_capitalised or is_long) and not is_subject)
    else:
        is_speech = is_capitalised and has_stop and len(inner) > _LEAST_SENTENCE_WORDS
    return Quote(start, end, inner[-1][-1], is_speech)


def margins(reading: Reading, quote: Quote) -> tuple[int, int]:
    """How many characters of its first token, and of its last, are not part of it."""
    places, last = reading.places, quote.end - 1
    start = reading.surface.offset(places.firsts[quote.start], places.starts[quote.start])
    end = reading.surface.offset(places.lasts[last], places.ends[last])
    tokens = reading.doc[places.firsts[quote.start] : places.lasts[last] + 1]
    return start - tokens.start_char, tokens.end_char - end


def paragraph_starts(reading: Reading) -> list[int]:
    """The first word of each paragraph but the first. In unwrapped text, a line is one."""
    string = reading.surface.string
    breaks = [gap.start() for gap in _BLANK_LINE.finditer(string)]
    if not breaks or max(map(len, string.split("\n"))) > _LONGEST_WRAPPED_LINE:
        breaks += [gap.end() - 1 for gap in _CLOSED_LINE.finditer(string)]
    offsets = reading.places.starts
    return sorted({bisect_right(offsets, gap) for gap in breaks} - {0, len(offsets)})


def own_words(reading: Reading, quote: Quote) -> set[int]:
    """The words of a quotation that are not in one that its speaker quotes in turn."""
    words = range(quote.start + 1, quote.end)
    mark = reading.text.words[quote.start]
    if not (_MARKS - {mark}).intersection(reading.text.words[words.start : words.stop]):
        return set(words)
    places = reading.places
    origin = places.ends[quote.start]
    string = reading.surface.string[origin : places.ends[quote.end - 1]]
    # Its own mark opens each further paragraph.
    string = re.sub('["“”«»]' if mark == '"' else "‘" if mark == "'" else "—", " ", string)
    inner = find_quotations(string)
    starts = [start for start, _ in inner]

    def is_inner(offset: int) -> bool:
        i = bisect_right(starts, offset)
        return i > 0 and offset < inner[i - 1][1]

    return {i for i in words if not is_inner(places.starts[i] - origin)}
