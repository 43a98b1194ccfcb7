"""Capitals, which belong partly to a word and partly to its place in a sentence."""

from ... import english
from . import lexicon
from . import word_classes as classes
from .text import Text, Word

_COMMON_NOUN_ENDINGS = ("tion", "sion", "ment", "ness", "ity", "ogy", "ance", "ence", "ship")
_NATIONALITY_ENDINGS = ("an", "ans", "ese", "ish", "ench", "utch", "eek", "eeks", "aeli", "aelis")


def is_proper(text: Text, i: int, *, ends_phrase: bool, is_person: bool) -> bool:
    """Whether word i keeps its capital in the middle of a sentence."""
    word, following = text[i], text[i + 1]
    if word.text.islower() or not any(letter.isupper() for letter in word.text):
        return False
    if not word.text.istitle() and len(word.text) > 1:
        return True  # "NASA", "McKay", "eBay"
    if not word.starts_sentence:
        return True
    if word.tag.startswith("NNP") or word.pos == "PROPN":
        return True
    if word.tag.startswith("NN") or word.pos == "NOUN":
        return False
    is_possessor = following.low in english.POSSESSIVE_MARKS and not classes.is_plural(word)
    if ends_phrase and is_person:
        return True
    upper, lower = text.spellings[word.text], text.spellings[word.low]
    if not ends_phrase and following.is_capitalised:
        return word.low in english.TITLES or upper > 0 or not _is_epithet(word, is_person)
    if upper or lower:
        return upper > lower
    if word.low in lexicon.MASS_NOUNS or word.low in lexicon.IRREGULAR_PLURALS:
        return False
    if word.low.endswith(_NATIONALITY_ENDINGS) and not word.low.endswith(("man", "mans", "ish")):
        return True
    if word.low in {
        "british",
        "english",
        "irish",
        "spanish",
        "german",
        "germans",
        "roman",
        "romans",
    }:
        return True
    if ends_phrase:
        is_derived = len(word.low) > 8 and word.low.endswith(_COMMON_NOUN_ENDINGS)
        return not is_derived
    return (
        is_possessor
        or (following.low in english.NAME_PARTICLES | {"."}
        and text[i + 2].is_capitalised)
    )


def _is_epithet(word: Word, is_person: bool) -> bool:
    """As in "Poor Alice", but not "New York"."""
    return is_person and word.low in lexicon.ADJECTIVES


def is_shouted(text: Text, i: int) -> bool:
    """Whether word i is in a run of capitals, as an acronym or "I" need not be."""
    if not text[i].text.isupper():
        return False
    neighbours = [text[j].text for j in (i - 1, i + 1) if not text[j].is_punctuation]
    return any(word.isupper() and len(word) > 1 for word in neighbours)


def without_shouting(text: Text, start: int, end: int, *, is_person: bool) -> str:
    """A phrase in capitals, less any "the", as running text spells it. Acronyms stay."""
    has_article = text[start].low == "the"
    words = text.join(start + has_article, end)
    last = text[end - 1].text
    if text[start].text == "THE" and (is_person or text.spellings[last.lower()]):
        return words.title() if text.spellings[last.title()] else words.lower()
    is_name = is_person and not has_article and (len(words) > 3 or is_shouted(text, start))
    return words.title() if is_name or (len(last) > 3 and text.spellings[last.title()]) else words


def match_case(text: Text, i: int, replacement: str) -> str:
    """The replacement with the capitals that the place of word i calls for."""
    word = text[i]
    if word.text.isupper() and (len(word.text) > 1 or is_shouted(text, i)):
        return replacement.upper()
    # "I", and "He" for a god, have capitals of their own.
    is_initial = word.starts_sentence or (word.low != "i" and not text[i - 1].text.islower())
    first = replacement.split(" ", 1)[0]
    if word.is_capitalised and is_initial and first.islower():
        return replacement[0].upper() + replacement[1:]
    return replacement
