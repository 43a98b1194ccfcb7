"""Give a document its words, and turn character offsets into word indices."""

from collections.abc import Sequence
from typing import Any

from ...records import Document
from ..errors import quote, warn
from ..json_values import FieldError, character_span
from ..mentions import Span
from ..tokenizer import set_words, tokenize


class Offsets:
    """`marked` holds every character span that must begin and end with a word."""

    def __init__(
        self, document: Document, text: str, tokens: Sequence[Any], marked: list[Span], line: int
    ) -> None:
        self._text = text
        if tokens:
            spans = _given_tokens(text, tokens)
        else:
            edges = {edge for span in marked for edge in span}
            spans = tokenize(text, edges)
            _warn_of_cut_words(text, edges, f"{document.path}, line {line}")
        set_words(document, text, spans, line)
        self._starts = {start: index for index, (start, _) in enumerate(spans)}
        self._ends = {end: index + 1 for index, (_, end) in enumerate(spans)}

    def words(self, span: Span) -> Span:
        start, end = span
        if start not in self._starts or end not in self._ends:
            raise FieldError(
                f"[{start}, {end}], {quote(self._text[start:end])}, begins or ends inside a "
                'token; mend the offsets, or leave "tokens" out'
            )
        return self._starts[start], self._ends[end]


def _given_tokens(text: str, tokens: Sequence[Any]) -> list[Span]:
    """Tokens are offsets, or strings to find in the text."""
    spans, position = [], 0
    for token in tokens:
        if isinstance(token, str):
            start = text.find(token.strip(), position)
            if start < 0 or not token.strip():
                raise FieldError(f"the token {quote(token)} is not in the text after {position}")
            end = start + len(token.strip())
        else:
            start, end = character_span(token, text, "a token")
        if start < position:
            raise FieldError(f"the token [{start}, {end}] begins before the last one ends")
        _check_gap(text, position, start)
        spans.append((start, end))
        position = end
    _check_gap(text, position, len(text))
    return spans


def _check_gap(text: str, start: int, end: int) -> None:
    if text[start:end].strip():
        raise FieldError(f"no token covers {quote(text[start:end])} at [{start}, {end}]")


def _warn_of_cut_words(text: str, edges: set[int], place: str) -> None:
    """An offset between two letters is usually a slip in counting."""
    cuts = {edge for edge in edges if 0 < edge < len(text) and text[edge - 1 : edge + 1].isalpha()}
    if cuts and (cuts := cuts - {start for start, _ in tokenize(text)}):
        edge = min(cuts)
        shown = quote(f"{text[max(0, edge - 10) : edge]}|{text[edge : edge + 10]}")
        warn(
            "%s: offset %d falls inside a word, %s (%d in all). Offsets count characters from 0, "
            "and the end is exclusive.",
            *(place, edge, shown, len(cuts)),
        )
