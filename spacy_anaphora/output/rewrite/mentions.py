"""The Doc's entities as ranges of words, indexed by position."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from spacy.tokens import Doc

from ...annotation import Entity
from ...annotation.details import entity_details, replacement_fit
from ...annotation.view import view_of
from ...text import english
from ...text.grammar.naming import own_label
from ...text.grammar.prose import Prose
from ...text.grammar.word_classes import is_adjective, is_adverb
from ...text.words import Bounds
from .paths import Paths

_MIN_CONFIDENCE = 0.5
_MIN_FOR_DESCRIPTIONS = 0.7
_COPULAS = english.FINITE_BE | english.word_set(
    "'s be been being become becomes became remain remains remained seem seems seemed"
)
_PREDICATE_MARKERS = english.word_set("as called named considered elected appointed dubbed")


_NAMING_VERBS = english.word_set("call calls called calling name names named naming")


class Mention(NamedTuple):
    """Words `start` to `end` (exclusive) of a Prose."""

    start: int
    end: int
    entity: int
    score: float
    # Its place among the entity's mentions, and its type, number and head word if known.
    place: int = 0
    label: str = ""
    is_plural: bool | None = None
    head: int | None = None

    @property
    def is_concrete(self) -> bool:
        """Whether its type is one that no verb or clause has."""
        return self.label not in {"", "event", "abstract", "time"}


class Mentions:
    def __init__(self, doc: Doc, text: Prose, min_confidence: float | None = None) -> None:
        self._text, self._min_confidence = text, min_confidence
        self.of_entity: dict[int, list[Mention]] = {}
        # For the entities whose links the ranker has recorded.
        self.paths: dict[int, Paths] = {}
        self._by_start: dict[int, list[Mention]] = defaultdict(list)
        self._by_end: dict[int, list[Mention]] = defaultdict(list)
        # For a mention that lies inside another of the same entity, that other.
        self.containers: dict[Mention, Mention] = {}
        self.entities: dict[int, Entity] = {e.id: e for e in doc._.discourse_entities}
        self.fit = replacement_fit(doc)
        every = list(self.entities.values())
        for entity, details in zip(every, entity_details(doc, every), strict=True):
            scores = entity.scores
            if details.links:
                paths = self.paths[entity.id] = Paths(details.links, scores, details.path_fit)
                scores = list(map(paths.corrected, scores))
            found = [
                Mention(
                    *bounds,
                    entity.id,
                    # Whose "I" it is in a labelled turn is the user's word, and no guess.
                    1.0 if own_label(text, bounds) else float(scores[place]),
                    place,
                    details.types[place],
                    details.plural[place],
                    None if (head := details.heads[place]) is None else bounds[0] + head,
                )
                for place, span in enumerate(entity.mentions)
                if (bounds := text.reading.bounds(span))
            ]
            self._add(entity.id, found)
        # For each group, its members' entity ids and scores.
        self.members: dict[int, list[tuple[int, float]]] = {
            plural.entity.id: [
                (member.id, float(score))
                for member, score in zip(plural.members, plural.scores, strict=True)
            ]
            for plural in doc._.plural_entities
        }
        # The label of each member who speaks and is never mentioned.
        self.unmentioned = {own.id: own.speaker for own in view_of(doc).unmentioned}
        self.non_referring = set(map(text.reading.bounds, doc.spans.get("non_referring", ())))

    def _add(self, entity: int, mentions: list[Mention]) -> None:
        mentions.sort(key=lambda mention: (mention.start, -mention.end))
        self.of_entity[entity] = mentions
        outer = None
        for mention in mentions:
            self._by_start[mention.start].append(mention)
            self._by_end[mention.end].append(mention)
            if outer and mention.end <= outer.end:
                self.containers[mention] = outer
            else:
                outer = mention

    def in_text_order(self, words: range | None = None) -> Iterator[Mention]:
        """Those that start among these words, or all. Outer ones come before those inside them."""
        for i in sorted(self._by_start) if words is None else words:
            if own := self._by_start.get(i):
                yield from sorted(own, key=lambda mention: -mention.end) if own[1:] else own

    def is_sure(self, confidence: float, entity: int | None = None) -> bool:
        """Enough for a replacement: by the user's threshold, else by the model's for a path."""
        if self._min_confidence is not None:
            return confidence >= self._min_confidence
        paths = None if entity is None else self.paths.get(entity)
        return confidence >= (paths.threshold if paths else _MIN_CONFIDENCE)

    def is_sure_of_description(self, confidence: float, entity: int) -> bool:
        """By default it needs more than a pronoun, as it already says something that is true."""
        is_enough = self._min_confidence is not None or confidence >= _MIN_FOR_DESCRIPTIONS
        return is_enough and self.is_sure(confidence, entity)

    def latest(self, entity: int, position: int) -> Mention | None:
        """Its last mention that starts at or before this word, else its first."""
        own = self.of_entity.get(entity, [])
        after = bisect_right(own, position, key=lambda mention: mention.start)
        return own[max(after - 1, 0)] if own else None

    def bounds_of(self, entity: int) -> list[Bounds]:
        return [(mention.start, mention.end) for mention in self.of_entity.get(entity, [])]

    def starting_at(self, i: int) -> list[Mention]:
        return self._by_start.get(i, [])

    def ending_at(self, i: int) -> list[Mention]:
        return self._by_end.get(i, [])

    def covering(self, start: int, end: int) -> Mention | None:
        """The mention of exactly these words."""
        return next((mention for mention in self.starting_at(start) if mention.end == end), None)

    def is_stranger_to_its_row(self, mention: Mention) -> bool:
        """In a table, a cell speaks of its own row, whatever the text before it was about."""
        row = self._text[mention.start].row
        if row is None or own_label(self._text, (mention.start, mention.end)):
            return False
        own = self.of_entity[mention.entity]
        first = own[bisect_left(own, row.start, key=lambda other: other.start)]
        return (
            self._text[first.start].low in english.PERSONAL_PRONOUNS
            and first.end == first.start + 1
        )

    def is_predicate(self, mention: Mention) -> bool:
        """Whether the mention says what something is, as in "she is a pilot"."""
        text = self._text
        i = mention.start - 1
        while i > mention.start - 4 and is_adverb(text[i]) and text[i].low not in {"there", "here"}:
            i -= 1
        if text[mention.start].starts_sentence:
            return False
        if text[i].low in _PREDICATE_MARKERS and text[i].low != "as":
            return any(
                m.entity == mention.entity for m in self.ending_at(i) + self.ending_at(i - 1)
            )
        if text[i].low == "as":
            is_example = text[i - 1].low in {"such", "well", "soon"} or is_adjective(text[i - 1])
            return not is_example and not text[i].starts_sentence
        # "There was a clerk" introduces the clerk.
        is_existential = any(
            text[j].low in {"there", "here"}
            and not any(text[k].starts_sentence for k in range(j + 1, i + 1))
            for j in range(i - 3, i)
        )
        is_question = text[i].starts_sentence or (
            text[i - 1].starts_sentence and text[i - 1].low in english.QUESTION_WORDS
        )
        return text[i].low in _COPULAS and not is_existential and not is_question

    def predicate_of(self, subject: Mention) -> Mention | None:
        """The mention of the same entity that follows "is" after this one."""
        seen_copula = self._text[subject.start - 1].low in _NAMING_VERBS
        for i in range(subject.end, subject.end + 6):
            word = self._text[i]
            if seen_copula or self._text[subject.start - 1].low in _COPULAS:
                for mention in self.starting_at(i):
                    if mention.entity == subject.entity:
                        return mention
            seen_copula |= word.low in _COPULAS or word.low in _PREDICATE_MARKERS
            is_link = word.low in _COPULAS or word.low in _PREDICATE_MARKERS or word.low == "known"
            if not (is_link or word.low in english.AUXILIARIES or is_adverb(word)):
                break
        return None
