"""The mentions of one entity that could stand in for its pronouns."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ...text import english
from ...text.grammar import word_classes as classes
from ...text.grammar.naming import proper_names, usual_name
from ...text.grammar.phrases import Phrase, Referent, phrase_from
from ...text.grammar.prose import Prose
from ...text.grammar.trimming import find_core, is_clause, strip_edges
from ...text.names import Name, are_related, name_from, proper_words
from .clashes import Usage
from .coordination import conjuncts, couple
from .mentions import Mention, Mentions

# A pronoun bound by one of these refers to no particular thing.
_BINDERS = english.word_set(
    """any anybody anyone anything each either every everybody everyone everything few neither
    no nobody none nothing whichever whoever"""
)
# Distances are in words.
_NEAR_BEHIND = 300
_NEAR_AHEAD = 30
_MOST_TRIED = 6


@dataclass(frozen=True, slots=True)
class Candidate:
    """A mention, with either its phrase or the ranges that it coordinates."""

    mention: Mention
    phrase: Phrase | None = None
    conjuncts: tuple[tuple[int, int], ...] = ()


class Candidates:
    def __init__(
        self,
        text: Prose,
        mentions: Mentions,
        entity: int,
        referent: Referent,
        usage: Usage,
    ) -> None:
        self._text = text
        scored = (_with_predicate_score(mentions, m) for m in mentions.of_entity.get(entity, []))
        self._paths = mentions.paths.get(entity)
        own = [mention for mention in scored if self._paths or mentions.is_sure(mention.score)]
        found = [c for m in own if (c := _candidate(text, mentions, m, referent)) is not None]
        found = [
            c
            for c in found
            if c.phrase is None
            or (usage.suits(c.phrase, c.mention.label, referent) and not c.phrase.has_code)
        ]
        # The places of the mentions that have each head, and every mention's path to them.
        self._places: dict[str, set[int]] = {}
        self._sameness: dict[str, list[float]] = {}
        for candidate in found:
            for word in _telling_words(candidate):
                self._places.setdefault(word, set()).add(candidate.mention.place)
        with_phrase = {c.phrase: c for c in found if c.phrase}
        phrases = proper_names(text, list(with_phrase), referent)
        names = [with_phrase[phrase] for phrase in phrases]
        usual = usual_name(text, phrases, referent)
        self.name = with_phrase[usual] if usual else None
        self.name_words = {word for p in phrases for word in proper_words(name_from(p.text))}
        self._first_name = names[0].mention if names else None
        narrated = [name for name in names if not text[name.mention.start].quotation]
        self._personal_names = narrated if referent is Referent.PERSON else []
        self._descriptions = [
            candidate
            for candidate in found
            if not (candidate.phrase and candidate.phrase.is_name)
            and not mentions.is_predicate(candidate.mention)
        ]
        self._bound_until = _end_of_binding(text, mentions.of_entity.get(entity, []))
        self._descriptions.sort(key=lambda candidate: candidate.mention.end)
        self._head_counts = Counter(c.phrase.head for c in self._descriptions if c.phrase)

    def confidence(self, candidate: Candidate, mention: Mention) -> float:
        """The probability that the `mention` refers to what the candidate's words stand for."""
        if self._paths is None:
            return candidate.mention.score
        words = _telling_words(candidate)
        for word in words:
            if word not in self._sameness:
                self._sameness[word] = self._paths.to_any_of(self._places[word])
        return self._paths.corrected(max(self._sameness[word][mention.place] for word in words))

    def best_first(self, position: int) -> Iterator[Candidate]:
        """A few candidates for a pronoun at this word."""
        descriptions = self._descriptions if position >= self._bound_until else []
        split = bisect_right(descriptions, position, key=lambda c: c.mention.end)
        behind = descriptions[max(0, split - _MOST_TRIED) : split]
        near = [c for c in behind if position - c.mention.end <= _NEAR_BEHIND]
        is_named = self._first_name is not None and self._first_name.start < position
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

    def _local_name(self, position: int, usual: Candidate) -> Candidate:
        """Unrelated names may be two people merged, and the nearer is then the one meant."""
        split = bisect_right(self._personal_names, position, key=lambda c: c.mention.end)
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


def _name(candidate: Candidate) -> Name:
    return name_from(candidate.phrase.text if candidate.phrase else "")


def _with_predicate_score(mentions: Mentions, mention: Mention) -> Mention:
    """After "Ann is the mayor", Ann is in the entity as surely as the mayor is."""
    predicate = mentions.predicate_of(mention)
    return replace(mention, score=max(mention.score, predicate.score)) if predicate else mention


def _candidate(
    text: Prose, mentions: Mentions, mention: Mention, referent: Referent
) -> Candidate | None:
    if text[mention.start].low in english.PERSONAL_PRONOUNS and mention.end - mention.start == 1:
        return None
    can_be_many = referent in {Referent.MANY, Referent.UNKNOWN}
    if can_be_many and (ranges := conjuncts(text, mentions, mention)):
        if whole := couple(text, ranges):
            return Candidate(mention, replace(whole, confidence=mention.score))
        return Candidate(mention, conjuncts=tuple(ranges))
    number = mention.is_plural if mention.is_concrete else None
    phrase = phrase_from(text, mention.start, mention.end, referent, number)
    if phrase is None or _is_about_another_entity(text, mentions, mention, referent):
        return None
    if _is_fragment(text, mentions, mention, phrase):
        return None
    if not phrase.is_definite and not phrase.is_name and _modifies_a_noun(text, mentions, mention):
        return None
    if mention.is_plural is not None and not phrase.is_name:
        if mention.is_plural and not can_be_many:
            return None
        phrase = replace(phrase, is_plural=mention.is_plural)
    return Candidate(mention, replace(phrase, confidence=mention.score))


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


def _is_fragment(text: Prose, mentions: Mentions, mention: Mention, phrase: Phrase) -> bool:
    """Whether the mention's bounds cut a longer phrase: "wild [bees]", "[New] York"."""
    before, after = text[mention.start - 1], text[mention.end]
    if text.is_hyphen(mention.start - 1) or text.is_hyphen(mention.end):
        return True
    if phrase.is_name:
        last = text[mention.end - 1]
        goes_on = after.text.istitle() and classes.is_content(after) and not after.starts_sentence
        is_adjacent = after.gap == " " and last.is_capitalised
        return goes_on and is_adjacent and not mentions.starting_at(mention.end)
    if phrase.is_definite or text[mention.start].starts_sentence:
        return False
    follows_modifier = (
        classes.is_content(before) and text[mention.start - 2].low in english.ARTICLES
    )
    if (
        follows_modifier
        and mention.end - mention.start == 1
        and not mentions.ending_at(mention.start)
    ):
        return True
    return classes.is_adjective(before) or before.low in english.POSSESSIVE_DETERMINERS - {"her"}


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
