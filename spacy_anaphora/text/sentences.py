"""Sentence boundaries for a Doc that has none.

A mention cannot cross a boundary, so a doubtful one is left out.
"""

import re
from collections.abc import Sequence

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
    ended = False
    ends = set(filter(_ENDS.fullmatch, set(words)))
    for i, word in enumerate(words):
        before = words[i - 1] if i else ""
        if word in ends:
            is_initial = len(before) == 1 and before.isupper() and before != "I"
            ended = word != "." or not (is_initial or before.lower() in _ABBREVIATIONS)
        elif ended and not (word in _CLOSERS and not spaced[i]):
            opening = "".join(words[i : i + 3]).lstrip("\"'([")[:1]
            if opening.isupper() or opening.isdigit() or (before == "." and word in _OPENERS):
                starts.add(i)
            ended = False
        elif before.endswith(".") and word != "I" and word.istitle() and word.lower() in _OPENERS:
            starts.add(i)  # "It was for Mrs. K. She was out."
    return starts
