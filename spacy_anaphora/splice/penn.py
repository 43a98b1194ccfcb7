"""Read bracketed trees: Penn Treebank files, and the parse bits of CoNLL-2012."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ..formats import FormatError
from ..formats.errors import quote
from ..records import Document
from .trees import Node, Tree

_TOKEN = re.compile(r"[()]|[^\s()]+")
# The Penn Treebank's own files begin with a notice in lines of "*x*".
_COMMENT = re.compile(r"\s*(#|;|\*x\*)")
_ROOTS = ("", "ROOT", "TOP", "S1")
_ESCAPES = {
    **{"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"},
    **{"-LAB-": "<", "-RAB-": ">", "\\/": "/", "\\*": "*"},
}
_ESCAPE = re.compile("|".join(map(re.escape, _ESCAPES)))


def unescape(word: str) -> str:
    """A word as it was written, before a treebank respelt its brackets and slashes."""
    return _ESCAPE.sub(lambda found: _ESCAPES[found[0]], word)


def read_penn(text: str, path: str) -> list[Tree]:
    """The trees of a file, without empty elements such as traces."""
    reader = _Reader(path)
    for line, row in enumerate(text.split("\n"), 1):
        if reader.is_inside_tree or not _COMMENT.match(row):
            reader.feed(_TOKEN.findall(row), line)
    return reader.finish()


def looks_like_penn(text: str) -> bool:
    """Whether the first thing after any comments is a bracket."""
    rows = (row for row in text.split("\n") if row.strip() and not _COMMENT.match(row))
    return next(rows, "").lstrip().startswith("(")


def read_parse_bits(document: Document) -> list[Tree]:
    """The trees that a document's words carry in pieces such as "(S(NP*"."""
    reader = _Reader(document.path)
    for word in document.words:
        before, star, after = word.parse.partition("*")
        if not star or not word.xpos:
            cause = f"{quote(word.form)} needs both a part-of-speech tag and a parse bit"
            raise FormatError(document.path, word.line, cause)
        reader.feed(_TOKEN.findall(before), word.line)
        if not reader.is_inside_tree:
            cause = f"the parse bit {quote(word.parse)} is in no tree; give trees or a parser"
            raise FormatError(document.path, word.line, cause)
        form = word.form.replace("(", "-LRB-").replace(")", "-RRB-")
        tag = {"(": "-LRB-", ")": "-RRB-"}.get(word.xpos, word.xpos)
        reader.feed(["(", tag, form, ")", *_TOKEN.findall(after)], word.line)
    return reader.finish()


@dataclass(slots=True)
class _Bracket:
    line: int
    # The label, and after it a leaf's word.
    atoms: list[str] = field(default_factory=list)
    children: list[Node] = field(default_factory=list)
    # Not the same as having children: empty elements are left out of those.
    is_phrase: bool = False


class _Reader:
    def __init__(self, path: str) -> None:
        self._path = path
        self._open: list[_Bracket] = []
        self._trees: list[Tree] = []

    @property
    def is_inside_tree(self) -> bool:
        return bool(self._open)

    def feed(self, tokens: Iterable[str], line: int) -> None:
        for token in tokens:
            if token == "(":
                self._begin(line)
            elif not self._open:
                cause = "this bracket closes nothing" if token == ")" else _outside(token)
                raise FormatError(self._path, line, cause)
            elif token == ")":
                self._end(line)
            elif self._open[-1].is_phrase:
                raise FormatError(self._path, line, _untagged(token))
            else:
                self._open[-1].atoms.append(token)

    def finish(self) -> list[Tree]:
        if self._open:
            cause = "the tree that begins here is never closed"
            raise FormatError(self._path, self._open[0].line, cause)
        return self._trees

    def _begin(self, line: int) -> None:
        if self._open:
            outer = self._open[-1]
            if outer.atoms[1:]:
                raise FormatError(self._path, line, _untagged(outer.atoms[1]))
            outer.is_phrase = True
        self._open.append(_Bracket(line))

    def _end(self, line: int) -> None:
        bracket = self._open.pop()
        label, *words = bracket.atoms or [""]
        # Parsers write "(())" or "(ROOT)" for a sentence that they could not parse.
        if not bracket.is_phrase and not words and label not in _ROOTS:
            cause = f"the bracket of {quote(label)} needs a tag and a word, as in (NN dog)"
            raise FormatError(self._path, line, cause)
        nodes = list(_nodes(label, words, bracket.children))
        if self._open:
            self._open[-1].children += nodes
        elif nodes:
            self._trees.append(Tree(nodes, bracket.line))


def _nodes(label: str, words: list[str], children: list[Node]) -> Iterator[Node]:
    if words:
        if label != "-NONE-":
            yield Node(label, word=unescape(" ".join(words)))
    elif label in _ROOTS:
        yield from children
    elif children:
        category, *suffixes = re.split("[-=]", label)
        yield Node(category, children, functions=[tag for tag in suffixes if tag.isalpha()])


def _outside(token: str) -> str:
    return f"{quote(token)} lies outside any tree; expected brackets such as (S (NP (PRP It)) ...)"


def _untagged(word: str) -> str:
    return f"the word {quote(word)} has no tag of its own; is a bracket missing?"
