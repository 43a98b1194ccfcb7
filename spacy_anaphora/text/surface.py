"""The characters of a Doc that are read, and where each stands in the user's text."""

import re
from collections import Counter
from functools import cached_property
from itertools import accumulate
from operator import add, sub

from spacy.attrs import ORTH, SPACY
from spacy.tokens import Doc

from . import english

# The span group of tokens that are not read as they are written. A span's `kb_id_` is read instead.
MARKUP = "markup"
# Its attribute that is true where the text has no escapes, as a chat log has none.
IS_LITERAL = "is_literal"
# Its labels. ESCAPE is prose spelt another way, as with "&eacute;".
TAG, CODE, ESCAPE = "tag", "code", "escape"
# Stand in for characters that are not read: the first parts words, and the second joins them.
UNREAD, JOINER = "\u2060", "\u00ad"
LINE_END = r"\r{0,2}\n|\r"

_COLOUR_CODE = r"\x1b\[[0-9;]{0,40}[A-Za-z]"
_NOTE = r"[1-9]\d{0,2}(?:[,–-] ?\d{1,3}){0,9}|[a-ce-r]|(?:note|nb|n) \d{1,3}|[a-z]{4,15} needed"
# After a space, "[12]" is a citation, which can be a mention: "as [12] shows".
_NOT_PROSE = re.compile(
    rf"{_COLOUR_CODE}|\[(?:(?<=\S\[)(?:{_NOTE})\]|\^[\w-]{{1,40}}\]:?)"
    r"""|[¹²³⁴-⁹](?:(?<=[.,;:!?)"”].)|(?<=[a-z]{4}.))[⁰¹²³⁴-⁹]*"""
)
_BROKEN_WORD = re.compile(
    rf"[-‐\u00ad](?<=[^\W_].)[ \t]{{0,8}}(?:{LINE_END})[ \t]{{0,80}}(?=([^\W_]{{1,40}}))"
)
_LAST_WORD = re.compile(r"[^\W_]+$")
_WORDS = re.compile(r"[^\W_]+")
_HYPHENATED = re.compile(r"\b([^\W_]+)-(?=([^\W_]+))")
_HYPHENATED_PREFIXES = english.word_set("all cross half ill non quasi self well")


class Surface:
    """`string` is the text with markup replaced, and with marks that are no prose masked."""

    def __init__(self, doc: Doc) -> None:
        # Token objects would cost more than all the rest of the reading.
        keys, spaces = doc.to_array([ORTH, SPACY]).T.tolist()
        strings = {key: doc.vocab.strings[key] for key in set(keys)}
        self.written = [strings[key] for key in keys]
        self._spaces = list(spaces)
        tokens = list(self.written)
        # The label of each token that is markup.
        self.markup: dict[int, str] = {}
        for span in doc.spans.get(MARKUP, ()):
            tokens[span.start : span.end] = [span.kb_id_, *[""] * (len(span) - 1)]
            if span.kb_id_.isspace() or not span.kb_id_:
                spaces[span.start : span.end] = [0] * len(span)
            self.markup.update(dict.fromkeys(range(span.start, span.end), span.label_))
        spaced = [
            token + " " if space else token for token, space in zip(tokens, spaces, strict=True)
        ]
        # Where each token starts and ends in `string`.
        self.starts = [0, *accumulate(map(len, spaced))]
        self.ends = list(map(sub, self.starts[1:], spaces))
        string = _NOT_PROSE.sub(lambda mark: UNREAD * len(mark[0]), "".join(spaced))
        self.string = _BROKEN_WORD.sub(_Hyphens(string).masked, string)

    @cached_property
    def source(self) -> str:
        """`doc.text`, which spaCy would join anew from Token objects at each use."""
        spaces = (" " * space for space in self._spaces)
        return "".join(map(add, self.written, spaces))

    @cached_property
    def _offsets(self) -> list[int]:
        return [0, *accumulate(map(add, map(len, self.written), self._spaces))]

    def offset(self, token: int, position: int) -> int:
        """The offset in the Doc's text of a `position` in `string`, in or at an edge of `token`."""
        inside = position - self.starts[token]
        if inside and token in self.markup:
            inside = len(self.written[token])
        return self._offsets[token] + inside


class _Hyphens:
    """Tells "com-/mittee" from "well-/known" by how the text spells its words elsewhere."""

    def __init__(self, string: str) -> None:
        self._string = string

    @cached_property
    def _words(self) -> Counter[str]:
        return Counter(_WORDS.findall(self._string.lower()))

    @cached_property
    def _compounds(self) -> set[tuple[str, str]]:
        return set(_HYPHENATED.findall(self._string.lower()))

    def masked(self, gap: re.Match[str]) -> str:
        before = _LAST_WORD.search(self._string, max(0, gap.start() - 40), gap.start())
        assert before is not None
        first, second = before[0], gap[1]
        if second in ("and", "or", "to"):
            return gap[0]  # "pre- and post-war"
        if gap[0][0] != JOINER and self._is_compound(first, second):
            return "-" + UNREAD * (len(gap[0]) - 1)
        return JOINER * len(gap[0])

    def _is_compound(self, first: str, second: str) -> bool:
        whole = first + second
        if not whole.isalpha() or not (second.islower() or whole.isupper()):
            return True
        first, second = first.lower(), second.lower()
        if self._words[first + second] or (first, second) in self._compounds:
            return (first, second) in self._compounds
        # Each half is counted once where it stands. "In-/to" and "with-/out" are words too.
        are_words = all(len(half) > 3 and self._words[half] > 1 for half in (first, second))
        is_number = first in english.NUMBER_WORDS and second in english.NUMBER_WORDS
        return are_words or is_number or (first in _HYPHENATED_PREFIXES and len(second) > 3)
