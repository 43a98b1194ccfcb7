"""The words that could stand for an entity at one place in the text."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from ...text import english
from ...text.grammar.naming import is_pronoun, own_label, referent_of, speaker_of
from ...text.grammar.phrases import Phrase, Referent, phrase_from
from ...text.grammar.prose import Prose
from ...text.grammar.trimming import strip_edges
from ...text.names import name_from
from ...text.terms import terms_of
from .candidates import Candidate, Candidates
from .clashes import Usage
from .coordination import coordinate
from .mentions import Mention, Mentions
from .pronouns import PRONOUNS

# How far possessors and members are followed: "Ann and Ann's aunt" takes two steps.
_MOST_STEPS = 2
_MOST_MEMBERS = 8
_OF_A_PARTY = english.WE_FORMS | english.YOU_FORMS


class Offer(NamedTuple):
    """A phrase, whose confidence is that of its path. A group's members have no `source`."""

    phrase: Phrase
    source: Mention | None = None
    # The entity's mentions that have the same words, in text order.
    sources: Sequence[Mention] = ()


class Antecedents:
    def __init__(self, text: Prose, mentions: Mentions, *, first_second_person: bool) -> None:
        self._text = text
        self._mentions = mentions
        self._first_second_person = first_second_person
        self._candidates: dict[tuple[int, Referent, bool], Candidates] = {}
        self._referents: dict[int, Referent] = {}
        self._speakers: dict[int, str | None] = {}
        self._usages: dict[int, Usage] = {}

    def for_pronoun(
        self, mention: Mention, *, fullest: bool = False, lenient: bool = False
    ) -> Iterator[Offer]:
        """Best first, however unsure. Unless `lenient`, none clashes with the pronoun."""
        return self._for_pronoun(mention, mention.start, (), fullest=fullest, lenient=lenient)

    def for_description(self, mention: Mention, own: Phrase, *, lenient: bool) -> Iterator[Offer]:
        """The phrases that say more than the description's `own`, best first."""
        entity, position = mention.entity, mention.start
        referent = Referent.MANY if own.is_plural else self.referent_of(entity)
        if referent is Referent.MANY and not own.is_plural:
            referent = Referent.UNKNOWN
        candidates = self._candidates_of(entity, referent, lenient=lenient)
        found = [*candidates.fullest_first(position, own.head), *filter(None, [candidates.name])]
        offers = chain(
            self._from_members(mention, position, (entity,)) if own.is_plural else (),
            self._offers(candidates, found, mention, position, (entity,), verbatim=True),
            self._from_label(entity),
        )
        return (
            offer._replace(phrase=_as_definite(offer.phrase, own))
            for offer in offers
            if _can_replace(offer.phrase, own, mention.label)
        )

    def phrase_for(
        self, mention: Mention, position: int, path: tuple[int, ...] = ()
    ) -> Phrase | None:
        """The best sure phrase for the mention's entity at word `position`.

        `path` holds the entities that are waiting for this one.
        """
        offers = self._for_entity(mention, self.referent_of(mention.entity), position, path)
        return self._first_sure(offers, mention.entity)

    def confidence_of_name(self, mention: Mention) -> float:
        """That the mention refers to the bearer of its entity's name. 1 if it has none."""
        candidates = self._candidates_of(mention.entity, self.referent_of(mention.entity))
        return candidates.path_to(candidates.name, mention)[0] if candidates.name else 1.0

    def is_naming(self, mention: Mention, end: int) -> bool:
        """Whether the mention, cut before word `end`, names its entity as well as the text can."""
        candidates = self._candidates_of(mention.entity, self.referent_of(mention.entity))
        bounds = mention.start, min(mention.end, end)
        if candidates.name is None:
            return not is_pronoun(self._text, bounds)
        words = name_from(self._text.join(*strip_edges(self._text, *bounds)))
        return not candidates.name_words.isdisjoint(words)

    def _for_pronoun(
        self,
        mention: Mention,
        position: int,
        path: tuple[int, ...],
        *,
        fullest: bool = False,
        lenient: bool = False,
    ) -> Iterator[Offer]:
        entity, word = mention.entity, self._text[mention.start].low
        pronoun, usage = PRONOUNS[word], self.usage_of(entity)
        referent = (
            self.referent_of(entity) if pronoun.referent is Referent.UNKNOWN else pronoun.referent
        )
        offers = self._for_entity(
            mention,
            referent,
            position,
            path,
            label_last=pronoun.person == 3,
            fullest=fullest,
            lenient=lenient,
        )
        if label := own_label(self._text, (mention.start, mention.end)):
            phrase = self._first_sure(offers, entity)
            is_named = phrase is not None and self._can_be_speaker(phrase, label)
            yield Offer(phrase if phrase and is_named else _label_phrase(label, entity))
        else:
            yield from (own for own in offers if lenient or usage.gender_fits(word, own.phrase))

    def _for_entity(
        self,
        mention: Mention,
        referent: Referent,
        position: int,
        path: tuple[int, ...],
        *,
        label_last: bool = False,
        fullest: bool = False,
        lenient: bool = False,
    ) -> Iterator[Offer]:
        """With `label_last`, a description beats a speaker's label: whoever is "he" in a meeting
        is seldom in it."""
        entity = mention.entity
        if entity in path or len(path) > _MOST_STEPS:
            return
        path = (*path, entity)
        if referent in {Referent.MANY, Referent.UNKNOWN}:
            yield from self._from_members(mention, position, path)
        candidates = self._candidates_of(entity, referent, lenient=lenient)
        if candidates.name or label_last or not self._speaker_of(entity):
            if fullest:
                found = candidates.fullest_first(position)
                yield from self._offers(candidates, found, mention, position, path, verbatim=True)
            found = candidates.best_first(position)
            yield from self._offers(candidates, found, mention, position, path)
        yield from self._from_label(entity)

    def _offers(
        self,
        candidates: Candidates,
        found: Iterable[Candidate],
        mention: Mention,
        position: int,
        path: tuple[int, ...],
        *,
        verbatim: bool = False,
    ) -> Iterator[Offer]:
        for candidate in found:
            confidence, sources = candidates.path_to(candidate, mention, verbatim=verbatim)
            if phrase := self._completed(candidate, confidence, position, path):
                phrase = phrase._replace(entities=phrase.entities | {mention.entity})
                yield Offer(phrase, candidate.mention, sources)

    def _first_sure(self, offers: Iterable[Offer], entity: int) -> Phrase | None:
        phrases = (offer.phrase for offer in offers)
        return next((p for p in phrases if self._mentions.is_sure(p.confidence, entity)), None)

    def _from_label(self, entity: int) -> Iterator[Offer]:
        if speaker := self._speaker_of(entity):
            yield Offer(_label_phrase(speaker, entity))

    def referent_of(self, entity: int) -> Referent:
        """What most of the entity's pronouns say that it is."""
        if entity not in self._referents:
            self._referents[entity] = referent_of(self._text, self._mentions.bounds_of(entity))
        return self._referents[entity]

    def usage_of(self, entity: int) -> Usage:
        if entity not in self._usages:
            self._usages[entity] = Usage(self._text, self._mentions.of_entity.get(entity, []))
        return self._usages[entity]

    def _candidates_of(
        self, entity: int, referent: Referent, *, lenient: bool = False
    ) -> Candidates:
        key = entity, referent, lenient
        if key not in self._candidates:
            usage = self.usage_of(entity)
            self._candidates[key] = Candidates(
                self._text, self._mentions, entity, referent, usage, lenient=lenient
            )
        return self._candidates[key]

    def _speaker_of(self, entity: int) -> str | None:
        if entity not in self._speakers:
            self._speakers[entity] = speaker_of(self._text, self._mentions.bounds_of(entity))
        return self._speakers[entity]

    def _can_be_speaker(self, phrase: Phrase, label: str) -> bool:
        """Whether the phrase is a name, and no other speaker's than the one with this label."""
        if not phrase.is_name:
            return False
        words = set(name_from(phrase.text))
        alike = {
            other
            for name, other in self._text.speakers.items()
            if words.issubset(name) or words.issuperset(name)
        }
        return not alike or label in alike

    def _from_members(
        self, mention: Mention, position: int, path: tuple[int, ...]
    ) -> Iterator[Offer]:
        members = self._mentions.members.get(mention.entity, [])
        if not members or len(members) > _MOST_MEMBERS:
            return
        phrases = []
        for member, score in sorted(members, key=lambda pair: self._first_position(pair[0])):
            latest = self._mentions.latest(member, position)
            phrase = self.phrase_for(latest, position, path) if latest else None
            if label := self._mentions.unmentioned.get(member):
                phrase = _label_phrase(label, member)
            if phrase is None or not self._mentions.is_sure(score):
                return
            phrases.append(phrase._replace(confidence=min(score, phrase.confidence)))
        if whole := coordinate(phrases):
            paths = self._mentions.paths.get(mention.entity)
            same = paths.corrected(paths.to_first[mention.place]) if paths else 1.0
            word = self._text[mention.start]
            if word.speaker and not word.quotation and word.low in _OF_A_PARTY:
                # Its own score is that of just these members, and needs no path.
                same = self._mentions.entities[mention.entity].scores[mention.place]
                # A list that lacks someone, or has one too many, reads as a fact.
                if not self._mentions.is_sure_of_description(same, mention.entity):
                    return
            confidence, entities = min(same, whole.confidence), whole.entities | {mention.entity}
            yield Offer(whole._replace(confidence=confidence, entities=entities))

    def _first_position(self, entity: int) -> int:
        return next(
            (mention.start for mention in self._mentions.of_entity.get(entity, [])),
            len(self._text.words),
        )

    def _completed(
        self, candidate: Candidate, confidence: float, position: int, path: tuple[int, ...]
    ) -> Phrase | None:
        if candidate.phrase is not None:
            whole = candidate.phrase._replace(confidence=confidence)
            return self._with_possessor(whole, candidate.mention.start, position, path)
        phrases: list[Phrase] = []
        for start, end in candidate.conjuncts[: _MOST_MEMBERS + 1]:
            phrase = None
            if inner := self._mentions.covering(start, end):
                phrase = self.phrase_for(inner, position, path)
            if phrase is None and (own := phrase_from(self._text, start, end, Referent.UNKNOWN)):
                phrase = None if own.has_code else self._with_possessor(own, start, position, path)
            if phrase is None or len(phrases) == _MOST_MEMBERS:
                return None
            phrases.append(phrase._replace(confidence=min(confidence, phrase.confidence)))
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
        mention = self._mentions.covering(phrase.possessor, phrase.possessor + 1)
        if mention and not self._mentions.is_sure(mention.score, mention.entity):
            mention = None
        word = self._possessor_word(phrase.possessor, mention, position, same_voice=same_voice)
        can_name = word != "the" and (self._first_second_person or not word)
        if mention and can_name and pronoun in PRONOUNS:
            owner = self._first_sure(self._for_pronoun(mention, position, path), mention.entity)
            if owner is not None:
                return phrase._replace(
                    text=f"{owner.possessive(text.apostrophe)} {phrase.text}",
                    possessor=None,
                    confidence=min(phrase.confidence, mention.score, owner.confidence),
                    entities=owner.entities,
                )
        return phrase._replace(text=f"{word} {phrase.text}", possessor=None) if word else None

    def _possessor_word(
        self, i: int, owner: Mention | None, position: int, *, same_voice: bool
    ) -> str:
        """What the "my" or "your" at word i becomes at `position`, if no name is needed."""
        source, here = self._text[i], self._text[position]
        if source.low in english.THIRD_PERSON_PRONOUNS:
            return ""
        if same_voice:
            return source.low
        if source.quotation or here.quotation or not here.speaker:
            return ""
        speaker = self._speaker_of(owner.entity) if owner else None
        is_only_hearer = source.low == "your" and len(self._text.speakers) == 2
        if speaker == here.speaker or is_only_hearer:
            return "my"
        # "Q" and "A" mark turns, and name nobody.
        return "the" if speaker and len(speaker) == 1 else ""


def _can_replace(phrase: Phrase, own: Phrase, label: str) -> bool:
    """Whether the phrase has the number of a description's `own`, and loses nothing of it."""
    new, old = terms_of(phrase.text), terms_of(own.text)
    if phrase.is_plural != own.is_plural:
        return False
    if own.is_name:  # "the Handbook", "the President"
        return old < new or (phrase.is_name and label == "person" and phrase.text != own.text)
    return phrase.is_name or old - terms_of(own.head) <= new


def _as_definite(phrase: Phrase, own: Phrase) -> Phrase:
    """ "The packages" are "the malicious packages", though "the method" is "gradient folding"."""
    is_particular = phrase.is_plural or phrase.head == own.head
    if phrase.is_definite or phrase.is_name or not is_particular:
        return phrase
    return phrase._replace(text=f"the {phrase.text}", is_definite=True)


def _label_phrase(label: str, entity: int) -> Phrase:
    is_role = label.isalpha() and label.islower() and len(label) > 1
    return Phrase("the " * is_role + label, "", is_name=True, entities=frozenset([entity]))
