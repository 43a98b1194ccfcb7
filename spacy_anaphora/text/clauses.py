"""The spans that closed-class words and punctuation alone show to be clauses."""

from . import english
from .words import Bounds, Text

_STOPS = english.word_set(". ! ?")
# What may follow a pronoun inside a noun phrase, as in "we all" and "you two".
_AFTER_PRONOUN = (
    english.COORDINATORS
    | english.NUMBER_WORDS
    | english.PREPOSITIONS
    | english.QUANTIFIERS
    | english.REFLEXIVES
    | english.RELATIVE_WORDS
    | english.word_set(", guys people")
)


def is_plain_clause(text: Text, span: Bounds) -> bool:
    """A whole sentence, with or without its stop, or a subject pronoun and its predicate."""
    start, end = span
    if end - start < 2:
        return False
    first, second = map(english.fold, text.words[start : start + 2])
    if first in english.SUBJECT_PRONOUNS and second not in _AFTER_PRONOUN:
        return True
    opens_sentence = start == 0 or text.sentences[start - 1] != text.sentences[start]
    return opens_sentence and not _STOPS.isdisjoint(text.words[end - 1 : end + 1])
