"""The changes of words that put an offer at a slot or a place, if grammar allows any."""

import re

from ..output.rewrite.contractions import CLITICS, expand
from ..output.rewrite.follow_ups import preposition_for_there
from ..output.rewrite.mentions import Mention
from ..output.rewrite.replacements import Change, Replacement, replace_pronoun
from ..text import english
from ..text.grammar import word_classes as classes
from ..text.grammar.capitals import match_case
from ..text.grammar.phrases import Phrase
from ..text.grammar.prose import Prose
from .candidates import Candidate
from .context import Context, Offer
from .features import rank_in_list
from .places import description_ending_at, shortened_at
from .slots import JOINTS, PRONOUNS, REPLACES, Kind, Slot
from .turns import Turn

_OWNER = re.compile(r"['’]s\b")
_PLURAL_OF = {"is": "are", "was": "were", "has": "have", "does": "do"}
_SINGULAR_OF = {plural: singular for singular, plural in _PLURAL_OF.items()}


def at_slot(turn: Turn, slot: Slot, offer: Offer) -> list[Change] | None:
    """A change of no words is an insertion."""
    text, phrase, (start, end) = turn.text, _phrase(offer), (slot.start, slot.end)
    if slot.kind in PRONOUNS.values():
        return _for_pronoun(turn, slot, offer)
    if slot.kind is Kind.WHICH:
        stop = text.sentence_of(start).stop
        stop -= text[stop - 1].low in {"?", ".", "!"}
        return [Change(stop, stop, ", " + _phrase(offer, "or").text)]
    if slot.kind is Kind.THERE:
        start -= text[start - 1].low == "over"
        words = preposition_for_there(text, start, phrase, offer.parts[0][1].mention.label)
        is_free = text[end].low not in CLITICS
        return (
            [Change(start, end, match_case(text, start, words + phrase.text))] if is_free else None
        )
    if slot.kind is Kind.ONE or (slot.kind is Kind.ORDINAL and not rank_in_list(slot, offer)):
        return _for_one(turn, end - 1, offer.parts[0][1])
    return _replacing(text, start, end, phrase)


def at_place(context: Context, word: int, joint: int, offer: Offer) -> list[Change] | None:
    turn, phrase = context.last, _phrase(offer)
    if joint == REPLACES:
        if described := description_ending_at(turn, word + 1):
            return _replacing(turn.text, described.start, described.end, phrase)
        short = shortened_at(context, offer, word + 1)
        return None if short is None else _lengthened(turn.text, short, offer.parts[0][1])
    return [Change(word + 1, word + 1, " " + f"{JOINTS[joint]} {phrase.text}".lstrip())]


def _for_pronoun(turn: Turn, slot: Slot, offer: Offer) -> list[Change] | None:
    text, phrase, (start, end) = turn.text, _phrase(offer), (slot.start, slot.end)
    last = offer.parts[-1][1]
    # "Tourism in Peru's income" would be Peru's.
    if text[start].low in {"its", "their"} and not last.is_name and last.end > last.head + 1:
        return None
    # The pronoun knows better than the model that a rare noun in "s" is a plural.
    if slot.kind is Kind.THEY and phrase.head.endswith("s") and not phrase.is_name:
        phrase = phrase._replace(is_plural=True, ends_in_plural=True)
    if phrase.conjuncts and (text[start - 2].low, text[start - 1].low) == ("which", "of"):
        return [Change(start, end, phrase.text)]
    mention = turn.mentions.covering(start, end) or Mention(start, end, 0, 1.0)
    found = replace_pronoun(text, turn.mentions, mention, phrase)
    if not isinstance(found, Replacement):
        return None
    if text[start].low != "it" or not phrase.is_plural:
        return found.changes
    # Of the verbs in "s", only an auxiliary can be made to agree.
    is_stuck = classes.is_plural(text[end]) and text[end].low not in english.AUXILIARIES | CLITICS
    return None if is_stuck else _replacing(text, start, end, phrase)


