"""The places in a turn at which something from an earlier one may be missing."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum, auto

from ..output.rewrite.mentions import Mention, Mentions
from ..text import english
from ..text.grammar import word_classes as classes
from ..text.grammar.prose import Prose

_RANKS = {
    **{word: i for i, word in enumerate(["first", "second", "third", "fourth", "fifth", "sixth"])},
    **{word: i for i, word in enumerate(["1st", "2nd", "3rd", "4th", "5th", "6th"])},
    **{"former": 0, "latter": -1, "last": -1},
}
ITEM_NOUNS = english.word_set("one ones option choice idea suggestion thing item")
_PREPOSITIONS = "of in for on to about with from at during by than between after"
# How a phrase is put after a word: with one of these, or in the place of the word's description.
JOINTS = (*_PREPOSITIONS.split(), "")
REPLACES = len(JOINTS)
_MOST_DESCRIPTION_WORDS = 3


class Kind(IntEnum):
    # The turn as a whole, which may leave its topic out or only describe it.
    GAP = 0
    HE = auto()
    SHE = auto()
    IT = auto()
    THEY = auto()
    THAT = auto()
    THOSE = auto()
    THERE = auto()
    ONE = auto()
    ORDINAL = auto()
    BOTH = auto()
    WHICH = auto()


PRONOUNS = {"he": Kind.HE, "she": Kind.SHE, "it": Kind.IT, "they": Kind.THEY}


@dataclass(frozen=True, slots=True)
class Slot:
    """Words `start` to `end`. An ordinal's `rank` is its index in a list."""

    kind: Kind
    start: int
    end: int
    rank: int | None = None


def find_slots(text: Prose, mentions: Mentions) -> Iterator[Slot]:
    """Those that a word marks, in order."""
    i = 0
    while i < len(text.words):
        is_said = not (text[i].quotation or text[i].is_code or text[i].holds_tag)
        slot = _slot_at(text, mentions, i) if is_said and not text.is_hyphen(i + 1) else None
        if slot and not text.is_hyphen(i - 1):
            yield slot
        i = slot.end if slot else i + 1


def descriptions(text: Prose, mentions: Mentions) -> list[Mention]:
    """Such as "the city" and "that drug"."""
    return [
        own
        for own in mentions.in_text_order()
        if text[own.start].low in {"the", *english.DEMONSTRATIVES}
        and 2 <= own.end - own.start <= _MOST_DESCRIPTION_WORDS
        and all(map(classes.is_content, text.words[own.start + 1 : own.end]))
        and not any(word.quotation or word.is_code for word in text.words[own.start : own.end])
    ]


def _slot_at(text: Prose, mentions: Mentions, i: int) -> Slot | None:
    low, second, third = (text[j].low for j in range(i, i + 3))
    ends = {own.end for own in mentions.starting_at(i)}
    if (family := english.FAMILY_OF.get(low, "")) in PRONOUNS and low not in english.REFLEXIVES:
        return Slot(PRONOUNS[family], i, i + 1)
    if (low in {"the", "that"} and second in _RANKS) or (low, second) == ("the", "two"):
        has_noun = second in _RANKS and i + 3 in ends and not classes.is_plural(text[i + 2])
        end = i + 2 + (third in ITEM_NOUNS or has_noun)
        is_whole = end in ends or not classes.is_content(text[end]) or third == "one"
        is_free = text[end].low != "of" and not text.is_hyphen(end)
        if (is_whole or second in {"former", "latter"}) and is_free:
            return Slot(Kind.ORDINAL if second in _RANKS else Kind.BOTH, i, end, _RANKS.get(second))
    if low in english.DEMONSTRATIVES and (second == "one" or ends == {i + 1}):
        return Slot(Kind.THOSE if low.endswith("se") else Kind.THAT, i, i + 1 + (second == "one"))
    if (
        low == "which"
        and text[text.sentence_of(i).stop - 1].low != "."
        and not mentions.ending_at(i)
    ):
        end = i + 1 + (second == "one")
        is_open = not any(text[j].low == "or" for j in text.rest_of_sentence(i))
        if is_open and (second == "one" or ends <= {end}) and not _is_noun(text, end):
            return Slot(Kind.WHICH, i, end)
    if low == "both" and ends == {i + 1}:
        return Slot(Kind.BOTH, i, i + 1)
    if low in {"one", "ones"} and second != "of" and mentions.ending_at(i + 1):
        return Slot(Kind.ONE, i, i + 1)
    return Slot(Kind.THERE, i, i + 1) if low == "there" else None


def _is_noun(text: Prose, i: int) -> bool:
    """After "which", as in "which car". A verb there is an auxiliary or ends in "s"."""
    low = text[i].low
    return low not in english.AUXILIARIES and not low.endswith("s") and text[i - 1].low != "one"
