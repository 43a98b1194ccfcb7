"""Choosing the words that stand for an entity at one place in the text."""

from collections import Counter
from dataclasses import replace

from ...text import english
from ...text.grammar.naming import referent_of
from ...text.grammar.passage import Passage
from ...text.grammar.phrases import Phrase, Referent, phrase_from
from .candidates import Candidate, Candidates
from .clashes import Usage
from .coordination import coordinate
from .mentions import Mention, Mentions
from .pronouns import PRONOUNS

# How far possessors and members are followed: "Ann and Ann's aunt" takes two steps.
_MOST_STEPS = 2
_MOST_MEMBERS = 8


class Antecedents:
    def __init__(
        self, text: Passage, mentions: Mentions, *, min_confidence: float, first_second_person: bool
    ) -> None:
        self._text = text
        self._mentions = mentions
        self._min_confidence = min_confidence
        self._first_second_person = first_second_person
        self._candidates: dict[tuple[int, Referent], Candidates] = {}
        self._referents: dict[int, Referent] = {}
        self._speakers: dict[int, Phrase | None] = {}
        self._usages: dict[int, Usage] = {}

    def phrase_for_pronoun(
        self, mention: Mention, position: int, path: tuple[int, ...] = ()
    ) -> Phrase | None:
        """The phrase for the pronoun's entity at word `position`, if its gender fits."""
        pronoun = self._text[mention.start].low
        phrase = self.phrase_for(mention.entity, PRONOUNS[pronoun].referent, position, path)
        if phrase is None or not self._usage_of(mention.entity).gender_fits(pronoun, phrase):
            return None
        return phrase

    def phrase_for(
        self, entity: int, referent: Referent, position: int, path: tuple[int, ...] = ()
    ) -> Phrase | None:
        """The best phrase for the entity at word `position`. `path` holds the entities that
        are waiting for this one."""
        if entity in path or len(path) > _MOST_STEPS:
            return None
        if referent is Referent.UNKNOWN:
            referent = self.referent_of(entity)
        path = (*path, entity)
        can_be_many = referent in {Referent.MANY, Referent.UNKNOWN}
        if can_be_many and (phrase := self._from_members(entity, position, path)):
            return phrase
        candidates = self._candidates_of(entity, referent)
        if candidates.name is None and (speaker := self._speaker_of(entity)):
            return speaker
        for candidate in candidates.best_first(position):
            if phrase := self._completed(candidate, position, path):
                return phrase
        return None

    def referent_of(self, entity: int) -> Referent:
        """What most of the entity's pronouns say that it is."""
        if entity not in self._referents:
            self._referents[entity] = referent_of(self._text, self._mentions.bounds_of(entity))
        return self._referents[entity]

    def _usage_of(self, entity: int) -> Usage:
        if entity not in self._usages:
            self._usages[entity] = Usage(self._text, self._mentions.of_entity.get(entity, []))
        return self._usages[entity]

    def _candidates_of(self, entity: int, referent: Referent) -> Candidates:
        if (entity, referent) not in self._candidates:
            usage = self._usage_of(entity)
            self._candidates[entity, referent] = Candidates(
                self._text, self._mentions, entity, referent, usage, self._min_confidence
            )
        return self._candidates[entity, referent]

    def _speaker_of(self, entity: int) -> Phrase | None:
        """The label of the turns in which the entity says "I"."""
        if entity not in self._speakers:
            labels = Counter(
                word.speaker
                for mention in self._mentions.of_entity.get(entity, [])
                if (word := self._text[mention.start]).low in {"i", "me", "my", "mine"}
                and mention.end - mention.start == 1
                and mention.score >= self._min_confidence
                and word.speaker
                and not word.quotation
            )
            label = " ".join(next(iter(labels)).split()) if len(labels) == 1 else ""
            if label.isalpha() and label.islower() and len(label) > 1:
                label = "the " + label
            self._speakers[entity] = Phrase(label, "", is_name=True) if label else None
        return self._speakers[entity]

    def _from_members(self, entity: int, position: int, path: tuple[int, ...]) -> Phrase | None:
        members = self._mentions.members.get(entity, [])
        if not members or len(members) > _MOST_MEMBERS:
            return None
        phrases = []
        for member, score in sorted(members, key=lambda pair: self._first_position(pair[0])):
            phrase = self.phrase_for(member, Referent.UNKNOWN, position, path)
            if phrase is None or score < self._min_confidence:
                return None
            phrases.append(replace(phrase, confidence=min(score, phrase.confidence)))
        return coordinate(phrases)

    def _first_position(self, entity: int) -> int:
        return next((mention.start for mention in self._mentions.of_entity.get(entity, [])), 0)

    def _completed(
        self, candidate: Candidate, position: int, path: tuple[int, ...]
    ) -> Phrase | None:
        mention = candidate.mention
        if candidate.phrase is not None:
            return self._with_possessor(candidate.phrase, mention.start, position, path)
        phrases: list[Phrase] = []
        for start, end in candidate.conjuncts[: _MOST_MEMBERS + 1]:
            phrase = None
            if inner := self._mentions.covering(start, end):
                phrase = self.phrase_for(inner.entity, Referent.UNKNOWN, position, path)
            if phrase is None and (own := phrase_from(self._text, start, end, Referent.UNKNOWN)):
                phrase = self._with_possessor(own, start, position, path)
            if phrase is None or len(phrases) == _MOST_MEMBERS:
                return None
            phrases.append(replace(phrase, confidence=min(mention.score, phrase.confidence)))
        return coordinate(phrases)

    def _with_possessor(
        self, phrase: Phrase, source: int, position: int, path: tuple[int, ...]
    ) -> Phrase | None:
        """Put the owner's phrase in place of the "his" of "his tractor"."""
        text = self._text
        same_voice = (text[source].quotation, text[source].speaker) == (
            text[position].quotation,
            text[position].speaker,
        )
        if phrase.possessor is None:
            return phrase if same_voice or not phrase.is_speaker_bound else None
        pronoun = text[phrase.possessor].low
        can_stay = same_voice and pronoun not in english.THIRD_PERSON_PRONOUNS
        mention = self._mentions.covering(phrase.possessor, phrase.possessor + 1)
        is_sure = mention is not None and mention.score >= self._min_confidence
        if (
            mention
            and is_sure
            and pronoun in PRONOUNS
            and (self._first_second_person or not can_stay)
        ):
            owner = self.phrase_for_pronoun(mention, position, path)
            if owner is not None:
                return replace(
                    phrase,
                    text=f"{owner.possessive(text.apostrophe)} {phrase.text}",
                    possessor=None,
                    confidence=min(phrase.confidence, mention.score, owner.confidence),
                )
        return (
            replace(phrase, text=f"{pronoun} {phrase.text}", possessor=None) if can_stay else None
        )
