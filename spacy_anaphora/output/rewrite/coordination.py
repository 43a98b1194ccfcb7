"""Taking "the fox and the crow" apart, and putting such phrases together."""

from collections.abc import Sequence

from ...text import english
from . import word_classes as classes
from .mentions import Mention, Mentions
from .phrases import Phrase
from .text import Text
from .trimming import strip_edges

_MOST_WORDS_READ = 60
_MOST_WORDS_WRITTEN = 20
_NESTING_WORDS = english.PREPOSITIONS | english.RELATIVE_WORDS | {"or", "nor", "("}


def conjuncts(text: Text, mentions: Mentions, mention: Mention) -> list[tuple[int, int]]:
    """The ranges that "and" joins to make the mention; none if it is no clear coordination."""
    start, end = strip_edges(text, mention.start, mention.end)
    if end - start > _MOST_WORDS_READ or all(text[i].low != "and" for i in range(start, end)):
        return []
    return _nested_mentions(text, mentions, start, end) or _split_at_separators(text, start, end)


def _nested_mentions(text: Text, mentions: Mentions, start: int, end: int) -> list[tuple[int, int]]:
    found: list[tuple[int, int]] = []
    i = start
    while i < end:
        ends = [
            m.end for m in mentions.starting_at(i) if m.end < end or (found and m.end <= end + 1)
        ]
        if not ends:
            return []
        found.append((i, max(ends)))
        i = max(ends)
        if i < end and text[i].low not in {",", "and"}:
            return []
        while i < end and text[i].low in {",", "and"}:
            i += 1
    return found if text[found[-1][0] - 1].low == "and" else []


def _split_at_separators(text: Text, start: int, end: int) -> list[tuple[int, int]]:
    found = []
    for i in range(start, end):
        if text[i].low in _NESTING_WORDS:
            return []
        if text[i].low in {",", "and"}:
            if classes.is_adjective(text[i - 1]):
                return []
            if i > start:
                found.append((start, i))
            start = i + 1
    return [*found, (start, end)] if text[start - 1].low == "and" and start < end else []


def coordinate(phrases: Sequence[Phrase]) -> Phrase | None:
    """Join phrases as "A, B and C", unless that would be very long or name two things alike."""
    texts = [text for phrase in phrases for text in phrase.conjuncts or [phrase.text]]
    if len(phrases) < 2 or len(set(texts)) < len(texts):
        return None
    joined = f"{', '.join(texts[:-1])} and {texts[-1]}"
    if joined.count(" ") >= _MOST_WORDS_WRITTEN:
        return None
    return Phrase(
        joined,
        "",
        is_plural=True,
        is_name=all(phrase.is_name for phrase in phrases),
        conjuncts=tuple(texts),
        confidence=min(phrase.confidence for phrase in phrases),
        complement=phrases[-1].complement,
        ends_in_plural=phrases[-1].ends_in_plural,
    )


def couple(text: Text, ranges: list[tuple[int, int]]) -> Phrase | None:
    """The phrase for "Mr. and Mrs. Holt", whose first conjunct cannot stand alone."""
    (start, first_end), (second, end) = ranges[0], ranges[-1]
    if len(ranges) > 2 or first_end - start > 1 or text[start].low not in english.TITLES:
        return None
    start, end = strip_edges(text, start, end)
    if not all(word.is_capitalised for word in text.words[second:end]):
        return None
    return Phrase(text.join(start, end), "", is_plural=True, is_name=True, is_definite=False)
