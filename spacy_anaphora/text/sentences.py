"""Sentence boundaries for a Doc that has none.

A mention cannot cross a boundary, so a doubtful one is left out.
"""

import re
from collections.abc import Sequence

_ENDS = re.compile(r"[.?!…]+")
_CLOSERS = frozenset({")", "]", '"', "'", "_"})
_ABBREVIATIONS = frozenset(
    """mr mrs ms dr prof st mt jr sr vs no vol fig pp gen col capt lt sgt rev hon sen rep gov
    inc co corp ltd al approx ca cf mme mlle messrs""".split()  # noqa: SIM905
)


def sentence_starts(words: Sequence[str], spaced: Sequence[bool]) -> set[int]:
    """The words that follow final punctuation and do not start in lower case."""
    starts = set()
    ended = False
    ends = set(filter(_ENDS.fullmatch, set(words)))
    for i, word in enumerate(words):
        if word in ends:
            before = words[i - 1] if i else ""
            is_initial = len(before) == 1 and before.isupper() and before != "I"
            ended = word != "." or not (is_initial or before.lower() in _ABBREVIATIONS)
        elif ended and not (word in _CLOSERS and not spaced[i]):
            opening = "".join(words[i : i + 3]).lstrip("\"'([_")[:1]
            if opening.isupper() or opening.isdigit():
                starts.add(i)
            ended = False
    return starts
