"""Decode a corpus file, and recognise its format from its content."""

import codecs
import re
import zlib
from pathlib import Path

from .conll2012.reader import BEGIN
from .errors import FormatError
from .json_values import json_values
from .ud_blocks import parse_comment
from .ud_columns import split_cells

_LINE = re.compile(r"[^\s][^\n]*")
_JSON = re.compile(r"\s*(?:\[\s*)?\{")
_ID = re.compile(r"[0-9]+(?:[-.][0-9]+)?")


def decode(data: bytes, path: str | Path) -> str:
    """The text, without byte order marks and with "\\n" for every line end."""
    encoding = "utf-8"
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encoding = "utf-32"
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        cause = f"this is not {encoding.upper()} text; save the file as UTF-8"
        raise FormatError(path, line, cause) from None
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    # Files that were joined together carry their marks along.
    return text.lstrip("\ufeff").replace("\n\ufeff", "\n").removesuffix("\x1a")


def is_docbin(data: bytes) -> bool:
    """A DocBin is a compressed msgpack map that begins with its version."""
    try:
        return b"\xa7version" in zlib.decompressobj().decompress(data[:4096], 64)
    except zlib.error:
        return False


def recognise(text: str) -> str | None:
    """The format, judged by the first object, or by the first row and the comments before it."""
    if _JSON.match(text):
        return _json_format(text)
    declared = None
    for found in _LINE.finditer(text):
        row = found[0]
        if not row.startswith("#"):
            return _row_format(row) or declared
        if BEGIN.match(row):
            return "conll2012"
        key, value = parse_comment(row)
        if key == "global.columns" and "IDENTITY" in value:
            return "conllua"
        if key in ("newdoc", "newdoc id", "global.Entity", "sent_id"):
            declared = "conllu"
    return declared


def _json_format(text: str) -> str | None:
    try:
        _, data = next(json_values(text, ""))
    except FormatError:
        # The reader will say what is wrong, and where.
        return "jsonl"
    if "text" in data and ("entities" in data or "version" in data):
        return "jsonl"
    if data.keys() & {"clusters", "predicted_clusters", "doc_key"}:
        return "jsonlines"
    if "text" in data or "entities" in data:
        return "jsonl"
    return "jsonlines" if data.keys() & {"sentences", "tokens"} else None


def _row_format(row: str) -> str | None:
    cells = split_cells(row)
    if len(cells) < 10 or not _ID.fullmatch(cells[0]):
        return None
    if len(cells) > 10 and (cells[10] == "_" or cells[10].startswith("(EntityID")):
        return "conllua"
    # HEAD tells a row from a line of prose that begins with a number.
    is_row = row.count("\t") >= 9 or cells[6] == "_" or cells[6].isdigit()
    return "conllu" if is_row else None
