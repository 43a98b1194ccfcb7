"""The ten columns of Universal Dependencies, which CoNLL-U and CoNLL-UA share."""

import re
from collections import Counter
from collections.abc import Sequence

from ..records import Document, Sentence, Word
from .errors import FormatError, quote

_ESCAPES = {" ": r"\s", "\t": r"\t", "\n": r"\n", "\r": r"\r", "|": r"\p", "\\": "\\\\"}
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()}
_ESCAPE = re.compile(r"\\[stnrp\\]|\\u[0-9A-Fa-f]{4}")
_NUMBER = re.compile(r"[0-9]{1,9}")
_BLANKS = re.compile(r"[ \t]+")
_BREAKS = re.compile(r"[\t\n\r\0]")
_SPACES = re.compile(r"[\s\0]")


def is_number(text: str) -> bool:
    """Stricter than `isdigit`, which passes characters and lengths that `int` refuses."""
    return _NUMBER.fullmatch(text) is not None


def split_cells(row: str, limit: int = 0) -> list[str]:
    """Split at spaces and tabs only: a word may hold a no-break space."""
    return _BLANKS.split(row.strip(" \t"), maxsplit=limit)


def split_misc(cell: str) -> tuple[str, dict[str, str]]:
    """Take spacing and coreference out of a MISC cell; return the rest, and them."""
    rest = []
    taken: dict[str, str] = {}
    for item in cell.split("|") if cell != "_" else ():
        key, _, value = item.partition("=")
        if key in ("SpacesAfter", "SpacesBefore") and _unescape(value).strip():
            # Some tools keep markup here, which is no part of the text.
            rest.append(item)
        elif key in ("SpaceAfter", "SpacesAfter", "SpacesBefore", "Entity", "SplitAnte", "Split"):
            key = "SplitAnte" if key == "Split" else key
            if key in taken:
                value = taken[key] + ("," if key == "SplitAnte" else "") + value
            taken[key] = value
        else:
            rest.append(item)
    return "|".join(rest), taken


def read_space(taken: dict[str, str]) -> str:
    if "SpacesAfter" in taken:
        return _unescape(taken["SpacesAfter"])
    return "" if taken.get("SpaceAfter") == "No" else " "


def _unescape(text: str) -> str:
    return _ESCAPE.sub(lambda found: _UNESCAPES.get(found[0]) or chr(int(found[0][2:], 16)), text)


def add_word(document: Document, cells: Sequence[str], line: int) -> dict[str, str]:
    """Append a row's word, with HEAD still as written. Return what `split_misc` took."""
    lemma, upos, xpos, feats, head, deprel, deps = ["" if c == "_" else c for c in cells[2:9]]
    if head and not is_number(head):
        raise FormatError(document.path, line, f"HEAD is {quote(head)}, not a word's number")
    misc, taken = split_misc(cells[9])
    if "SpacesBefore" in taken:
        if document.words:
            document.words[-1].space += _unescape(taken["SpacesBefore"])
        else:
            document.leading_space = _unescape(taken["SpacesBefore"])
    governor = int(head) if head else None
    space = read_space(taken)
    document.words.append(
        Word(cells[1], space, lemma, upos, xpos, governor, deprel, line, feats, deps, misc)
    )
    return taken


def resolve_heads(document: Document, start: int, first_id: int) -> None:
    """Turn the HEADs of the sentence from word `start` on into indices in the document."""
    words = document.words
    for index in range(start, len(words)):
        word = words[index]
        if word.head is not None:
            head = start + word.head - first_id if word.head else index
            if not start <= head < len(words):
                cause = f"HEAD is {word.head}, but the sentence has no such word"
                raise FormatError(document.path, word.line, cause)
            word.head = head


def space_items(space: str, key: str = "SpacesAfter") -> list[str]:
    """The MISC items that say this whitespace follows a word, or with `key` precedes it."""
    if key == "SpacesAfter" and space in ("", " "):
        return [] if space else ["SpaceAfter=No"]
    escaped = "".join(_ESCAPES.get(c) or (f"\\u{ord(c):04X}" if c.isspace() else c) for c in space)
    return [f"{key}={escaped}"] if escaped else []


def join_misc(misc: str, items: Sequence[str]) -> str:
    """Add items to a MISC cell, in the alphabetical order that treebanks use."""
    if not items:
        return misc
    together = [*(misc.split("|") if misc else ()), *items]
    return "|".join(sorted(together, key=lambda item: item.partition("=")[0].lower()))


def word_cells(
    document: Document, index: int, sentence: Sentence, first_id: int, items: Sequence[str]
) -> list[str]:
    """A word's ten cells; `items` join its MISC."""
    word = document.words[index]
    offset = first_id - sentence.start
    head = ""
    if word.head is not None and sentence.start <= word.head < sentence.end:
        head = "0" if word.head == index else str(word.head + offset)
    if index == 0:
        items = [*items, *space_items(document.leading_space, "SpacesBefore")]
    tags = [word.lemma, word.upos, word.xpos, word.feats, head, word.deprel, word.deps]
    return [str(index + offset), word.form, *tags, join_misc(word.misc, items)]


def join_cells(cells: Sequence[str], losses: Counter[str], *, spaces: bool) -> str:
    """One row. What would break a cell in two, with or without `spaces`, becomes "_"."""
    forbidden = _BREAKS if spaces else _SPACES
    if forbidden.search("".join(cells)):
        losses["whitespace inside a cell"] += sum(bool(forbidden.search(c)) for c in cells)
        cells = [forbidden.sub("_", cell) for cell in cells]
    return "\t".join([cell or "_" for cell in cells])
