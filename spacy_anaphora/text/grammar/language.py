"""Telling English from languages that spell other words as "her", "he" and "it"."""

from functools import cache
from typing import Any

from .. import english
from .prose import Prose

# With one of these, a passage needs no identifier, which takes half a second to load.
_ONLY_ENGLISH = english.word_set(
    """about after and been but from his its not she that the their them they this were what when
    which who with would you"""
)
# No sentence with a pronoun in GUM's training part or the English Web Treebank is this unlikely.
_UNLIKELY = 0.01
_DOUBTFUL = 0.5
# In words.
_REACH = 25


def is_foreign(text: Prose, i: int) -> bool:
    """Whether word i's sentence is in another language. If it is unclear, its neighbours tell."""
    own = _chance_of_english(text, text.sentence_of(i))
    if _UNLIKELY <= own < _DOUBTFUL:
        own = _chance_of_english(text, range(i - _REACH, i + _REACH))
    return own < _UNLIKELY


def opens_in_another_language(text: Prose) -> bool:
    """A name and a verb, as in "Ann sang", are too little to tell by."""
    return _chance_of_english(text, range(2 * _REACH), least_words=4) < _UNLIKELY


def _chance_of_english(text: Prose, passage: range, least_words: int = 2) -> float:
    words = [
        word
        for word in text.words[max(passage.start, 0) : passage.stop]
        # Names say nothing of the language around them.
        if (word.starts_sentence or not word.is_capitalised)
        and not (word.is_code or word.is_punctuation)
    ]
    if len(words) < least_words or any(word.low in _ONLY_ENGLISH for word in words):
        return 1.0
    ranking = _identifier().rank(" ".join(word.text for word in words))
    # The second stands for numbers and code.
    return float(sum(chance for language, chance in ranking if language in {"en", "zxx"}))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
