"""What belongs at each slot of a question, and where, from its alignment with a rewrite."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from ...follow_ups.completion import open_slots
from ...follow_ups.context import Context, Offer
from ...follow_ups.features import Choice, choices
from ...follow_ups.links import Links
from ...follow_ups.places import Places, description_ending_at, places
from ...follow_ups.slots import JOINTS, REPLACES, Kind, Slot
from ...text.terms import terms_of

_WORD = re.compile(r"[^\W_]+")
_LEAST_PRECISION = 0.6
# The power of an offer's F1 that is its share of the target.
_SHARPNESS = 4


class Difference(NamedTuple):
    """Characters `start` to `end` of the question became `words`."""

    start: int
    end: int
    words: list[str]

    @property
    def terms(self) -> frozenset[str]:
        return terms_of(" ".join(self.words))


class Labelled(NamedTuple):
    # Each with its target over nothing and the offers, the share of each offer that is needed,
    # and whether the turn stands alone.
    choices: list[tuple[Choice, np.ndarray, np.ndarray, bool]]
    # Each with the cells that agree with the rewrite.
    places: list[tuple[Places, np.ndarray]]


def label(context: Context, rewrite: str, needed: frozenset[str], *, is_quiz: bool) -> Labelled:
    found, slots = Labelled([], []), open_slots(context.last)
    if not slots or not context.offers:
        return found
    differences, left = list(_differences(context.last.source, rewrite)), needed
    new = [offer.terms - context.last.terms for offer in context.offers]
    needs = np.array([len(terms & needed) / len(terms) for terms in new], np.float32)
    for slot, choice in zip(
        slots, choices(context, Links(context), slots, is_quiz=is_quiz), strict=True
    ):
        wanted = _wanted(context, slot, differences, left)
        fits = np.array([_fit(terms, wanted, left) for terms in new])
        shares = (fits * choice.allowed) ** _SHARPNESS
        target = np.array([not shares.any(), *shares], np.float32)
        found.choices.append((choice, target / target.sum(), needs, not needed))
        if shares.any():
            best = context.offers[shares.argmax()]
            left -= best.terms
            if slot.kind is Kind.GAP:
                found.places.extend(_placed(context, best, differences))
    return found


def _differences(question: str, rewrite: str) -> Iterator[Difference]:
    old, new = list(_WORD.finditer(question)), _WORD.findall(rewrite.lower())
    matcher = SequenceMatcher(None, [word[0].lower() for word in old], new, autojunk=False)
    for kind, i, j, k, m in matcher.get_opcodes():
        if kind != "equal":
            end = old[j - 1].end() if j else 0
            yield Difference(old[i].start() if i < j else end, end, new[k:m])


def _wanted(
    context: Context, slot: Slot, differences: list[Difference], left: frozenset[str]
) -> frozenset[str]:
    if slot.kind in (Kind.GAP, Kind.WHICH):
        return left
    start, end = context.last.characters(slot.start, slot.end)
    for own in differences:
        if own.start < end and start < own.end:
            # A rewrite may also move the phrase: "its size", "the size of Mars".
            return own.terms & left or left
    return frozenset()


def _fit(terms: frozenset[str], wanted: frozenset[str], needed: frozenset[str]) -> float:
    if len(terms & needed) < _LEAST_PRECISION * len(terms):
        return 0.0
    return 2 * len(terms & wanted) / (len(terms) + len(wanted))


def _placed(
    context: Context, offer: Offer, differences: list[Difference]
) -> Iterator[tuple[Places, np.ndarray]]:
    turn, options = context.last, places(context, offer)
    right = np.zeros_like(options.allowed)
    for own in (own for own in differences if own.terms & offer.terms):
        for i, word in enumerate(turn.text.words):
            is_described = description_ending_at(turn, i + 1) is not None
            if own.start < own.end:
                right[i, REPLACES] |= is_described and own.start < word.end <= own.end
            elif word.end == own.end and own.words[0] in JOINTS:
                right[i, JOINTS.index(own.words[0])] = True
            elif word.end == own.end and terms_of(" ".join(own.words[:2])) & offer.terms:
                # An article or the phrase itself comes first, unless it is "after" or the like.
                is_bare = own.words[0] == "the" or bool(terms_of(own.words[0]) & offer.terms)
                right[i, JOINTS.index("") if is_bare else slice(REPLACES - 1)] = True
    if (right := right & options.allowed).any():
        yield options, right
