"""From the head's probabilities to the last turn's edits."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import fsum

import numpy as np
from scipy.special import logit

from ..output.rewrite import Chunk
from ..output.rewrite.replacements import Change
from ..text.grammar.language import is_foreign
from . import wording
from .context import Context, Offer
from .edits import Splice, chunk_with
from .features import choices, is_named_in_turn
from .head import Head
from .links import Links
from .places import places
from .slots import PRONOUNS, REPLACES, Kind, Slot
from .turns import Turn

# By default. A pronoun that stays is sure to lack something, but a turn without one may be whole.
_LEAST_AT_WORD, _LEAST_AT_GAP = 0.45, 0.6
# A filler this likely keeps its phrase from going to a gap, even if it is not put in itself.
_PLAUSIBLE = 0.4
# A longer phrase wins if each further term is this likely, or nearly as likely as the best.
_TERM_COST, _NEAR_BEST = 0.5, 0.75
_POOLED_OFFERS, _TRIED_OFFERS, _LEAST_CHANCE = 20, 5, 0.01
# A longer turn has said what it is about, and only its pronouns and the like are filled in.
_MOST_WORDS_WITH_GAP = 60
# A description that the ranker links to the offer so surely is replaced by it.
_LINKED = 0.5
_PLURAL_KINDS = (Kind.THEY, Kind.THOSE)


@dataclass(frozen=True)
class Completion:
    """An offer, its `terms` that the turn lacks, and the `evidence` that gives its confidence."""

    slot: Slot
    offer: Offer
    terms: frozenset[str]
    evidence: tuple[float, ...]
    confidence: float
    changes: tuple[Change, ...] = ()


def open_slots(turn: Turn, *, is_answer: bool = False) -> list[Slot]:
    """The gap comes last, and an answer has only its pronouns."""
    size = len(turn.text.words)
    if not size:
        return []
    if is_answer:
        pronouns = (slot for slot in turn.slots if slot.kind in PRONOUNS.values())
        return [slot for slot in pronouns if not is_named_in_turn(turn, slot)]
    return turn.slots + [Slot(Kind.GAP, 0, size)] * (size <= _MOST_WORDS_WITH_GAP)


def completions(
    head: Head, context: Context, slots: list[Slot], min_confidence: float
) -> Iterator[Completion]:
    """An entity is named once."""
    if not slots or not context.offers:
        return
    added: set[str] = set()
    taken: set[int] = set()
    links = Links(context)
    *scores, gate = head.choose(choices(context, links, slots))
    for slot, chances, needs in zip(slots, *scores, strict=True):
        is_bare_gap = slot.kind is Kind.GAP and not added
        for own in _best_offers(head, context, slot, chances, needs if is_bare_gap else None, gate):
            if own.terms & added:
                break
            if own.confidence < min_confidence:
                continue
            changes = _changes(head, context, links, slot, own.offer) or []
            words = {i for c in changes for i in range(min(c.start, c.end - 1), c.end)}
            if changes and not words & taken and not is_foreign(context.last.text, min(words)):
                added |= own.terms
                taken |= words
                yield replace(own, changes=tuple(changes))
                break
            # What has no place in the turn is usually there already, in other words.
            if slot.kind is Kind.GAP:
                break


def complete(
    head: Head, context: Context, slots: list[Slot], min_confidence: float | None
) -> Chunk:
    turn, splices = context.last, []
    entities = list(turn.mentions.entities.values())
    at_word, at_gap = (
        (_LEAST_AT_WORD, _LEAST_AT_GAP) if min_confidence is None else (min_confidence,) * 2
    )
    for own in completions(head, context, slots, min(at_word, _PLAUSIBLE)):
        if own.confidence < (at_gap if own.slot.kind is Kind.GAP else at_word):
            continue
        # Each turn numbers its entities from the start.
        first = max((entity.id for entity in entities), default=0) + 1
        for number, (i, candidate) in enumerate(own.offer.parts, start=first):
            named = context.turns[i].mentions.entity_of(candidate.mention)
            entities.append(replace(named, id=number))
        confidence = round(own.confidence, 3)
        for change in own.changes:
            bounds = turn.characters(change.start, change.end)
            splices.append(Splice(*bounds, change.text, first, confidence))
    return chunk_with(turn.source, splices, entities)


def _best_offers(
    head: Head,
    context: Context,
    slot: Slot,
    chances: np.ndarray,
    needs: np.ndarray | None,
    gate: float,
) -> list[Completion]:
    """Offers overlap, as "Lisbon" and "the port of Lisbon" do, so they pool their terms' chances.

    `needs` counts only at a gap: a pronoun must not take a phrase that belongs somewhere else.
    """
    likely = [i for i in np.argsort(-chances)[:_POOLED_OFFERS] if chances[i] > _LEAST_CHANCE]
    pooled: dict[str, float] = defaultdict(float)
    for i in likely:
        for term in context.offers[i].terms:
            pooled[term] += float(chances[i])
    found = []
    for i in likely:
        terms = context.offers[i].terms - context.last.terms
        chance = fsum(pooled[term] for term in terms) / len(terms)
        if context.offers[i].listing is not None:
            # Doubt between two things is no reason to name both.
            chance = fsum(chances[j] for j in likely if context.offers[j].terms >= terms)
        odds = logit(np.clip([chance, chance if needs is None else needs[i]], 1e-3, 1 - 1e-3))
        evidence = (*map(float, odds), gate, slot.kind is Kind.GAP, bool(context.answers), 1.0)
        confidence = head.confidence(evidence)
        offer = context.whole(context.offers[i]) if slot.kind is Kind.GAP else context.offers[i]
        found.append(Completion(slot, offer, terms, evidence, confidence))
    cost = min(_TERM_COST, _NEAR_BEST * max((own.confidence for own in found), default=0))
    if slot.kind is not Kind.GAP:
        # Of those that add the same, the shortest repeats least: "[the old] bridge is old".
        found.sort(key=lambda own: len(own.offer.terms))
    return sorted(found, key=lambda own: (cost - own.confidence) * len(own.terms))[:_TRIED_OFFERS]


def _changes(
    head: Head, context: Context, links: Links, slot: Slot, offer: Offer
) -> list[Change] | None:
    is_plural = context.last.text[slot.end - 1].low == "ones" or slot.kind in _PLURAL_KINDS
    offer = context.as_said(offer, None if slot.kind in (Kind.GAP, Kind.ORDINAL) else is_plural)
    if slot.kind is not Kind.GAP:
        return wording.at_slot(context.last, slot, offer)
    options = places(context, offer)
    if not options.allowed.any():
        return None
    for own in context.last.descriptions:
        is_linked = links.chance((own.start, own.end), offer) > _LINKED
        if is_linked and options.allowed[own.end - 1, REPLACES]:
            return wording.at_place(context, own.end - 1, REPLACES, offer)
    return wording.at_place(context, *head.place(options), offer)
