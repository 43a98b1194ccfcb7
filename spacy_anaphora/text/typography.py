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


def spacing_and_quotations(
    words: Sequence[str], gaps: Sequence[bool], breaks: Collection[int]
) -> tuple[list[bool], list[int]]:
    """Whether ordinary typing puts a space before each word, and the quotation that it is in.

    `gaps[i]` says whether there was a space; it only tells opening marks from closing ones.
    A quotation that is still open ends before any word in `breaks`.
    """
    spaced, quotations = [], []
    join_left = set(filter(_JOINS_LEFT.fullmatch, set(words)))
    count, opener, joined = 0, "", False
    for i, word in enumerate(words):
        if i in breaks:
            opener, joined = "", False
        before, after = gaps[i] or not i, i + 1 == len(words) or gaps[i + 1]
        opens = closes = False
        if word == '"':
            opens = before if before != after else opener != word
            closes = not opens
        elif word in ("'", "_"):
            opens = before and not after
            closes = not opens
        spaced.append(not (joined or closes or word in join_left))
        joined = opens or word in _JOINS_RIGHT
        if opens and word != "_" and (not opener or word == opener):
            count, opener = count + 1, word
        elif closes and word == opener and (word == '"' or not words[i - 1].isalpha()):
            opener = ""
        quotations.append(count if opener else 0)
    return spaced, quotations
