"""What becomes of each pronoun and description of a Doc, under one set of options."""

from collections.abc import Iterable, Iterator, Set
from itertools import pairwise

from spacy.tokens import Doc

from ... import annotation  # noqa: F401  (registers the extensions)
from ...text.grammar.language import is_foreign
from ...text.grammar.phrases import Phrase
from ...text.grammar.prose import Prose
from ...text.terms import terms_of
from .analysis import Analysis, kept_analysis
from .choice import Choice
from .edit import Edit
from .follow_ups import replace_pointer
from .given_names import GivenNames
from .mentions import Mention
from .options import Options
from .replacements import (
    Change,
    Reason,
    Replacement,
    pronoun_person,
    replace_description,
    replace_pronoun,
    short_description,
)

Outcome = tuple[Mention, Replacement | Reason]


class Rewriting:
    """With `keep`, the work on the whole Doc is left on it for the next rewriting."""

    def __init__(self, doc: Doc, options: Options, *, keep: bool = False) -> None:
        if not isinstance(doc, Doc):
            raise TypeError(
                f"Expected a Doc, not {type(doc).__name__}. Pass the result of nlp(text)."
            )
        analyse = kept_analysis if keep else Analysis
        self.analysis = analysis = analyse(doc, options.min_confidence, options.first_second_person)
        self.source, self.text, self.mentions = analysis.source, analysis.text, analysis.mentions
        self.antecedents = analysis.antecedents
        self.persons = (1, 2, 3) if options.first_second_person else (3,)
        self._options = options
        self._descriptions: dict[Mention, Phrase | None] = {}
        self._protected = options.protected_characters(doc, len(self.source))
        self._given = options.names and GivenNames(options.names, analysis)

    def outcomes(self, words: range | None = None) -> Iterator[Outcome]:
        """Of the mentions that start among these words, or of all, in text order."""
        taken: set[int] = set()
        for mention in self.mentions.in_text_order(words):
            result = self.decide(mention)
            if isinstance(result, Replacement):
                if taken.isdisjoint(result.words):
                    taken.update(result.words)
                else:
                    result = Reason.PROTECTED
            if result is not None:
                yield mention, result

    def replacements(self, words: range | None = None) -> list[Replacement]:
        return [result for _, result in self.outcomes(words) if isinstance(result, Replacement)]

    def description(self, mention: Mention) -> Phrase | None:
        """Its own phrase, if it is a description that the options allow to be replaced."""
        if not self._options.descriptions:
            return None
        if mention not in self._descriptions:
            self._descriptions[mention] = short_description(self.text, mention)
        return self._descriptions[mention]

    def covers(self, mention: Mention) -> bool:
        """Whether the options ask for such a mention to be replaced."""
        person = pronoun_person(self.text, mention)
        return person in self.persons if person else self.description(mention) is not None

    def decide(self, mention: Mention, said: Set[str] | None = None) -> Replacement | Reason | None:
        """None if the options do not cover it. `said` are the terms of the chunk that it is in."""
        if not self.covers(mention):
            return None
        person = pronoun_person(self.text, mention)
        own = None if person else self.description(mention)
        if self.text[mention.start].quotation and not self._options.quotations:
            return Reason.QUOTATION
        if (mention.start, mention.start + 1) in self.mentions.non_referring and person:
            return Reason.NON_REFERRING
        # "He" can take up what the chunk says, but "I" and "you" cannot.
        result = self._first_that_fits(mention, own, None if person in (1, 2) else said)
        if isinstance(result, Reason):
            is_sure = self.mentions.is_sure(mention.score, mention.entity)
            return result if is_sure or result != Reason.NO_PHRASE else Reason.LOW_CONFIDENCE
        if any(map(self._is_protected, result.changes)):
            return Reason.PROTECTED
        if is_foreign(self.text, mention.start):
            self.analysis.warn_of_language(mention.start)
            return Reason.OTHER_LANGUAGE
        return result

    def pointers(self, words: range) -> Iterator[Replacement]:
        """For the linked "there", "that" and "the former" of a conversation."""
        for mention in self.mentions.in_text_order(words):
            if not self.text[mention.start].quotation:
                found = replace_pointer(self.text, self.mentions, self.antecedents, mention)
                if found and not any(map(self._is_protected, found.changes)):
                    yield found

    def edits(
        self, replacements: Iterable[Replacement], origin: int = 0, limit: int | None = None
    ) -> list[Edit]:
        """The new text stands for characters `origin` to `limit` of the old."""
        changes = [
            (place, change, whole)
            for whole in replacements
            for change in whole.changes
            for place in self.analysis.copies.places(*self._characters(change))
            if limit is None or place[1] <= limit
        ]
        edits = []
        growth = -origin
        for (start, end), change, whole in sorted(changes, key=lambda own: own[0]):
            new = self.analysis.escaped(change.text)
            edits.append(
                Edit(
                    old_start=start,
                    old_end=end,
                    old_text=self.source[start:end],
                    new_start=start + growth,
                    new_end=start + growth + len(new),
                    new_text=new,
                    entity_id=whole.mention.entity,
                    confidence=whole.phrase.confidence,
                )
            )
            growth += len(new) - (end - start)
        return edits

    def _first_that_fits(
        self, mention: Mention, own: Phrase | None, said: Set[str] | None
    ) -> Replacement | Reason:
        text, mentions = self.text, self.mentions
        choice = Choice(text, mentions, self.antecedents, mention, own, fullest=said is not None)
        phrases = choice.sure_phrases()
        if self._given:
            phrases = self._given.phrases_for(mention, own, phrases)
        reasons = []
        for phrase in phrases:
            if (own or said is not None) and not terms_of(phrase.modifier) <= (said or set()):
                phrase = phrase.fuller()
            replace = replace_description if own else replace_pronoun
            result = replace(text, mentions, mention, phrase)
            if isinstance(result, Reason):
                reasons.append(result)
            elif _says_more(text, result, own, said):
                return result
            elif phrase.is_name:
                break
        return reasons[0] if reasons else Reason.NO_PHRASE

    def _characters(self, change: Change) -> tuple[int, int]:
        return self.text[change.start].start, self.text[change.end - 1].end

    def _is_protected(self, change: Change) -> bool:
        """Also where the change would take a tag or a footnote mark with it."""
        words = self.text.words[change.start : change.end]
        copies, characters = self.analysis.copies, self._characters(change)
        return (
            any(1 in self._protected[start:end] for start, end in copies.places(*characters))
            or copies.is_cut(*characters)
            or any(word.is_code or word.holds_tag for word in words)
            or any(self.source[a.end : b.start].strip() for a, b in pairwise(words))
        )


def _says_more(
    text: Prose, replacement: Replacement, own: Phrase | None, said: Set[str] | None
) -> bool:
    """Than the chunk does, if there is one, and than a description's `own` phrase."""
    phrase, new = replacement.phrase, terms_of(replacement.changes[0].text)
    # "The US" is all stop words.
    if said is not None and new <= said and (new or not phrase.is_name):
        return False
    if own is None or phrase.is_name:
        return True
    old = terms_of(own.text)
    # "A fox" is later "the animal". But "a woman" is later "the doctor".
    is_introduction = (
        text[phrase.source].low in {"a", "an"} and replacement.mention.label != "person"
    )
    is_sharper = not phrase.is_definite or (said is not None and is_introduction)
    return len(new) > len(old) or (is_sharper and not new <= old)
