"""The numbers that the head reads. Rows that have a word vector end in it."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import log1p
from typing import NamedTuple

import numpy as np

from ..models.classes import ENTITY_TYPES
from ..models.linear import times
from ..text import english
from ..text.grammar import word_classes as classes
from ..text.terms import terms_of
from .candidates import Candidate, Listing
from .context import Context, Offer
from .echoes import echo_rows
from .links import Links
from .slots import ITEM_NOUNS, PRONOUNS, Kind, Slot
from .turns import Turn

_ADDITIVES = english.word_set("other others else more another also similar next same")
_ANIMATE = frozenset({"person", "animal"})
_SITES = frozenset({"", "place", "organization", "object", "event"})
_ADDRESSING = english.word_set("about is are was were")


class Choice(NamedTuple):
    """One slot and the C offers, after T turns of the asker, of which the last has the slot."""

    slot: np.ndarray
    # [T, features]
    turns: np.ndarray
    # [C, features] each
    offers: np.ndarray
    pairs: np.ndarray
    # [C, 2]: the first and the latest of the asker's turns to mention it, or the one it answers.
    homes: np.ndarray
    # [C]: whether grammar lets it stand there.
    allowed: np.ndarray
    # What the ranker makes of the slot, and [C, features] its links and the echoes.
    doubts: np.ndarray
    hints: np.ndarray
    # [C, terms]: each offer's share in each of the terms that it would add.
    terms: np.ndarray
    # [1]
    has_answers: np.ndarray


def choices(
    context: Context, links: Links, slots: Sequence[Slot], *, is_quiz: bool = False
) -> list[Choice]:
    """`is_quiz` marks training data in which nearly every question leans on the first turn."""
    own = [*context.own, len(context.turns) - 1]
    turns = np.stack([_turn_row(context, i, is_quiz) for i in own])
    offers = np.stack([offer_row(context, offer) for offer in context.offers])
    mentioned = ([i for i in o.turns if context.is_own[i]] or o.turns for o in context.offers)
    homes = np.searchsorted(own, [(some[0], some[-1]) for some in mentioned], side="right") - 1
    vectors = offers[:, -context.last.vectors.shape[1] :]
    shared = _fit_to_turn(context, vectors)
    echoes = echo_rows(context)
    has_answers = row_of([bool(context.answers)])
    found = []
    for slot in slots:
        row = _slot_row(context, slot)
        picks = np.array([_picked(context, slot, offer) for offer in context.offers], np.float32)
        likeness = _cosines(vectors, row[None, -vectors.shape[1] :])
        allowed = np.array([_is_allowed(context, slot, offer) for offer in context.offers])
        if slot.kind is Kind.ORDINAL and context.last.text[slot.end - 1].low != "one":
            allowed &= picks.any(axis=1)
        pairs = np.hstack([shared, picks, likeness])
        linked, doubts = links.at(slot)
        rest = doubts, np.hstack([linked, echoes]), context.term_shares, has_answers
        found.append(Choice(row, turns, offers, pairs, homes.clip(min=0), allowed, *rest))
    return found


def rank_in_list(slot: Slot, offer: Offer) -> list[tuple[int, Listing]]:
    """The lists in which an ordinal picks this offer."""
    if slot.rank is None:
        return []
    return [(i, kind) for i, kind, rank, size in offer.ranks if slot.rank in (rank, rank - size)]


def row_of(values: Iterable[float], *rest: np.ndarray) -> np.ndarray:
    return np.concatenate([np.array(values, np.float32), *rest])


def _is_allowed(context: Context, slot: Slot, offer: Offer) -> bool:
    if slot.kind in (Kind.WHICH, Kind.BOTH):
        return offer.listing is not None
    first = offer.parts[0][1]
    label = first.mention.label
    if slot.kind in (Kind.HE, Kind.SHE):
        is_one = offer.listing is None and not first.is_plural
        return is_one and (label in _ANIMATE if label else first.is_name)
    if slot.kind is Kind.THEY and offer.listing is None and first.is_name and not first.is_plural:
        return label != "object"
    if slot.kind is Kind.ORDINAL and slot.end - slot.start > 2:
        noun = context.last.text[slot.end - 1].low
        # "The second laptop" is an item only if laptops were asked for, and then listed.
        is_asked = not terms_of(noun).isdisjoint(context.own_counts)
        is_listed = any(kind is not Listing.LIKENESS for _, kind in rank_in_list(slot, offer))
        if noun not in ITEM_NOUNS and not (is_asked and is_listed):
            return False
    if slot.kind is Kind.THERE and label not in _SITES:
        return False
    # Names that only share a turn are no group unless a word asks for one.
    if slot.kind is Kind.GAP and offer.listing is Listing.LIKENESS:
        return (
            all(context.is_own[i] for i, _ in offer.parts)
            and offer.parts[0][0] != offer.parts[-1][0]
        )
    return offer.listing is None or slot.kind in (Kind.GAP, Kind.THEY, Kind.THOSE)


def _picked(context: Context, slot: Slot, offer: Offer) -> list[float]:
    lists = rank_in_list(slot, offer)
    nearness = [(kind, 1 / (len(context.turns) - 1 - i)) for i, kind in lists]
    by_kind = [max((near for own, near in nearness if own is kind), default=0) for kind in Listing]
    return [2 * bool(lists), *(2 * near for near in by_kind)]


def _turn_row(context: Context, i: int, is_quiz: bool) -> np.ndarray:
    turn = context.turns[i]
    if None not in turn.rows:
        turn.rows[None] = _own_turn_row(turn)
    asked = [context.turns[j].terms for j in context.own if j < i]
    heard = [context.turns[j].terms for j in context.answers if j < i]
    size = len(turn.terms) or 1
    repeated = turn.terms & frozenset().union(*asked)
    values = [
        is_quiz,
        i == 0,
        bool(context.answers),
        log1p(len(asked)) / 2,
        len(repeated) / size,
        bool(repeated),
        bool(asked and turn.terms & asked[0]),
        bool(asked and turn.terms & asked[-1]),
        len(turn.terms & heard[-1]) / size if heard else 0,
        any(own.terms <= repeated for own in turn.candidates),
    ]
    return row_of(values, turn.rows[None])


def _own_turn_row(turn: Turn) -> np.ndarray:
    text, lows = turn.text, [word.low for word in turn.text.words]
    kinds = {slot.kind for slot in turn.slots if _points_back(turn, slot)}
    openers = [text[own.start].low for own in turn.candidates]
    last = turn.candidates[-1] if turn.candidates else None
    values = [
        # No question in the training data is longer.
        log1p(min(len(lows), 50)) - 2,
        log1p(min(len(turn.terms), 20)) - 1,
        log1p(min(len(turn.candidates), 15)),
        bool(kinds & set(PRONOUNS.values())),
        bool(kinds & {Kind.THAT, Kind.THOSE, Kind.THERE}),
        bool(kinds & {Kind.ONE, Kind.ORDINAL, Kind.BOTH, Kind.WHICH}),
        any(own.is_name for own in turn.candidates),
        any(own.is_name and own.end - own.start > 1 for own in turn.candidates),
        any(not own.determiner and not own.is_name for own in turn.candidates),
        bool({"a", "an"} & set(openers)),
        bool(english.DEMONSTRATIVES & set(openers)),
        bool(openers) and all(opener == "the" for opener in openers),
        any(not text[own.end - 1].is_capitalised for own in turn.descriptions),
        bool(last and text[last.start - 1].low in _ADDRESSING),
        bool(last and text[last.start - 1].low == "of"),
        bool(last and last.end >= len(lows) - 1),
        any(a in {"what", "how"} and b == "about" for a, b in pairwise(lows)),
        bool(_ADDITIVES & set(lows)),
        "?" in lows,
        bool({"i", "my"} & set(lows)),
    ]
    return row_of(values, _mean(turn, 0, len(lows)))


def _points_back(turn: Turn, slot: Slot) -> bool:
    is_empty = (slot.start, slot.end) in turn.mentions.non_referring
    return not is_empty and not is_named_in_turn(turn, slot)


def is_named_in_turn(turn: Turn, slot: Slot) -> bool:
    mention = turn.mentions.covering(slot.start, slot.end)
    return mention is not None and any(
        own.mention.entity == mention.entity and own.end <= slot.start for own in turn.candidates
    )


def _slot_row(context: Context, slot: Slot) -> np.ndarray:
    turn, text, is_gap = context.last, context.last.text, slot.kind is Kind.GAP
    before = [own for own in turn.slots if own.end <= slot.start]
    mention = turn.mentions.covering(slot.start, slot.end)
    values = [
        *(slot.kind is kind for kind in Kind),
        not is_gap and text[slot.start].low in english.POSSESSIVE_DETERMINERS,
        not is_gap and is_named_in_turn(turn, slot),
        (slot.start, slot.end) in turn.mentions.non_referring,
        not is_gap and not turn.mentions.ending_at(slot.end),
        any(own.kind is slot.kind for own in before),
        any(own.end <= slot.start for own in turn.candidates),
        text[slot.end].low in {"'s", "to", "that"},
        text[slot.start - 1].low in english.PREPOSITIONS,
        text[text.sentence_of(slot.end - 1).stop - 1].low == "?",
        text.sentence_of(slot.end - 1).stop >= len(text.words),
        *(mention is not None and mention.label == label for label in ENTITY_TYPES),
    ]
    if not is_gap:
        return row_of(values, turn.vectors[slot.end - 1])
    heads = [own.end - 1 for own in turn.descriptions] or [own.head for own in turn.candidates]
    return row_of(values, turn.vectors[heads[-1] if heads else -1])


def offer_row(context: Context, offer: Offer) -> np.ndarray:
    turns, own, answers = context.turns, context.own, context.answers
    asked = [i for i in offer.turns if context.is_own[i]]
    heard = [i for i in offer.turns if not context.is_own[i]]
    own_age = len(own) - 1 - own.index(asked[-1]) if asked else -1
    answer_age = len(answers) - 1 - answers.index(heard[-1]) if heard else -1
    terms, size = offer.terms, len(offer.terms)
    latest = (own[:1], own[-1:], own[-2:-1], answers[-1:], answers[-2:-1])
    values = [
        bool(asked),
        bool(heard),
        *(own_age == age for age in range(3)),
        log1p(max(own_age, 0)),
        answer_age == 0,
        answer_age == 1,
        bool(asked) and asked[0] == own[0],
        log1p(len(set(asked))),
        log1p(len(set(heard))),
        log1p(heard.count(answers[-1])) if heard else 0,
        bool(asked and heard) and heard[0] < asked[0],
        *(len(terms & turns[i[0]].terms) / size if i else 0 for i in latest),
        log1p(sum(context.own_counts[term] for term in terms) / size),
        log1p(max(context.own_counts[term] for term in terms)),
        sum(context.answer_counts[term] for term in terms) / size / (len(answers) or 1),
        min(context.answer_counts[term] for term in terms) / (len(answers) or 1),
        log1p(size) - 1,
        # What an answer opens with, if the asker has not said it, is what was asked for.
        2 * (not asked and answer_age == 0 and offer.parts[0][1].start == 0),
        bool(offer.ranks),
        *(offer.listing is kind for kind in Listing),
        len(offer.parts) == 2,
        offer.parts[0][0] != offer.parts[-1][0],
    ]
    rows = [_candidate_row(turns[i], candidate) for i, candidate in offer.parts]
    return row_of(values, rows[0] if len(rows) == 1 else np.mean(rows, axis=0))


def _candidate_row(turn: Turn, own: Candidate) -> np.ndarray:
    key = own.mention, own.end
    if key in turn.rows:
        return turn.rows[key]
    text, mention = turn.text, own.mention
    outer = [
        o for o in turn.candidates if o.mention.start <= own.start and own.end <= o.mention.end
    ]
    sentence, before = text.sentence_of(own.start), text[own.start - 1].low
    values = [
        own.is_name,
        own.is_plural,
        *(mention.label == label for label in ENTITY_TYPES),
        own.determiner == "the",
        own.determiner in {"a", "an"},
        own.determiner in {"my", "our"},
        text[own.start].low in english.QUESTION_WORDS,
        own.end == mention.end,
        own.end > own.head + 1,
        text[own.end].low == "of",
        any(o.mention != mention for o in outer),
        classes.is_content(text[own.end]) and any(o.head >= own.end for o in outer),
        before == "of",
        before in _ADDRESSING,
        before in english.PREPOSITIONS,
        own.start == sentence.start,
        own.start < 2,
        own.end >= sentence.stop - 1,
        sentence.start == 0,
        sentence.stop >= len(text.words),
        log1p(own.start) / 3,
        log1p(len(turn.candidates)) / 2,
        log1p(len(turn.mentions.of_entity[mention.entity]) - 1),
        len(own.terms) / len(turn.terms | own.terms),
        mention.score,
    ]
    vector = (turn.vectors[own.head] + _mean(turn, own.start, own.end)) / 2
    return turn.rows.setdefault(key, row_of(values, vector))


def _fit_to_turn(context: Context, vectors: np.ndarray) -> np.ndarray:
    """How each offer relates to what the last turn says by itself."""
    turn, text = context.last, context.last.text
    heads = frozenset().union(*(terms_of(text[own.end - 1].low) for own in turn.descriptions))
    labels = {own.label for own in turn.descriptions}
    named = {own.mention.label for own in turn.candidates if own.is_name}
    rows = []
    for offer in context.offers:
        first, head = offer.parts[0][1], context.head_terms(offer)
        rows.append(
            [
                len(offer.terms & turn.terms) / len(offer.terms),
                bool(head & turn.terms),
                bool(head & heads),
                bool(heads & offer.terms),
                first.mention.label in labels,
                first.mention.label in named,
                any(own.terms <= offer.terms for own in turn.candidates),
            ]
        )
    described = turn.vectors[[own.end - 1 for own in turn.descriptions]]
    said = turn.vectors[[own.head for own in turn.candidates]]
    return np.hstack(
        [np.array(rows, np.float32), _cosines(vectors, described), _cosines(vectors, said)]
    )


def _cosines(vectors: np.ndarray, others: np.ndarray) -> np.ndarray:
    """[len(vectors), 1]: with the nearest of the others, scaled to spread like the rest."""
    lengths = np.outer(np.linalg.norm(vectors, axis=1), np.linalg.norm(others, axis=1))
    return 3 * (times(vectors, others.T) / (lengths + 1e-6)).max(axis=1, keepdims=True, initial=0)


def _mean(turn: Turn, start: int, end: int) -> np.ndarray:
    return turn.vectors[start:end].sum(axis=0) / max(end - start, 1)
