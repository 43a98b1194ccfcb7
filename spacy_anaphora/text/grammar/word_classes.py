"""What kind of word a word is: from its tag if it has one, otherwise from its spelling."""

from .. import english
from . import lexicon
from .prose import Prose, Word

_FUNCTION_WORDS = (
    english.PRO_FORMS
    | english.DETERMINERS
    | english.PREPOSITIONS
    | english.COORDINATORS
    | english.SUBORDINATORS
    | english.AUXILIARIES
    | english.word_set("ah er erm hm hmm mm oh uh um")
)
_OBJECT_OPENERS = (
    english.DETERMINERS | english.PERSONAL_PRONOUNS | english.INDEFINITE_PRONOUNS
) - {"more", "most", "much", "less", "enough"}


def is_content(word: Word) -> bool:
    return not word.is_punctuation and word.low not in _FUNCTION_WORDS


def is_number(word: Word) -> bool:
    return word.low in english.NUMBER_WORDS or word.text[:1].isdigit()


def opens_noun_phrase(word: Word) -> bool:
    return word.low in _OBJECT_OPENERS or word.text.istitle()


def is_adverb(word: Word) -> bool:
    if word.tag:
        return word.tag.startswith("RB")
    if word.text.istitle() and not word.starts_sentence:
        return False
    is_derived = word.low.endswith("ly") and len(word.low) > 4 and not word.text.istitle()
    return word.low in lexicon.ADVERBS or (is_derived and word.low not in lexicon.NON_ADVERBS_IN_LY)


def is_adjective(word: Word) -> bool:
    if word.tag:
        return word.tag.startswith("JJ")
    if word.low in lexicon.ADJECTIVES:
        return word.starts_sentence or not word.text.istitle()
    is_derived = len(word.low) > 5 and word.low.endswith(
        ("ous", "ful", "less", "able", "ible", "ical", "ional", "tic")
    )
    return is_derived and word.text.islower() and word.low not in lexicon.NOUNS_LIKE_ADJECTIVES


def _ends_in_ed(word: Word) -> bool:
    low = word.low
    if low.endswith("eed"):
        return low in {"agreed", "disagreed", "freed", "guaranteed"}
    return low.endswith("ed") and len(low) > 3 and low not in lexicon.NOUNS_IN_ED


def is_past(word: Word) -> bool:
    if word.tag:
        return word.tag == "VBD"
    return not word.text.istitle() and (word.low in lexicon.IRREGULAR_PASTS or _ends_in_ed(word))


def is_participle(word: Word) -> bool:
    if word.tag:
        return word.tag == "VBN"
    is_irregular = word.low in lexicon.IRREGULAR_PARTICIPLES
    return not word.text.istitle() and (is_irregular or _ends_in_ed(word))


def is_gerund(word: Word) -> bool:
    if word.tag:
        return word.tag == "VBG"
    low = word.low
    return low.endswith("ing") and len(low) > 4 and "thing" not in low and not word.text.istitle()


def is_base_verb(word: Word) -> bool:
    return word.tag in {"VB", "VBP"} if word.tag else word.low in lexicon.BASE_VERBS


def is_verb_form(word: Word) -> bool:
    """Whether a word in a noun phrase is a verb. Untagged, only marked forms can be seen."""
    if word.tag or word.pos:
        return word.tag.startswith("VB") or word.pos == "VERB"
    if word.low in lexicon.VERBLIKE_NOUNS or word.low in lexicon.NOUNS_IN_ING:
        return False
    return is_past(word) or is_participle(word) or is_gerund(word)


def is_plural(word: Word) -> bool:
    low = word.low
    if low in lexicon.IRREGULAR_PLURALS:
        return True
    if word.tag.startswith("NN"):
        return word.tag.endswith("S")
    if low.endswith("men"):
        return low not in lexicon.SINGULARS_IN_MEN
    if word.text.isupper() and len(low) < 5:
        return False
    is_singular = low.endswith(("ss", "us", "sis", "itis")) or low in lexicon.SINGULARS_IN_S
    return low.endswith("s") and len(low) > 2 and not is_singular


def skip_adverbs(text: Prose, i: int) -> int:
    """The first word from i on that is no adverb."""
    limit = i + 4
    while i < limit and is_adverb(text[i]):
        i += 1
    return i
