"""Split English text into words as the Penn Treebank and UD do, without spaCy."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from ..records import Document, Word
from .mentions import Span

# Combining accents are not \w, but belong to their letter.
_LETTER = r"[\w\u0300-\u036f]"
_TOKEN = re.compile(
    rf"""
      (?:https?://|www\.)[^\s<>"]*[\w/]
    | \w[\w.+-]{{0,63}}@\w[\w-]*(?:\.\w[\w-]*)+
    | (?:[A-Za-z]\.){{2,}}
    | (?:Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|Gen|Sen|Rep|Gov|Rev|Capt|Col|Lt|Sgt|Inc|Corp|Ltd|Co|vs|etc)\.
    | [A-HJ-Z]\.(?=\ [A-Z])
    | \d+(?:[.,:/]\d+)+
    | {_LETTER}+(?:['’&]{_LETTER}+)*
    | \.{{2,}} | -{{2,}}
    | \S[\ufe0f\U0001f3fb-\U0001f3ff]?
    """,
    re.VERBOSE,
)
_CLITIC = re.compile(
    r"(?<=\w)(?:n['’]t|['’](?:s|m|d|re|ve|ll))(?=['’]|$)"
    r"|(?<=^can)not$|(?<=^gon|^wan)na$|(?<=^got)ta$",
    re.IGNORECASE,
)


def tokenize(text: str, boundaries: Iterable[int] = ()) -> list[Span]:
    """The character span of each word. No word runs across one of the `boundaries`."""
    forced = set(boundaries)
    spans: list[Span] = []
    for token in _TOKEN.finditer(text):
        start, end = token.span()
        cuts = {start, end, *(start + clitic.start() for clitic in _CLITIC.finditer(token[0]))}
        spans += pairwise(sorted(cuts | forced.intersection(range(start, end))))
    return spans


def set_words(document: Document, text: str, spans: Sequence[Span], line: int) -> None:
    """Give the document these words, so that its text is `text`."""
    starts = [*(start for start, _ in spans), len(text)]
    document.leading_space = text[: starts[0]]
    document.words = [
        Word(text[start:end], text[end:following], line=line)
        for (start, end), following in zip(spans, starts[1:], strict=True)
    ]


def word_spans(document: Document) -> list[Span]:
    """The character span of each word in the document's text."""
    spans, position = [], len(document.leading_space)
    for word in document.words:
        spans.append((position, position + len(word.form)))
        position += len(word.form) + len(word.space)
    return spans
