"""Read CoNLL-2012."""

import re
from collections.abc import Iterator
from pathlib import Path

from ...records import Document, Mention, Sentence, Word
from ..errors import FormatError, quote
from ..mentions import collect_entities
from ..ud_columns import split_cells
from .names import genre_of, parse_header

BEGIN = re.compile(r"#[ \t]*begin[ \t]+document\b(.*)", re.IGNORECASE)
_END = re.compile(r"#[ \t]*end[ \t]+document\b", re.IGNORECASE)
# OntoGUM puts no bar between brackets.
_BRACKET = re.compile(r"\|?(?:\(([^()|]+)(\))?|([^()|]+)\))")

FORM, XPOS, PARSE, LEMMA, SPEAKER = 3, 4, 5, 6, 9
BLANK = ("", "-", "_", "*")

# A line's number and its cells; a blank line has none.
_Row = tuple[int, list[str]]


def read(text: str, path: str) -> Iterator[Document]:
    document, begun, count = None, 0, 0
    rows: list[_Row] = []
    comments: list[str] = []
    for line, row in enumerate(text.split("\n"), 1):
        row = row.strip(" \t")
        if not row.startswith("#"):
            if document is not None:
                rows.append((line, _split(row) if row else []))
            elif row:
                raise FormatError(path, line, "this row comes before '#begin document'")
        elif begin := BEGIN.match(row):
            if document is not None:
                raise FormatError(path, line, f"the document of line {begun} lacks '#end document'")
            header, begun, count = " ".join(begin[1].split()), line, count + 1
            name = parse_header(header) or Path(path).stem + (f"_{count}" if count > 1 else "")
            document = Document(
                name, [], path=path, genre=genre_of(name), format="conll2012", header=header
            )
        elif _END.match(row):
            if document is None:
                raise FormatError(path, line, "'#end document' has no '#begin document'")
            document.comments = tuple(comments)
            _fill(document, rows)
            yield document
            document, rows, comments = None, [], []
        else:
            comments.append(row)
    if document is not None:
        raise FormatError(
            path, begun, "this document lacks '#end document'; is the file cut short?"
        )


def _split(row: str) -> list[str]:
    """Between tabs, the word may hold a space."""
    cells = row.split("\t")
    if len(cells) > 2 and all(cells):
        form = cells[min(FORM, len(cells) - 2)]
        if form == form.strip(" ") and row.count(" ") == form.count(" "):
            return cells
    return split_cells(row)


def _fill(document: Document, rows: list[_Row]) -> None:
    words = document.words
    widest = max((len(cells) for _, cells in rows), default=0)
    marks = []
    start, speaker, width = 0, "", 0
    for line, cells in rows:
        if not cells:
            if len(words) > start:
                document.sentences.append(Sentence(start, len(words), speaker))
            start, speaker = len(words), ""
            continue
        if len(cells) == widest - 1 and cells[-1] == "_":
            # LitBank leaves the last column empty.
            cells = [*cells, ""]
        if len(words) == start:
            width = len(cells)
        _check_width(document.path, line, len(cells), width, widest)
        *columns, mark = cells
        if mark not in BLANK:
            marks.append((len(words), line, mark))
        words.append(_word(columns, line))
        speaker = speaker or _cell(columns, SPEAKER)
    # Without any blank line, as in OntoGUM, the boundaries are unknown.
    if len(words) > start and (document.sentences or speaker):
        document.sentences.append(Sentence(start, len(words), speaker))
    document.entities = collect_entities(_mentions(marks, document.path))


def _check_width(path: str, line: int, found: int, first: int, widest: int) -> None:
    if found < 2:
        raise FormatError(path, line, "a row needs a word and a coreference column")
    # OntoNotes has a column for each predicate, so only wide rows may differ in number.
    if found < min(widest, FORM + 2):
        raise FormatError(path, line, f"this row has {found} columns, but others have {widest}")
    if found != first:
        cause = f"this row has {found} columns, but its sentence began with {first}"
        raise FormatError(path, line, cause)


def _word(columns: list[str], line: int) -> Word:
    return Word(
        columns[min(FORM, len(columns) - 1)],
        lemma=_cell(columns, LEMMA),
        xpos=_cell(columns, XPOS),
        parse=columns[PARSE] if len(columns) > PARSE and "*" in columns[PARSE] else "",
        line=line,
        columns=tuple(columns),
    )


def _cell(columns: list[str], index: int) -> str:
    return columns[index] if index < len(columns) and columns[index] not in BLANK else ""


def _mentions(marks: list[tuple[int, int, str]], path: str) -> Iterator[tuple[str, Mention]]:
    opened: dict[str, list[tuple[int, int]]] = {}
    for index, line, mark in marks:
        position = 0
        while position < len(mark):
            bracket = _BRACKET.match(mark, position)
            if bracket is None:
                cause = f"the last column is {quote(mark)}, not brackets such as (1, 1) or (1)"
                raise FormatError(path, line, cause)
            position = bracket.end()
            name = bracket[1] or bracket[3]
            if bracket[1]:
                opened.setdefault(name, []).append((index, line))
            if bracket[2] or bracket[3]:
                if not opened.get(name):
                    cause = f"a bracket closes entity {name}, which is not open"
                    raise FormatError(path, line, cause)
                yield name, Mention(opened[name].pop()[0], index + 1)
    for name, stack in opened.items():
        if stack:
            raise FormatError(path, stack[0][1], f"the bracket of entity {name} is never closed")
