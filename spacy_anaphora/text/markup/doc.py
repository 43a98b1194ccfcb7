"""A Doc of Markdown or HTML, whose pipes read only the prose."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from spacy.language import Language
from spacy.tokens import Doc, Span

from ...tokenizing import make_doc
from .. import english
from ..surface import CODE, ESCAPE, MARKUP, TAG
from . import Stretch, prose_stretches

__all__ = ["doc_from_markup"]

# Markup is cut at whitespace too, as no corpus format can hold a word with a space in it.
_GAP_TOKEN = re.compile(r"(\S+)( ?)|\s+")
_ONE_WORD = re.compile(r"\S{1,40}")


@dataclass
class _Part:
    """Characters `start` to `end` of the source are `left` to `right` of the prose."""

    start: int
    end: int
    left: int
    right: int
    label: str


def doc_from_markup(nlp: Language, text: str, markup: str) -> Doc:
    """Tokenise Markdown or HTML as one Doc of the unchanged text. Call `nlp(doc)` next.

    nlp: The pipeline whose tokenizer cuts the prose. No pipe runs.
    text: The source. Every offset in the results refers to it.
    markup: "markdown" or "html".
    """
    stretches = [_as_word(s) if s.is_code else s for s in prose_stretches(text, markup)]
    return doc_from_stretches(nlp, text, stretches)


def doc_from_stretches(nlp: Language, text: str, stretches: list[Stretch]) -> Doc:
    """A Doc of the whole `text`, of which all but the `stretches` is markup."""
    prose = "".join(stretch.before + stretch.text for stretch in stretches)
    words: list[str] = []
    spaces: list[bool] = []
    marked: list[tuple[int, int, str, str]] = []
    for part in _with_gaps(_prose_tokens(make_doc(nlp, prose), stretches), len(text), len(prose)):
        written, read = text[part.start : part.end], prose[part.left : part.right]
        first, is_gap = len(words), not read.strip()
        if is_gap and written[:1] == " " == read[:1] and words and not spaces[-1]:
            spaces[-1], written, read = True, written[1:], read[1:]
        for token in _GAP_TOKEN.finditer(written):
            words.append(token[1] or token[0])
            spaces.append(bool(token[2]))
        if len(words) > first and (written != read or part.label == CODE):
            marked.append((first, len(words), part.label, read))
    doc = Doc(nlp.vocab, words=words, spaces=spaces)
    doc.spans[MARKUP] = [Span(doc, a, b, label=label, kb_id=read) for a, b, label, read in marked]
    return doc


def _as_word(code: Stretch) -> Stretch:
    """Inline code is read as one word that is no pronoun."""
    is_word = _ONE_WORD.fullmatch(code.text) and code.text.lower() not in english.PRO_FORMS
    return code if is_word or code.text.isspace() else code._replace(text="code")


def _prose_tokens(prose: Doc, stretches: list[Stretch]) -> list[_Part]:
    """The prose is tokenised whole, so that its words are those of text with no markup."""
    ends = list(accumulate(len(stretch.before + stretch.text) for stretch in stretches))
    parts: list[_Part] = []
    for token in prose:
        if token.is_space:
            continue
        left, right = token.idx, token.idx + len(token)
        i, j = bisect_right(ends, left), bisect_right(ends, right - 1)
        first, last, own = stretches[i], stretches[j], stretches[i : j + 1]
        start = first.end - (ends[i] - left) if _is_literal(first) else first.start
        end = last.end - (ends[j] - right) if _is_literal(last) else last.end
        has_tag = last.end - first.start > sum(stretch.end - stretch.start for stretch in own)
        label = CODE if any(stretch.is_code for stretch in own) else TAG if has_tag else ESCAPE
        if parts and start < parts[-1].end:
            parts[-1].end, parts[-1].right = end, right
        else:
            parts.append(_Part(start, end, left, right, label))
    return parts


def _is_literal(stretch: Stretch) -> bool:
    return len(stretch.text) == stretch.end - stretch.start and not stretch.is_code


def _with_gaps(tokens: list[_Part], source_size: int, prose_size: int) -> Iterator[_Part]:
    start = left = 0
    for token in tokens:
        yield _Part(start, token.start, left, token.left, TAG)
        yield token
        start, left = token.end, token.right
    yield _Part(start, source_size, left, prose_size, TAG)
