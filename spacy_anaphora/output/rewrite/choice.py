"""Choosing among the phrases that could replace one mention."""

from collections.abc import Iterator
from itertools import islice

from ...text import english
from ...text.grammar.phrases import Phrase
from ...text.grammar.prose import Prose
from .antecedents import Antecedents, Offer
from .evidence import Evidence, evidence_for
from .mentions import Mention, Mentions

_MOST_WEIGHED = 4
# A phrase that says more gives way to one that is this much surer.
_MARGIN = 0.1


class Choice:
    """For a pronoun, or for a description whose phrase is `own`.

    With `fullest`, a pronoun too takes the phrase that says most, as a description does.
    """

    def __init__(
        self,
        text: Prose,
        mentions: Mentions,
        antecedents: Antecedents,
        mention: Mention,
        own: Phrase | None = None,
        *,
        fullest: bool = False,
    ) -> None:
        self._text, self._mentions, self._antecedents = text, mentions, antecedents
        self._mention, self._own, self._fullest = mention, own, fullest
        is_spoken_of = own is not None or text[mention.start].low in english.THIRD_PERSON_PRONOUNS
        self.can_be_weighed = is_spoken_of and mention.entity in mentions.paths

    def sure_phrases(self) -> Iterator[Phrase]:
        """Best first, each with the probability that it is right here."""
        mention, mentions = self._mention, self._mentions
        if not (self.can_be_weighed and mentions.fit):
            for offer in self._offers(lenient=False):
                confidence = min(mention.score, offer.phrase.confidence)
                if mentions.is_sure(confidence, mention.entity):
                    yield offer.phrase._replace(confidence=confidence)
            return
        phrases = [
            phrase._replace(confidence=evidence.confidence(mentions.fit))
            for phrase, evidence in self.with_evidence()
        ]
        is_sure = mentions.is_sure_of_description if self._own else mentions.is_sure
        phrases = [own for own in phrases if is_sure(own.confidence, mention.entity)]
        least = max((own.confidence for own in phrases), default=0) - _MARGIN
        yield from sorted(phrases, key=lambda own: own.confidence < least)

    def with_evidence(self) -> Iterator[tuple[Phrase, Evidence]]:
        """Those that a learnt confidence weighs. A clash is then no bar, but only evidence."""
        text, mentions, mention = self._text, self._mentions, self._mention
        usage = self._antecedents.usage_of(mention.entity)
        for offer in islice(self._offers(lenient=True), _MOST_WEIGHED):
            yield offer.phrase, evidence_for(text, mentions, usage, mention, offer)

    def _offers(self, *, lenient: bool) -> Iterator[Offer]:
        antecedents, mention = self._antecedents, self._mention
        if self._own:
            offers = antecedents.for_description(mention, self._own, lenient=lenient)
        else:
            offers = antecedents.for_pronoun(mention, fullest=self._fullest, lenient=lenient)
        seen = set()
        for offer in offers:
            if offer.phrase.text not in seen:
                seen.add(offer.phrase.text)
                yield offer
