"""Sentence boundaries for a Doc that has none.

A mention cannot cross a boundary, so a doubtful one is left out.
"""

import re
from collections.abc import Sequence
from itertools import compress

from . import english

_ENDS = re.compile(r"[.?!…]+")
_CLOSERS = frozenset({")", "]", '"', "'"})
_OPENERS = english.SUBJECT_PRONOUNS | english.POSSESSIVE_DETERMINERS | {"the"}
_ABBREVIATIONS = english.word_set(
    """mr mrs ms dr prof st mt jr sr vs no vol fig pp gen col capt lt sgt rev hon sen rep gov
    inc co corp ltd al approx ca cf etc mme mlle messrs"""
)


def sentence_starts(words: Sequence[str], spaced: Sequence[bool]) -> set[int]:
    """The words that follow final punctuation and look like a start."""
    starts = set()
    # Only a word that ends in a mark can come last in a sentence.
    finals = {word for word in set(words) if word[-1] in ".?!…"}
    ends = set(filter(_ENDS.fullmatch, finals))
    for last in compress(range(len(words)), map(finals.__contains__, words)):
        i, before = last + 1, words[last - 1] if last else ""
        is_initial = len(before) == 1 and before.isupper() and before != "I"
        if words[last] in ends and (
            words[last] != "." or not (is_initial or before.lower() in _ABBREVIATIONS)
        ):
            while i < len(words) and words[i] in _CLOSERS and not spaced[i]:
                i += 1
            if i == len(words) or words[i] in ends:
                continue
            opening = "".join(words[i : i + 3]).lstrip("\"'([")[:1]
            if (
                opening.isupper()
                or opening.isdigit()
                or (words[i - 1] == "." and words[i] in _OPENERS)
            ):
                starts.add(i)
        elif i < len(words) and words[last].endswith(".") and _is_opener(words[i]):
            starts.add(i)  # "It was for Mrs. K. She was out."
    return starts


def _is_opener(word: str) -> bool:
    return word != "I" and word.istitle() and word.lower() in _OPENERS
