"""The mentions of one entity that could stand in for its pronouns."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ...text import english
from ...text.grammar.naming import proper_names, usual_name
from ...text.grammar.phrases import Phrase, Referent, phrase_from
from ...text.grammar.prose import Prose
from ...text.grammar.trimming import find_core, is_clause, strip_edges
from ...text.names import Name, are_related, name_from, proper_words
from ...text.terms import terms_of
from .clashes import Usage, type_fits
from .coordination import conjuncts, couple
from .mentions import Mention, Mentions

# A pronoun bound by one of these refers to no particular thing.
_BINDERS = english.word_set(
    """any anybody anyone anything each either every everybody everyone everything few neither
    no nobody none nothing whichever whoever"""
)
# Before a noun, as in "U.S. law", these lack the article that they need elsewhere.
_ARTICLED_NAME = re.compile(r"U\.?(S\.?A?|K|N)\.?|EU|United (States|Kingdom|Nations).*")
# Distances are in words.
_NEAR_BEHIND = 300
_NEAR_AHEAD = 30
_MOST_TRIED = 6
_MOST_WORDINGS = 12


class Candidate(NamedTuple):
    """A mention, with either its phrase or the ranges that it coordinates."""

    mention: Mention
    phrase: Phrase | None = None
    conjuncts: tuple[tuple[int, int], ...] = ()

    @property
    def end(self) -> int:
        """From here on it is known: "the firm" is, inside "the firm that sold its plant"."""
        head = self.mention.head
        return self.mention.end if head is None or self.phrase is None else head + 1


class Candidates:
    def __init__(
        self,
        text: Prose,
        mentions: Mentions,
        entity: int,
        referent: Referent,
        usage: Usage,
        *,
        lenient: bool,
    ) -> None:
        """With `lenient`, predicates and phrases that clash with the pronoun are last resorts."""
        self._text = text
        scored = (_with_predicate_score(mentions, m) for m in mentions.of_entity.get(entity, []))
        self._paths = mentions.paths.get(entity)
        own = [mention for mention in scored if self._paths or mentions.is_sure(mention.score)]
        found = [c for m in own if (c := _candidate(text, mentions, m, referent)) is not None]
        found = [c for c in found if c.phrase is None or not c.phrase.has_code]
        suiting = {
            c: c.phrase is None or usage.suits(c.phrase, c.mention.label, referent) for c in found
        }
        found = [c for c in found if lenient or suiting[c]]
        # The mentions that have each telling word, and every mention's path to them.
        self._sources: dict[str, list[Mention]] = {}
        self._sameness: dict[str, list[float]] = {}
        for candidate in found:
            for word in {*_telling_words(candidate), _whole(candidate)}:
                self._sources.setdefault(word, []).append(candidate.mention)
        named = [c for c in found if c.phrase and c.phrase.is_name]
        if lenient:
            named = [c for c in named if type_fits(c.mention.label, referent)] or named
        with_phrase = {c.phrase: c for c in found if c.phrase and not c.phrase.is_name}
        with_phrase |= {c.phrase: c for c in named if c.phrase}
        phrases = proper_names(text, list(with_phrase), referent)
        names = [with_phrase[phrase] for phrase in phrases]
        usual = usual_name(text, phrases, referent)
        self.name = with_phrase[usual] if usual else None
        self.name_words = {word for p in phrases for word in proper_words(name_from(p.text))}
        self._first_name = names[0].mention if names else None
        narrated = [name for name in names if not text[name.mention.start].quotation]
        self._personal_names = narrated if referent is Referent.PERSON else []
        described = [c for c in found if not (c.phrase and c.phrase.is_name)]
        described.sort(key=lambda candidate: candidate.end)
        is_plain = {c: suiting[c] and not mentions.is_predicate(c.mention) for c in described}
        self._descriptions = [c for c in described if is_plain[c]]
        self._last_resorts = [c for c in described if lenient and not is_plain[c]]
        self._bound_until = _end_of_binding(text, mentions.of_entity.get(entity, []))
        self._head_counts = Counter(c.phrase.head for c in self._descriptions if c.phrase)
        # Where each wording first comes.
        wordings = {_whole(c): c for c in reversed(self._descriptions)}
        self._wordings = sorted(wordings.values(), key=lambda c: c.end)[:_MOST_WORDINGS]

    def path_to(
        self, candidate: Candidate, mention: Mention, *, verbatim: bool = False
    ) -> tuple[float, list[Mention]]:
        """The probability that the `mention` refers to what the candidate's words stand for, and
        the mentions that have those words: all of them with `verbatim`, else its noun or name."""
        if self._paths is None:
            return candidate.mention.score, [candidate.mention]
        # A word of its own proves nothing.
        own = {word.low for word in self._text.words[mention.start : mention.end] if verbatim}
        is_name = candidate.phrase is not None and candidate.phrase.is_name
        words = [w for w in _telling_words(candidate) if w not in own and (is_name or not verbatim)]
        words = words or [_whole(candidate)]
        for word in words:
            if word not in self._sameness:
                places = {source.place for source in self._sources[word]}
                self._sameness[word] = self._paths.to_any_of(places)
        best = max(words, key=lambda word: self._sameness[word][mention.place])
        return self._paths.corrected(self._sameness[best][mention.place]), self._sources[best]

    def fullest_first(self, position: int, head: str = "") -> Iterator[Candidate]:
        """The earlier phrases that say most, for a description with this head or for a pronoun.

        They are a name, the first description, and any with the same noun. Others are epithets.
        """
        if self.name and self._is_named_before(position):
            yield self._local_name(position, self.name)
        earlier = [c for c in self._wordings if c.end <= position]
        if earlier and position >= self._bound_until:
            heads = {head or self._head_counts.most_common(1)[0][0]} if self._head_counts else ()
            alike = [c for c in earlier[1:] if c.phrase and c.phrase.head in heads]
            yield from sorted([earlier[0], *alike], key=lambda c: -self._size(c))

    def best_first(self, position: int) -> Iterator[Candidate]:
        """A few candidates for a pronoun at this word."""
        descriptions = self._descriptions if position >= self._bound_until else []
        split = bisect_right(descriptions, position, key=lambda c: c.end)
        behind = descriptions[max(0, split - _MOST_TRIED) : split]
        near = [c for c in behind if position - c.end <= _NEAR_BEHIND]
        is_named = self._is_named_before(position)
        if self.name and is_named:
            yield self._local_name(position, self.name)
        # The usual noun is safer than the latest, which is often an epithet.
        yield from sorted(near, key=self._rank)
        if self.name and not is_named:
            yield self.name
        for candidate in descriptions[split : split + 1]:
            if 0 < candidate.mention.start - position <= _NEAR_AHEAD and self._is_known(candidate):
                yield candidate
        yield from sorted(behind[: len(behind) - len(near)], key=self._rank)
        split = bisect_right(self._last_resorts, position, key=lambda c: c.end)
        if position >= self._bound_until:
            yield from self._last_resorts[max(0, split - 1) : split]

    def _is_named_before(self, position: int) -> bool:
        return self._first_name is not None and self._first_name.start < position

    def _size(self, candidate: Candidate) -> int:
        if candidate.phrase:
            return len(terms_of(candidate.phrase.fuller().text))
        return len(terms_of(self._text.join(candidate.mention.start, candidate.mention.end)))

    def _local_name(self, position: int, usual: Candidate) -> Candidate:
        """Unrelated names may be two people merged, and the nearer is then the one meant."""
        split = bisect_right(self._personal_names, position, key=lambda c: c.end)
        if not split:
            return usual
        latest = self._personal_names[split - 1]
        is_near = position - latest.mention.end <= _NEAR_BEHIND
        return latest if is_near and not are_related(_name(latest), _name(usual)) else usual

    def _rank(self, candidate: Candidate) -> tuple[bool, int]:
        is_quoted = bool(self._text[candidate.mention.start].quotation)
        if candidate.phrase is None:
            return is_quoted, -1
        return is_quoted, -self._head_counts[candidate.phrase.head]

    def _is_known(self, candidate: Candidate) -> bool:
        """An indefinite phrase introduces its referent, so "the" cannot come before it."""
        first = self._text[candidate.mention.start].low
        if self._text[candidate.mention.start + 1].low == "same":
            return False  # It points back, so it cannot be moved up.
        return first not in {"a", "an", "one"} | english.QUANTIFIERS


def _telling_words(candidate: Candidate) -> list[str]:
    """Mentions that share one of these stand or fall together: "Ann Lee", "Ann" and "Lee"."""
    phrase = candidate.phrase
    if phrase is None or not phrase.head:
        return [""]
    return [*proper_words(name_from(phrase.text)), phrase.head] if phrase.is_name else [phrase.head]


def _whole(candidate: Candidate) -> str:
    """Its wording, as no telling word is spelt."""
    return f" {candidate.phrase.fuller().text if candidate.phrase else ''}"


def _name(candidate: Candidate) -> Name:
    return name_from(candidate.phrase.text if candidate.phrase else "")


def _with_predicate_score(mentions: Mentions, mention: Mention) -> Mention:
    """After "Ann is the mayor", Ann is in the entity as surely as the mayor is."""
    predicate = mentions.predicate_of(mention)
    return mention._replace(score=max(mention.score, predicate.score)) if predicate else mention


def _candidate(
    text: Prose, mentions: Mentions, mention: Mention, referent: Referent
) -> Candidate | None:
    if text[mention.start].low in english.PERSONAL_PRONOUNS and mention.end - mention.start == 1:
        return None
    can_be_many = referent in {Referent.MANY, Referent.UNKNOWN}
    if can_be_many and (ranges := conjuncts(text, mentions, mention)):
        if whole := couple(text, ranges):
            return Candidate(mention, whole._replace(confidence=mention.score))
        return Candidate(mention, conjuncts=tuple(ranges))
    is_parsed = mention.head is not None
    number = mention.is_plural if mention.is_concrete or is_parsed else None
    phrase = phrase_from(text, mention.start, mention.end, referent, number, mention.head)
    if phrase is None:
        return None
    if not is_parsed and _is_about_another_entity(text, mentions, mention, referent):
        return None
    if not phrase.is_definite and not phrase.is_name and _modifies_a_noun(text, mentions, mention):
        return None
    if phrase.is_name and _ARTICLED_NAME.fullmatch(phrase.text):
        phrase = phrase._replace(text=f"the {phrase.text}")
    if mention.is_plural is not None and not phrase.is_name:
        if mention.is_plural and not can_be_many:
            return None
        phrase = phrase._replace(is_plural=mention.is_plural)
    return Candidate(mention, phrase._replace(confidence=mention.score))


def _is_about_another_entity(
    text: Prose, mentions: Mentions, mention: Mention, referent: Referent
) -> bool:
    """Whether trimming left the subject of a clause, or the first item of a list."""
    start, end = strip_edges(text, mention.start, mention.end)
    core = find_core(text, start, end)
    if core is None or core.end == end or referent is Referent.PERSON:
        return False
    inner = mentions.covering(core.start, core.end)
    if inner is not None and inner.entity != mention.entity:
        return not _is_same_phrase(mentions, inner, mention)
    fills_sentence = text[start].starts_sentence and text[end].low in {".", "!", "?", ""}
    return (fills_sentence and core.lost_restriction) or is_clause(text, start, end)


def _is_same_phrase(mentions: Mentions, inner: Mention, outer: Mention) -> bool:
    """The detector may give a phrase both with its modifier and without."""
    is_alike = (inner.label, inner.is_plural) == (outer.label, outer.is_plural)
    is_known = outer.is_concrete and outer.is_plural is not None
    return is_alike and is_known and len(mentions.of_entity[inner.entity]) == 1


def _modifies_a_noun(text: Prose, mentions: Mentions, mention: Mention) -> bool:
    """As "bus" does in "the bus stop": it has no determiner of its own."""
    return text[mention.end].low not in english.PREPOSITIONS and any(
        other.end > mention.end and other.end - mention.end <= 2
        for start in range(mention.start - 3, mention.start + 1)
        for other in mentions.starting_at(start)
    )


def _end_of_binding(text: Prose, mentions: list[Mention]) -> int:
    """After the sentence of "every joke", a text may go on to speak of "the joke"."""
    for mention in mentions:
        first = text[mention.start].low
        if first not in english.PERSONAL_PRONOUNS or mention.end - mention.start > 1:
            return text.rest_of_sentence(mention.start).stop if first in _BINDERS else 0
    return 0
