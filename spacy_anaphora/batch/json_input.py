"""Users' JSON: one object a document, with a text or speaker turns in one of its fields."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from ..formats import FormatError
from ..formats.errors import quote
from ..formats.json_values import json_values
from .decoding import Decoder, InputError
from .item import Turns

_DEFAULT_FIELDS = ("text", "turns")
_TURN_FIELDS = (("speaker", "text"), ("role", "content"))
_OPENS_BLOCK = re.compile(r"\s*(\[|\{\s*$)")


def read_values(lines: Iterable[str], decoder: Decoder) -> Iterator[tuple[int, Any]]:
    """Each JSON value with its line. What cannot be parsed comes as an InputError, in its place.

    JSON Lines are read one by one. An array, or indented objects, are read whole.
    """
    numbered = ((n, line) for n, line in enumerate(lines, 1) if line.strip(" \t\r\n\x1a"))
    for number, line in numbered:
        values = _parse(line, number, decoder)
        if not values or not isinstance(values[0][1], InputError):
            yield from values
            break
        rest = list(numbered)
        whole = _parse(_joined([(number, line), *rest]), 1, decoder)
        if _OPENS_BLOCK.match(line) or not any(isinstance(v, InputError) for _, v in whole):
            yield from whole
            return
        numbered = (pair for pair in chain([(number, line)], rest))
        break
    for number, line in numbered:
        yield from _parse(line, number, decoder)


def content_of(value: Any, text_field: str | None) -> str | Turns:
    """The text, or the speaker turns, of one JSON value."""
    if not isinstance(value, dict):
        raise InputError(f'expected an object such as {{"text": "..."}}, not {quote(value)}')
    names = (text_field,) if text_field else _DEFAULT_FIELDS
    present = [(name, content) for name in names for content in _look_up(value, name)]
    if not present:
        fields = ", ".join(quote(key) for key in list(value)[:12]) or "none"
        raise InputError(
            f"there is no field {quote(names[0])}; name the one to read with --text-field "
            f"(this object has {fields})"
        )
    name, content = next((pair for pair in present if pair[1] is not None), present[0])
    if isinstance(content, str):
        return content
    if isinstance(content, list):
        return [_turn(turn, number) for number, turn in enumerate(content, 1)]
    shown = "null" if content is None else quote(content)
    raise InputError(f"{quote(name)} must be a string or a list of turns, not {shown}")


def is_annotated(value: Any) -> bool:
    """Whether this is a corpus document, and not a record that merely has such field names."""
    if not isinstance(value, dict):
        return False
    if value.keys() & {"sentences", "tokens"} and value.keys() & {"doc_key", "clusters"}:
        return True
    entities = value.get("entities")
    if "text" not in value or not isinstance(entities, dict):
        return False
    if not entities:
        return "groups" in value
    return all(isinstance(s, list) and s and isinstance(s[0], list) for s in entities.values())


def _parse(text: str, first_line: int, decoder: Decoder) -> list[tuple[int, Any]]:
    values: list[tuple[int, Any]] = []
    try:
        for line, value in json_values(decoder.repair(text).rstrip(" \t\r\n\x1a"), ""):
            values.append((first_line + line - 1, value))
    except (FormatError, InputError) as error:
        cause = error.cause if isinstance(error, FormatError) else str(error)
        values.append((first_line + (error.line or 1) - 1, InputError(cause)))
    return values


def _joined(numbered: list[tuple[int, str]]) -> str:
    """The lines, each at its own line number."""
    lines = [""] * numbered[-1][0]
    for number, line in numbered:
        lines[number - 1] = line.rstrip("\r\n")
    return "\n".join(lines)


def _look_up(value: Any, name: str) -> Iterator[Any]:
    """The field's value, if there is one. Dots lead into nested objects."""
    if isinstance(value, dict):
        outer, _, inner = name.partition(".")
        if name in value:
            yield value[name]
        elif outer in value:
            yield from _look_up(value[outer], inner)


def _turn(turn: Any, number: int) -> tuple[str, str]:
    pairs = [turn]
    if isinstance(turn, dict):
        pairs = [[turn.get(speaker), turn.get(text)] for speaker, text in _TURN_FIELDS]
    for pair in pairs:
        match pair:
            case [str() | int() as speaker, str() as text] if str(speaker).strip():
                return str(speaker), text
    raise InputError(
        f'turn {number} must be {{"speaker": "...", "text": "..."}}, not {quote(turn)}'
    )
