"""Where in a turn a phrase that no word stands for can go, and how."""

from math import log1p
from typing import NamedTuple

import numpy as np

from ..output.rewrite.mentions import Mention
from ..text import english
from ..text.grammar import word_classes as classes
from ..text.terms import terms_of
from .candidates import Candidate
from .context import Context, Offer
from .features import offer_row, row_of
from .slots import JOINTS, REPLACES
from .turns import Turn

_BARE, _OF, _BETWEEN, _THAN = map(JOINTS.index, ("", "of", "between", "than"))


class Places(NamedTuple):
    """For a turn of W words."""

    # [W, features]
    words: np.ndarray
    offer: np.ndarray
    # [W, JOINTS and REPLACES]: what grammar allows after each word.
    allowed: np.ndarray
    # [W, features] of the word's sentence.
    cues: np.ndarray
    # [W, JOINTS and REPLACES, 2]: whether the chat has that joint after the word, and before
    # the offer.
    precedents: np.ndarray


def places(context: Context, offer: Offer) -> Places:
    turn, text = context.last, context.last.text
    row, rows = offer_row(context, offer), []
    vector = row[-turn.vectors.shape[1] :]
    allowed = np.zeros((len(text.words), REPLACES + 1), bool)
    repeats = np.zeros_like(allowed)
    compares = any(word.low.endswith("er") or word.low in {"more", "less"} for word in text.words)
    for i, word in enumerate(text.words):
        ending, described = turn.mentions.ending_at(i + 1), description_ending_at(turn, i + 1)
        ends_sentence = text.sentence_of(i).stop <= i + 2 and text[i + 1].is_punctuation
        is_repeated = bool(described and terms_of(word.low) & offer.terms)
        if not (word.is_punctuation or word.quotation or word.is_code or word.holds_tag):
            is_stranded = word.low in english.PREPOSITIONS or word.low in english.QUESTION_WORDS
            allowed[i, :REPLACES] = (ends_sentence and not is_stranded) or _ends_phrase(turn, i)
            allowed[i, _BARE] = ends_sentence and not ending and not is_stranded
            allowed[i, _OF] &= _ends_phrase(turn, i) and not word.is_capitalised
            allowed[i, _BETWEEN] &= offer.listing is not None
            allowed[i, _THAN] &= compares
            allowed[i, REPLACES] = described is not None and _can_replace(turn, described, offer)
            is_short = shortened_at(context, offer, i + 1) is not None
            repeats[i, REPLACES] = (allowed[i, REPLACES] and is_repeated) or is_short
        values = [
            ends_sentence,
            text.sentence_of(i).stop >= len(text.words),
            bool(ending),
            len(ending) > 1,
            any(text[own.start].low == "the" for own in ending),
            any(text[own.start].low in english.DEMONSTRATIVES for own in ending),
            any(text[own.start].low in english.QUESTION_WORDS for own in ending),
            any(text[own.start - 1].low in english.PREPOSITIONS for own in ending),
            any(own.label == offer.parts[0][1].mention.label for own in ending),
            described is not None and described.end - described.start == 2,
            text[i + 1].low in english.PREPOSITIONS,
            word.is_capitalised,
            classes.is_plural(word) == offer.parts[0][1].is_plural,
            3 * _cosine(vector, turn.vectors[i]),
        ]
        rows.append(row_of(values, turn.vectors[i]))
    # "The treaty of the Lisbon Treaty" would say it twice.
    is_twice = repeats.any() or not context.head_terms(offer).isdisjoint(turn.terms)
    cues = np.stack([_cues(turn, i) for i in range(len(text.words))])
    # A remark before a question is no place for the question's topic.
    allowed[: cues[:, 0].argmax(), :REPLACES] = False
    for slot in turn.slots:
        allowed[slot.start : slot.end - 1] = False
    allowed = repeats if is_twice else allowed
    return Places(np.stack(rows), row, allowed, cues, _precedents(context, offer))


def shortened_at(context: Context, offer: Offer, end: int) -> Candidate | None:
    """The phrase that ends there, if it is short for the offer: "oils" for "essential oils"."""
    turn, full = context.last, offer.parts[0][1]
    for own in () if offer.listing is not None else turn.candidates:
        is_short = own.terms < offer.terms and turn.word_terms[own.head] in context.head_terms(
            offer
        )
        is_free = own.head + 1 == own.end == end and not turn.is_modifier(own.head)
        # Only one of the two can have words after its head.
        fits = own.mention.end == end or full.head + 1 == full.end
        loses = any(
            not turn.word_terms[i] and not turn.text[i].is_punctuation
            for i in range(own.first, end)
        )
        if is_short and is_free and not loses and fits and own.is_plural == full.is_plural:
            return own
    return None


def description_ending_at(turn: Turn, end: int) -> Mention | None:
    return next((own for own in turn.descriptions if own.end == end), None)


def _cues(turn: Turn, i: int) -> np.ndarray:
    text, sentence = turn.text, turn.text.sentence_of(i)
    values = [
        text[sentence.stop - 1].low == "?",
        log1p(len(sentence)) - 2,
        any(sentence.start <= own.start < sentence.stop for own in turn.candidates),
        any(i < own.head < sentence.stop for own in turn.candidates),
        text[i + 1].low in english.AUXILIARIES,
    ]
    return row_of(values)


def _precedents(context: Context, offer: Offer) -> np.ndarray:
    following = {
        (term, word.low)
        for turn in context.turns[:-1]
        for term, word in zip(turn.word_terms, turn.text.words[1:], strict=False)
        if term
    }
    said = [*offer.parts[:1], *offer.mentions]
    preceding = {context.turns[i].text[own.start - 1].low for i, own in said}
    found = np.zeros((len(context.last.word_terms), REPLACES + 1, 2), np.float32)
    for row, term in zip(found, context.last.word_terms, strict=True):
        row[:_BARE] = [((term, own) in following, own in preceding) for own in JOINTS[:_BARE]]
    return found


def _ends_phrase(turn: Turn, i: int) -> bool:
    text, following = turn.text, turn.text[i + 1]
    if following.low in {"of", *english.POSSESSIVE_MARKS} or text.is_hyphen(i + 1):
        return False
    return not turn.is_modifier(i) and any(own.head == i == own.end - 1 for own in turn.candidates)


def _can_replace(turn: Turn, described: Mention, offer: Offer) -> bool:
    """Only a description that says no more than the phrase, or only what kind of thing it is."""
    text = turn.text
    if turn.is_modifier(described.end - 1):
        return False
    terms = terms_of(text.join(described.start, described.end))
    is_plural = offer.listing is not None or offer.parts[0][1].is_plural
    is_short = described.end - described.start == 2 and not text[described.end - 1].is_capitalised
    agrees = classes.is_plural(text[described.end - 1]) == is_plural
    # "First" and "other" are no terms, and would be lost.
    is_covered = terms <= offer.terms and all(turn.word_terms[described.start + 1 : described.end])
    return agrees and (is_covered or is_short)


def _cosine(a: np.ndarray, b: np.ndarray) -> float:
    return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b) + 1e-6))
