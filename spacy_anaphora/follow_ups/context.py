"""What the earlier turns offer to the last one: each distinct phrase, and each list."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from ..text.terms import terms_of
from .candidates import Candidate, Listing
from .turns import Turn

# Older answers offer only their lists.
_OPEN_ANSWERS = 2
_PAIRED_PHRASES, _MOST_JOINED = 8, 4


@dataclass(slots=True)
class Offer:
    """One phrase, or the items of a list. Each comes with the number of its turn."""

    parts: list[tuple[int, Candidate]]
    terms: frozenset[str]
    listing: Listing | None = None
    # The turn of each mention, in order.
    turns: list[int] = field(default_factory=list)
    # Each list that it is in: the turn, the kind, its index there, and the list's length.
    ranks: list[tuple[int, Listing, int, int]] = field(default_factory=list)
    # The phrase wherever it was said, with the number of its turn.
    mentions: list[tuple[int, Candidate]] = field(default_factory=list)


class Context:
    """`is_own[i]` is whether the asker says `turns[i]`. The last turn is the one to complete."""

    def __init__(self, turns: Sequence[Turn], is_own: Sequence[bool]) -> None:
        self.turns, self.is_own, self.last = turns, is_own, turns[-1]
        earlier = range(len(turns) - 1)
        self.own = [i for i in earlier if is_own[i]]
        self.answers = [i for i in earlier if not is_own[i]]
        self.own_counts = Counter(term for i in self.own for term in turns[i].terms)
        self.answer_counts = Counter(term for i in self.answers for term in turns[i].terms)
        self._phrases: dict[frozenset[str], Offer] = {}
        lists: dict[frozenset[str], Offer] = {}
        for i in earlier:
            is_open = is_own[i] or i in self.answers[-_OPEN_ANSWERS:]
            for candidate in turns[i].candidates:
                if is_open or candidate.terms in self._phrases:
                    offer = self._offer(i, candidate)
                    offer.turns.append(i)
                    offer.mentions.append((i, candidate))
            for listing, items in turns[i].lists:
                for rank, item in enumerate(items):
                    offer = self._offer(i, item)
                    offer.turns = offer.turns or [i]
                    offer.ranks.append((i, listing, rank, len(items)))
                if len(items) <= _MOST_JOINED:
                    joined = self._joined([self._phrases[own.terms] for own in items], listing)
                    lists.setdefault(joined.terms, joined).turns.append(i)
        for pair in self._topic_pairs():
            lists.setdefault(pair.terms, pair)
        offers = [*self._phrases.values(), *lists.values()]
        self.offers = [own for own in offers if own.terms - self.last.terms]
        new = [own.terms - self.last.terms for own in self.offers]
        # The terms that the offers would add, each with its column in `term_shares`.
        self.vocabulary = {term: n for n, term in enumerate(sorted(frozenset().union(*new)))}
        self.term_shares = np.zeros((len(new), len(self.vocabulary)), np.float32)
        for row, terms in zip(self.term_shares, new, strict=True):
            row[[self.vocabulary[term] for term in terms]] = 1 / len(terms)

    def head_terms(self, offer: Offer) -> frozenset[str]:
        i, first = offer.parts[0]
        return terms_of(self.turns[i].text[first.head].low)

    def whole(self, offer: Offer) -> Offer:
        """For a modifier, its phrase if the last turn has the rest: "Hamlin [oranges]"."""
        if not all(
            self.turns[i].is_modifier(own.end - 1) for i, own in offer.parts + offer.mentions
        ):
            return offer
        said = offer.terms | self.last.terms
        longer = (own for own in self.offers if offer.terms < own.terms <= said and own.mentions)
        return next(longer, offer)

    def as_said(self, offer: Offer, is_plural: bool | None) -> Offer:
        """In the number that is wanted and as a noun phrase of its own, if it was ever said so."""
        if not offer.mentions:
            return offer

        def merit(said: tuple[int, Candidate]) -> tuple[bool, bool]:
            i, own = said
            return own.is_plural == is_plural, not self.turns[i].is_modifier(own.end - 1)

        i, best = max([offer.parts[0], *offer.mentions], key=merit)
        # A capital that starts a sentence tells nothing.
        if self.turns[i].text[best.start].starts_sentence:
            inner = (
                c for j, c in offer.mentions if not self.turns[j].text[c.start].starts_sentence
            )
            spellings = (own.bare for own in inner if own.bare[1:] == best.bare[1:])
            best = replace(best, bare=next(spellings, best.bare))
        return replace(offer, parts=[(i, best if self.is_own[i] else best.from_another())])

    def _offer(self, i: int, candidate: Candidate) -> Offer:
        """A phrase is spelt as when it was first said, unless the asker has said it since."""
        said = candidate if self.is_own[i] else candidate.from_another()
        offer = self._phrases.get(candidate.terms)
        if offer is None:
            offer = self._phrases[candidate.terms] = Offer([(i, said)], candidate.terms)
        elif self.is_own[i]:
            offer.parts = [(i, said)]
        return offer

    def _joined(self, items: Sequence[Offer], listing: Listing) -> Offer:
        terms = frozenset().union(*(own.terms for own in items))
        return Offer([own.parts[0] for own in items], terms, listing)

    def _topic_pairs(self) -> Iterator[Offer]:
        """Two things of one type that the asker brought up in different turns."""
        asked = [own for own in self._phrases.values() if self.is_own[own.parts[0][0]]]
        asked.sort(key=lambda own: own.parts[0][0])
        for first, second in combinations(asked[-_PAIRED_PHRASES:], 2):
            (i, a), (j, b) = first.parts[0], second.parts[0]
            is_alike = (a.mention.label, a.is_name) == (b.mention.label, b.is_name)
            if i < j and is_alike and not (a.terms <= b.terms or b.terms <= a.terms):
                pair = self._joined([first, second], Listing.LIKENESS)
                pair.turns = [i, j]
                yield pair