def _phrase(offer: Offer, conjunction: str = "and") -> Phrase:
    *others, last = (candidate for _, candidate in offer.parts)
    listed = f"{', '.join(own.text for own in others)} {conjunction} " if others else ""
    return Phrase(
        listed + last.text,
        last.bare.split()[-1].lower(),
        is_plural=last.is_plural or bool(others),
        is_name=last.is_name,
        is_definite=bool(last.determiner) or last.is_name,
        conjuncts=tuple(own.text for own in (*others, last)) if others else (),
        ends_in_plural=last.is_plural,
    )


def _replacing(text: Prose, start: int, end: int, phrase: Phrase) -> list[Change] | None:
    words, verbs = phrase.text, _agreement(text, start, end, phrase)
    is_pronoun = text[end - 1].low in english.DEMONSTRATIVES | {"it"}
    if text[end].low in english.POSSESSIVE_MARKS and not is_pronoun:
        words, end, verbs = phrase.possessive(text.apostrophe), end + 1, []
    elif text[end].low in CLITICS:
        if (verb := expand(text, end)) is None:
            return None
        words, end = f"{words} {_PLURAL_OF.get(verb, verb) if phrase.is_plural else verb}", end + 1
    return [Change(start, end, match_case(text, start, words)), *verbs]


def _lengthened(text: Prose, short: Candidate, full: Candidate) -> list[Change]:
    """It keeps its own determiner, but for an article, which depends on the next word."""
    if text[short.start].low in {"a", "an"}:
        start, words = short.start, _indefinite(full)
    elif short.first == short.start and full.is_name:
        start, words = short.start, full.text
    else:
        start, words = short.first, full.bare
    is_initial = text[start].starts_sentence
    return [Change(start, short.end, match_case(text, start, words) if is_initial else words)]


def _agreement(text: Prose, start: int, end: int, phrase: Phrase) -> list[Change]:
    """For an auxiliary next to the subject, which is words `start` to `end`."""
    forms = _PLURAL_OF if phrase.is_plural else _SINGULAR_OF
    before = start - 1 - (text[start - 1].low == "n't")
    opens = text[before].starts_sentence or text[before - 1].low in english.QUESTION_WORDS | {","}
    verb = before if opens and text[before].low in english.AUXILIARIES else end
    # After the subject of a question, "do" and "have" are main verbs.
    is_main = verb == end and not text[start].starts_sentence and text[end].low in {"do", "have"}
    is_object = verb == end and text[start - 1].low in english.PREPOSITIONS
    if text[verb].low not in forms or is_main or is_object:
        return []
    return [Change(verb, verb + 1, match_case(text, verb, forms[text[verb].low]))]


def _for_one(turn: Turn, i: int, kind: Candidate) -> list[Change] | None:
    """ "One" stands for a noun: "a new one", "Can I build one?"."""
    text = turn.text
    # There is only one Porto, whereas "iPhone" names a kind.
    if kind.is_name and not kind.is_plural and kind.mention.label in {"person", "place"}:
        return None
    if kind.is_plural and text[i].low == "one":
        return [Change(i + 1, i + 1, f" of the {kind.bare}")]
    # "A Bostrom's argument" would have two determiners.
    if kind.is_plural != (text[i].low == "ones") or (
        not kind.determiner and _OWNER.search(kind.bare)
    ):
        return None
    if any(own.start < i for own in turn.mentions.ending_at(i + 1)) or kind.is_plural:
        return [Change(i, i + 1, kind.bare)]
    return [Change(i, i + 1, match_case(text, i, _indefinite(kind)))]


def _indefinite(kind: Candidate) -> str:
    if kind.determiner in {"a", "an"}:
        return kind.text
    return f"{'an' if kind.bare[0].lower() in 'aeio' else 'a'} {kind.bare}"
