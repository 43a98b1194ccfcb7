"""Taking "the fox and the crow" apart, and putting such phrases together."""

from collections.abc import Sequence

from ...text import coordination, english
from ...text.grammar import word_classes as classes
from ...text.grammar.phrases import Phrase
from ...text.grammar.prose import Prose
from ...text.grammar.trimming import strip_edges
from .mentions import Mention, Mentions

_MOST_WORDS_READ = 60
_MOST_WORDS_WRITTEN = 20
_NESTING_WORDS = english.PREPOSITIONS | english.RELATIVE_WORDS | {"or", "nor", "("}


def conjuncts(text: Prose, mentions: Mentions, mention: Mention) -> list[tuple[int, int]]:
    """The ranges that "and" joins to make the mention; none if it is no clear coordination."""
    start, end = strip_edges(text, mention.start, mention.end)
    if end - start > _MOST_WORDS_READ or all(text[i].low != "and" for i in range(start, end)):
        return []
    words = [word.low for word in text.words[start : mention.end]]
    ends = {
        i - start: sorted((inner.end - start for inner in mentions.starting_at(i)), reverse=True)
        for i in range(start, end)
    }
    nested = coordination.conjuncts(words, (0, len(words)), ends)
    return [(start + a, start + b) for a, b in nested] or _split_at_separators(text, start, end)


def _split_at_separators(text: Prose, start: int, end: int) -> list[tuple[int, int]]:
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
        entities=frozenset().union(*(phrase.entities for phrase in phrases)),
        complement=phrases[-1].complement,
        ends_in_plural=phrases[-1].ends_in_plural,
    )


def couple(text: Prose, ranges: list[tuple[int, int]]) -> Phrase | None:
    """The phrase for "Mr. and Mrs. Holt", whose first conjunct cannot stand alone."""
    (start, first_end), (second, end) = ranges[0], ranges[-1]
    if len(ranges) > 2 or first_end - start > 1 or text[start].low not in english.TITLES:
        return None
    start, end = strip_edges(text, start, end)
    if not all(word.is_capitalised for word in text.words[second:end]):
        return None
    return Phrase(text.join(start, end), "", start, is_plural=True, is_name=True, is_definite=False)
