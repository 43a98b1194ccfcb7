"""Tokenising in linear time. spaCy's tokenizer is quadratic in the marks between two spaces."""

import re
from itertools import islice, pairwise

from spacy.language import Language
from spacy.tokens import Doc

_LONG_RUN = re.compile(r"(?<!\S)\S{500,}")
_MARK = re.compile(r"[\W_]")
_MARKS_A_PIECE = 20


def make_doc(nlp: Language, text: str) -> Doc:
    """`nlp.make_doc`, but a very long run without a space is tokenised in pieces."""
    cuts = [
        mark.start()
        for run in _LONG_RUN.finditer(text)
        for mark in islice(_MARK.finditer(text, *run.span()), _MARKS_A_PIECE, None, _MARKS_A_PIECE)
    ]
    if not cuts or len(text) > nlp.max_length:
        return nlp.make_doc(text)
    pieces = (nlp.make_doc(text[start:end]) for start, end in pairwise([0, *cuts, len(text)]))
    words, spaces = zip(*((t.text, bool(t.whitespace_)) for p in pieces for t in p), strict=True)
    return Doc(nlp.vocab, list(words), list(spaces))
