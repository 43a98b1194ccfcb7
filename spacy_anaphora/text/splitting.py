"""The words of a text, the same whichever tokens the user made of it."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from spacy.lang.en import English
from spacy.tokens import Doc

from . import english
from .surface import JOINER, UNREAD, Surface
from .typography import plain

_OPENERS = "|".join(sorted((english.SUBJECT_PRONOUNS | english.DETERMINERS) - {"a", "i", "it"}))
# Punctuation that lacks the space after it. "Node.js" and "example.it" lack none.
_GLUE = re.compile(
    rf"""(?<=[^\W_])(?:
        [!?;]+["”)]?(?=[^\W\d_])
        | (?<=[^\W_]{{2}})[.,:)"”]{{1,3}}(?=(?:(?i:{_OPENERS})|It|I|A)(?:$|['’]))
        | (?<=\d)[.,](?=[A-Z][a-z])
        | (?=-{UNREAD})
    )""",
    re.VERBOSE,
)
# spaCy leaves a dash on its word unless a letter follows, as in broken speech: "But you--"
_DASH = re.compile(r"(?<=[^\s—-])(?:--+|—+)")
ADDRESS = re.compile(r"://|^www\.|^mailto:|\w@[\w-]+\.\w")
_GAP = re.compile(rf"[\s{UNREAD}]")
_RUN = re.compile(rf"[^\s{UNREAD}]+")
_CLITIC = re.compile(r"(?<=[^\W\d_])(?:n['’]t|['’](?:s|d|m|ll|re|ve))$", re.IGNORECASE)
_EMPHASIS = "_*"
# spaCy's tokenizer is quadratic in the length of a run of marks.
_LONGEST_SPLIT = 100
_LONGEST_REMEMBERED = 24


class Piece(NamedTuple):
    """A word as the models read it, its range in `Surface.string`, and its first and last token."""

    word: str
    start: int
    end: int
    first: int
    last: int


@dataclass(frozen=True)
class Words:
    """A column for each field of a `Piece`, as an object a word would take longer to make."""

    words: Sequence[str] = ()
    starts: Sequence[int] = ()
    ends: Sequence[int] = ()
    firsts: Sequence[int] = ()
    lasts: Sequence[int] = ()

    def pieces(self) -> list[Piece]:
        return list(map(Piece, self.words, self.starts, self.ends, self.firsts, self.lasts))


def split_words(surface: Surface, skipped: Collection[int]) -> Words:
    """Every word but those of the `skipped` tokens."""
    string, starts, ends = surface.string, surface.starts, surface.ends
    if "-" + UNREAD in string:
        ends = [end + string.startswith("-" + UNREAD, end - 1) for end in ends]
    tokens = [string[start:end] for start, end in zip(starts, ends, strict=False)]
    for i in skipped:
        tokens[i : i + 1] = [""] * (i < len(tokens))
    known = {
        token: _remembered(token) if len(token) <= _LONGEST_REMEMBERED else tuple(_words_of(token))
        for token in set(tokens)
    }
    found = [
        (word, start + left, start + right, i, i)
        for i, (token, start) in enumerate(zip(tokens, starts, strict=False))
        for word, left, right in known[token]
    ]
    whole = _rejoined(string, list(map(Piece._make, found))) if JOINER in string else found
    return Words(*zip(*whole, strict=True))


@lru_cache(maxsize=2**15)
def _remembered(token: str) -> tuple[tuple[str, int, int], ...]:
    return tuple(_words_of(token))


def _words_of(token: str) -> Iterator[tuple[str, int, int]]:
    for start, end in [(0, len(token))] if token.isalpha() else _parts(token):
        end = start + len(token[start:end].rstrip(_EMPHASIS))
        start = end - len(token[start:end].lstrip(_EMPHASIS))
        clitic = _CLITIC.search(token[start:end], max(0, end - start - 3))
        for left, right in pairwise([start, *([start + clitic.start()] if clitic else []), end]):
            if word := plain(token[left:right]):
                yield word, left, right


def _parts(token: str) -> Iterator[tuple[int, int]]:
    """A token is one word, unless it was merged or holds a mark or a missing space."""
    cuts = [] if ADDRESS.search(token) else _cuts(token)
    if not cuts and not _GAP.search(token):
        yield 0, len(token)
        return
    for start, end in pairwise([0, *cuts, len(token)]):
        for run in _RUN.finditer(token, start, end):
            if len(run[0]) == 1 or len(run[0]) > _LONGEST_SPLIT or run[0].isalpha():
                yield run.span()
            else:
                for part in _tokenizer()(run[0]):
                    yield run.start() + part.idx, run.start() + part.idx + len(part)


def _cuts(token: str) -> list[int]:
    edges = {edge for dash in _DASH.finditer(token) for edge in dash.span()}
    return sorted(edges.union(glue.end() for glue in _GLUE.finditer(token)))


@cache
def _tokenizer() -> Callable[[str], Doc]:
    return English().tokenizer


def _rejoined(string: str, pieces: list[Piece]) -> list[Piece]:
    """With the halves of each word that a line end broke made one."""
    whole: list[Piece] = []
    for piece in pieces:
        last = whole[-1] if whole else piece
        # The hyphen was the last character of the first half, or a token of its own.
        gap = string[last.end - string.startswith(JOINER, last.end - 1) : piece.start]
        if gap and not gap.strip(JOINER):
            whole[-1] = Piece(last.word + piece.word, last.start, piece.end, last.first, piece.last)
        else:
            whole.append(piece)
    return whole
