"""One spelling and spacing for the many ways to type the same text."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from itertools import compress

_PLAIN = str.maketrans(
    {**dict.fromkeys("“”„‟«»", '"'), **dict.fromkeys("‘’‚‛ʼ`", "'"), "…": "...", "‑": "-", "‐": "-"}
    | dict.fromkeys("\u200b\ufeff\u00ad\u2060")
)
_SYNONYMS = {"''": '"', "--": "—", "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
_EMOJI = re.compile("[\U0001f000-\U0001faff\u2600-\u27bf\u2b50\ufe0f\u200d]")
_JOINS_LEFT = re.compile(r"[.,;:!?)\]}%]+|n't|'(s|re|ve|m|d|ll)|[-/—]", re.IGNORECASE)
_JOINS_RIGHT = frozenset("([{$£€#-/—")


def plain(word: str) -> str:
    """Straight quotes and composed accents. Empty for emoji, and for what cannot be seen."""
    if not word.isascii() or "`" in word:
        word = unicodedata.normalize("NFC", word).translate(_PLAIN)
        word = _EMOJI.sub("", word)
    return _SYNONYMS.get(word, word).strip()


def spacing(words: Sequence[str], gaps: Sequence[bool], breaks: Collection[int]) -> list[bool]:
    """Whether ordinary typing puts a space before each word.

    `gaps[i]` says whether there was a space; it only tells opening marks from closing ones.
    `breaks` are the words that start a paragraph or a turn.
    """
    kinds = set(words)
    join_left = set(filter(_JOINS_LEFT.fullmatch, kinds))
    marks = join_left | (kinds & _JOINS_RIGHT) | {'"', "'"}
    # With one to spare, for what the last word joins.
    spaced = [True] * (len(words) + 1)
    is_open = False
    for i in sorted(
        {*compress(range(len(words)), map(marks.__contains__, words)), *breaks} - {len(words)}
    ):
        word = words[i]
        if i in breaks:
            is_open, spaced[i] = False, True
        before, after = gaps[i] or not i, i + 1 == len(words) or gaps[i + 1]
        opens = word == "'" and before and not after
        if word == '"':
            opens = is_open = before if before != after else not is_open
        closes = word in ('"', "'") and not opens
        spaced[i] = spaced[i] and not (closes or word in join_left)
        spaced[i + 1] = not (opens or word in _JOINS_RIGHT)
    return spaced[:-1]
