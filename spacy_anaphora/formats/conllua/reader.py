"""Read CoNLL-UA."""

import re
from collections.abc import Iterator

from ...records import Document, Sentence
from ..errors import FormatError, quote
from ..nodes import add_empty_node
from ..ud_blocks import Block, apply_comments, parse_comment, read_blocks
from ..ud_columns import add_word, is_number, resolve_heads, split_cells
from .markables import NAMED_CLOSINGS, Row, annotate

UD_COLUMNS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
OTHER_COLUMNS = ["BRIDGING", "DISCOURSE_DEIXIS", "REFERENCE", "NOM_SEM"]
COLUMNS = [*UD_COLUMNS, "IDENTITY", *OTHER_COLUMNS]
_ZERO = re.compile(r"([0-9]{1,9})\.([0-9]{1,9})")


def read(text: str, path: str) -> Iterator[Document]:
    for document, blocks in read_blocks(text, path, "conllua"):
        names = document.header.split() or COLUMNS
        rows: list[Row] = []
        speaker = ""
        for block in blocks:
            start = len(document.words)
            rows += _read_rows(document, block, names)
            speaker = speaker_after(block.comments, speaker)
            sentence = Sentence(start, len(document.words), speaker, tuple(block.comments))
            document.sentences.append(sentence)
        if annotate(document, rows):
            document.header = " ".join([*names, NAMED_CLOSINGS])
        apply_comments(document)
        yield document


def other_columns(names: list[str]) -> list[str]:
    """The columns that go to `Word.columns`."""
    return [name for name in names if name not in (*UD_COLUMNS, "IDENTITY", NAMED_CLOSINGS)]


def speaker_after(comments: list[str], speaker: str) -> str:
    """A speaker holds for a whole turn, which may have several sentences."""
    values = dict(map(parse_comment, comments))
    return values.get("speaker", "" if "turn_id" in values or "setting" in values else speaker)


def _read_rows(document: Document, block: Block, names: list[str]) -> list[Row]:
    """Add a sentence's words and zeros, and return what marks them."""
    path, start = document.path, len(document.words)
    if not {"ID", "FORM", "IDENTITY"} <= set(names):
        cause = "'# global.columns' must name ID, FORM and IDENTITY"
        raise FormatError(path, block.rows[0][0], cause)
    least = max(map(names.index, ("ID", "FORM", "IDENTITY"))) + 1
    others = other_columns(names)
    rows, first_id = [], 1
    for line, row in block.rows:
        # Between tabs, a word may hold a space.
        cells = row.split("\t")
        if len(cells) < least or "" in cells or " \t" in row or "\t " in row or " " in cells[-1]:
            cells = split_cells(row)
        if not least <= len(cells) <= len(names):
            cause = f"this row has {len(cells)} columns, not {least} to {len(names)}"
            raise FormatError(path, line, cause)
        values = dict(zip(names, cells, strict=False))
        zero = _ZERO.fullmatch(values["ID"])
        if not zero and not is_number(values["ID"]):
            raise FormatError(path, line, f"the ID is {quote(values['ID'])}, not like 2 or 2.1")
        for name in ("MISC", "BRIDGING"):
            # Rows differ in width, so this is the only sign of a column too many or too few.
            if "(EntityID=" in values.get(name, ""):
                raise FormatError(path, line, f"a markable is in {name}; the columns have shifted")
        rows.append(Row(line, values["IDENTITY"], values.get("NOM_SEM", "_")))
        standard = [values.get(name, "_") for name in UD_COLUMNS]
        own = tuple([values.get(name, "_") for name in others])
        if zero:
            # Records number a zero within its sentence, as CoNLL-U does.
            number = f"{len(document.words) - start}.{zero[2]}"
            add_empty_node(
                document, (number, *standard[1:9], "" if standard[9] == "_" else standard[9], *own)
            )
            continue
        if len(document.words) == start:
            first_id = int(values["ID"])
        taken = add_word(document, standard, line)
        if "Entity" in taken or "SplitAnte" in taken:
            raise FormatError(path, line, "coreference belongs in IDENTITY here, not in MISC")
        document.words[-1].columns = own
    if len(document.words) == start:
        raise FormatError(path, block.rows[0][0], "the sentence has no words")
    resolve_heads(document, start, first_id)
    return rows
