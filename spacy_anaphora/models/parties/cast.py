"""Who takes part in one text's turns, and what each mention shows about them."""

from collections.abc import Sequence
from enum import IntEnum

from ...text import english
from ...text.words import Bounds, Text
from ..features import name_words
from ..heads import Mentions

# A speaker's label, or an entity that is no speaker.
Person = str | int

# Stored weights depend on the order.
PRONOUNS = ("we", "us", "our", "'s", "ours", "you", "your", "yours", "y'all", "yourselves")
FIRST_YOU = PRONOUNS.index("you")
_FORMS = {word: form for form, word in enumerate(PRONOUNS)} | {"ourselves": 1, "yourself": 7}
_QUANTIFIERS = english.word_set("both all the either neither")
_MOST_WORDS = 5
_MARKS = frozenset(",.!?;:-—…") | {"...", "--"}
_GREETINGS = english.word_set("hey hi hello oh okay ok so thanks bye")


class Sign(IntEnum):
    """What a mention shows about the one who says it (the first three), or whom it mentions."""

    SAYS_WE, SAYS_PLURAL_YOU, SAYS_THEY = range(3)
    I, YOU, HE_OR_SHE, CALLED, DESCRIBED = range(3, 8)  # noqa: E741
    BESIDE_I, BESIDE_YOU, BESIDE_OTHER, AFTER_WITH, ORGANIZATION, NONE = range(8, 14)


def party_pronouns(text: Text, spans: Sequence[Bounds]) -> dict[int, int]:
    """Each "we" or "you" that a speaker says unquoted, by its index, with its form.

    A text needs two speakers to have any. "You two" and "both of us" count, "one of us" does not.
    """
    if len(set(text.speakers) - {""}) < 2:
        return {}
    found = {}
    for i, (start, end) in enumerate(spans):
        if end - start <= _MOST_WORDS and text.speakers[start] and not text.quotations[start]:
            form = _form(text.words, start, end)
            if form is not None:
                found[i] = form
    return found


def _form(words: tuple[str, ...], start: int, end: int) -> int | None:
    first = words[start].lower()
    if end - start == 1:
        is_other = words[start] == "US" or (first == "'s" and words[start - 1].lower() != "let")
        return None if is_other else _FORMS.get(first)
    if first in ("we", "us", "you"):
        return _FORMS[first] if english.COORDINATORS.isdisjoint(words[start:end]) else None
    is_whole = first in _QUANTIFIERS and words[end - 2] == "of" and "rest" not in words[start:end]
    return _FORMS[words[end - 1]] if is_whole and words[end - 1] in ("us", "you") else None


def speaker_entities(mentions: Mentions) -> dict[str, int]:
    """By label: the entity that says "I" in its turns, or else one that has its name."""
    text, said, named = mentions.text, dict[str, int](), dict[str, int]()
    labels = {label: set(name_words(label)) for label in dict.fromkeys(text.speakers) if label}
    in_labels = set().union(*labels.values())
    for (start, end), entity in (
        zip(mentions.spans, mentions.entities, strict=True) if labels else ()
    ):
        word = text.words[start]
        if end - start == 1 and word.lower() in english.I_FORMS:
            if text.speakers[start] and not text.quotations[start]:
                said.setdefault(text.speakers[start], entity)
        elif word[0].isupper() and len(word) > 1 and word.lower().rstrip(".") in in_labels:
            words = (own for own in text.words[start:end] if own not in english.POSSESSIVE_MARKS)
            name = set(name_words(" ".join(words)))
            if len(own := [label for label in labels if name <= labels[label]]) == 1:
                named.setdefault(own[0], entity)
    taken = set(said.values())
    return {label: entity for label, entity in named.items() if entity not in taken} | said


def sign_of(text: Text, bounds: Bounds, is_person: bool) -> Sign:
    """Of a mention that is no "we" and no plural "you"."""
    start, end = bounds
    family = english.FAMILY_OF.get(text.words[start].lower()) if end - start == 1 else None
    if family == "they":
        return Sign.SAYS_THEY
    if family == "i":
        return Sign.NONE if text.quotations[start] else Sign.I
    if family in ("we", "it") or not (family or is_person):
        return Sign.NONE
    before = ["", "", *map(str.lower, text.words[max(start - 2, 0) : start])]
    after = [*map(str.lower, text.words[end : end + 2]), "", ""]
    beside = {before[-2] if before[-1] == "and" else "", after[1] if after[0] == "and" else ""}
    if not beside.isdisjoint(("i", "me")):
        return Sign.BESIDE_I
    if family == "you":
        return Sign.YOU
    if beside != {""}:
        return Sign.BESIDE_YOU if "you" in beside else Sign.BESIDE_OTHER
    if before[-1] == "with":
        return Sign.AFTER_WITH
    if family:
        return Sign.HE_OR_SHE
    opens = before[-1] in _MARKS or before[-1] in _GREETINGS or not start
    opens = opens or text.speakers[start - 1] != text.speakers[start]
    return Sign.CALLED if opens and after[0] in _MARKS else Sign.DESCRIBED
