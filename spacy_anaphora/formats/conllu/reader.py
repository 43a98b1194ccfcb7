"""Read CoNLL-U."""

import re
from collections.abc import Iterator

from ...records import Document, MultiwordToken, Sentence
from ..errors import FormatError, quote
from ..nodes import add_empty_node
from ..ud_blocks import Block, apply_comments, comment_value, read_blocks
from ..ud_columns import add_word, read_space, resolve_heads, split_cells, split_misc
from .entities import EntityParser

_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_EMPTY_NODE = re.compile(r"([0-9]{1,9})\.[0-9]+")


def read(text: str, path: str) -> Iterator[Document]:
    for document, blocks in read_blocks(text, path, "conllu"):
        entities = EntityParser(document)
        for block in blocks:
            _read_sentence(document, block, entities)
        entities.finish()
        apply_comments(document)
        yield document


def _read_sentence(document: Document, block: Block, entities: EntityParser) -> None:
    words, path = document.words, document.path
    start = len(words)
    tokens: list[tuple[MultiwordToken, dict[str, str], int]] = []
    for line, row in block.rows:
        cells = _cells(row, path, line)
        node = len(words) + len(document.empty_nodes)
        expected = len(words) - start + 1
        if cells[0] == str(expected):
            if taken := add_word(document, cells, line):
                entities.add(node, line, taken)
        elif (ends := _RANGE.fullmatch(cells[0])) and expected == int(ends[1]) < int(ends[2]):
            misc, taken = split_misc(cells[9])
            if "Entity" in taken or "SplitAnte" in taken:
                raise FormatError(path, line, "coreference belongs on words, not on their range")
            feats = "" if cells[5] == "_" else cells[5]
            token = MultiwordToken(len(words), start + int(ends[2]), cells[1], feats, misc)
            tokens.append((token, taken, line))
        elif (empty := _EMPTY_NODE.fullmatch(cells[0])) and int(empty[1]) == expected - 1:
            misc, taken = split_misc(cells[9])
            add_empty_node(document, (*cells[:9], misc))
            entities.add(node, line, taken)
        else:
            cause = f"the ID is {quote(cells[0])} where {expected} should come"
            hint = "; is a blank line missing between sentences?" if cells[0] == "1" else ""
            raise FormatError(path, line, cause + hint)
    if len(words) == start:
        raise FormatError(path, block.rows[0][0], "the sentence has no words")
    resolve_heads(document, start, 1)
    for token, taken, line in tokens:
        _add_multiword_token(document, token, taken, line)
    speaker = comment_value(block.comments, "speaker") or ""
    document.sentences.append(Sentence(start, len(words), speaker, tuple(block.comments)))


def _cells(row: str, path: str, line: int) -> list[str]:
    cells = row.split("\t")
    if len(cells) != 10:
        # MISC may hold spaces, so a row without tabs is split no further than that.
        cells = split_cells(row, 9)
        if len(cells) != 10 or "\t" in cells[9]:
            found = len(split_cells(row))
            raise FormatError(path, line, f"CoNLL-U has 10 columns, but this row has {found}")
    elif " " in row:
        cells = [cell.strip(" ") for cell in cells]
    return cells


def _add_multiword_token(
    document: Document, token: MultiwordToken, taken: dict[str, str], line: int
) -> None:
    words = document.words[token.start : token.end]
    if token.end > len(document.words):
        raise FormatError(document.path, line, "the range of words runs past its sentence")
    # "do" and "n't" join to their token, but French "de" and "le" must stay apart.
    if "".join(word.form for word in words) == token.form:
        for word in words[:-1]:
            word.space = ""
    if taken:
        words[-1].space = read_space(taken)
    document.multiword_tokens.append(token)
