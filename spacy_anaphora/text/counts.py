"""How many a plural says that it stands for: "both men", "you two", "all three"."""

from collections.abc import Sequence

from .words import Bounds

UNSTATED, SEVERAL, MOST_STATED = 0, 1, 5

_NUMBERS = {"two": 2, "three": 3, "four": 4, "five": 5}
_OPENERS = _NUMBERS | {"both": 2, "either": 2, "neither": 2}
_PAIRS = frozenset({"pair", "couple", "duo"})
_PLURAL_MARKS = frozenset({"guys", "all", "lot", "folks", "people", "yourselves", "y'all", "each"})
_PRONOUNS = frozenset({"we", "us", "you", "they", "them"})
_BE = frozenset({"are", "were", "'re", "have", "'ve", "will", "'ll", "can"})
# As in "all these three".
_OPENING_WORDS = 3


def stated_count(words: Sequence[str], bounds: Bounds) -> int:
    """From 2 to `MOST_STATED`; or `SEVERAL`, for a pronoun as in "you guys"; or `UNSTATED`."""
    start, end = bounds
    first = words[start].lower()
    if first in _PRONOUNS:
        after = [word.lower() for word in words[start + 1 : start + 3]] + ["", ""]
        # A number after the mention may count something else: "I gave you two books".
        if end - start > 1 and after[0] in _NUMBERS:
            return _NUMBERS[after[0]]
        if after[after[0] in _BE] == "both":
            return 2
        return SEVERAL if after[after[0] in _BE] in _PLURAL_MARKS else UNSTATED
    opening = [word.lower() for word in words[start : min(end, start + _OPENING_WORDS)]]
    count = next((_OPENERS[word] for word in opening if word in _OPENERS), UNSTATED)
    if not count and words[end - 1].lower() in _PAIRS:
        return 2
    return count or SEVERAL * (first in _PLURAL_MARKS)
