"""Capitals, which belong partly to a word and partly to its place in a sentence."""

from .. import english
from . import lexicon
from . import word_classes as classes
from .prose import Prose, Word

_COMMON_NOUN_ENDINGS = ("tion", "sion", "ment", "ness", "ity", "ogy", "ance", "ence", "ship")
_NATIONALITIES = english.word_set(
    """british danish dutch english french german germans greek greeks irish israeli israelis
    polish roman romans scottish spanish swedish swiss turkish welsh"""
)


def is_proper(text: Prose, i: int, *, ends_phrase: bool, is_person: bool) -> bool:
    """Whether word i keeps its capital in the middle of a sentence."""
    word, following = text[i], text[i + 1]
    if not any(letter.isupper() for letter in word.text) or word.low == "dear":
        return False
    if not word.starts_sentence or not word.text.istitle():
        return True  # Also "NASA", "McKay" and "eBay".
    if word.tag.startswith("NNP") or word.pos == "PROPN" or is_nationality(word):
        return True
    if word.tag.startswith("NN") or word.pos == "NOUN":
        return False
    if ends_phrase and is_person:
        return True
    upper, lower = text.spellings[word.text], text.spellings[word.low]
    if not ends_phrase and following.is_capitalised:
        # "Poor Alice" and "Chemist Ann Lee", but not "New York".
        is_epithet = word.low in lexicon.ADJECTIVES or word.low.endswith("ist")
        return upper > 0 or not (is_person and is_epithet)
    if upper or lower:
        return upper > lower
    if word.low in lexicon.MASS_NOUNS or word.low in lexicon.IRREGULAR_PLURALS:
        return False
    if ends_phrase:
        return not (len(word.low) > 8 and word.low.endswith(_COMMON_NOUN_ENDINGS))
    if following.low in english.POSSESSIVE_MARKS:
        return not classes.is_plural(word)
    return following.low in english.NAME_PARTICLES | {"."} and text[i + 2].is_capitalised


def is_nationality(word: Word) -> bool:
    is_derived = word.low.endswith(("ian", "ians", "can", "cans", "pean", "peans", "nese"))
    is_job = word.low.removesuffix("s").endswith(("ician", "arian", "edian", "orian", "strian"))
    return word.low in _NATIONALITIES or (is_derived and not is_job and len(word.low) > 4)


def without_shouting(text: Prose, start: int, end: int, *, is_person: bool) -> str:
    """A phrase in capitals, less any "the", as running text spells it. Acronyms stay."""
    has_article = text[start].low == "the"
    words = text.join(start + has_article, end)
    last = text[end - 1].text
    if text[start].text == "THE" and (is_person or text.spellings[last.lower()]):
        return words.title() if text.spellings[last.title()] else words.lower()
    is_name = is_person and not has_article and (len(words) > 3 or text.is_shouted(start))
    return words.title() if is_name or (len(last) > 3 and text.spellings[last.title()]) else words


def match_case(text: Prose, i: int, replacement: str) -> str:
    """The replacement with the capitals that the place of word i calls for."""
    word = text[i]
    if word.text.isupper() and (len(word.text) > 1 or text.is_shouted(i)):
        return replacement.upper()
    # "I", and "He" for a god, have capitals of their own.
    is_initial = word.starts_sentence or (word.low != "i" and not text[i - 1].text.islower())
    first = replacement.split(" ", 1)[0]
    if word.is_capitalised and is_initial and first.islower():
        return replacement[0].upper() + replacement[1:]
    return replacement
