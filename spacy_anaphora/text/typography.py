"""One spelling and spacing for the many ways to type the same text."""

import re
import unicodedata
from collections.abc import Collection, Sequence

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
    spaced = []
    join_left = set(filter(_JOINS_LEFT.fullmatch, set(words)))
    is_open = joined = False
    for i, word in enumerate(words):
        if i in breaks:
            is_open = joined = False
        before, after = gaps[i] or not i, i + 1 == len(words) or gaps[i + 1]
        opens = word == "'" and before and not after
        if word == '"':
            opens = is_open = before if before != after else not is_open
        closes = word in ('"', "'") and not opens
        spaced.append(not (joined or closes or word in join_left))
        joined = opens or word in _JOINS_RIGHT
    return spaced
