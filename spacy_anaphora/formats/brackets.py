"""What the writers of bracketed columns share: the order of brackets, and safe ids."""

import re
from collections.abc import Container, Iterable, Iterator
from itertools import count
from typing import NamedTuple

from ..records import Document


class Bracket(NamedTuple):
    """Rows `start` to `end` (exclusive). On a single row, `opening` is followed by ")"."""

    start: int
    end: int
    opening: str
    closing: str


def bracket_cells(
    brackets: Iterable[Bracket], *, closing_first: bool = False
) -> dict[int, list[str]]:
    """The brackets of each row that has any, in an order that a stack pairs up again."""
    opening: dict[int, list[str]] = {}
    single: dict[int, list[str]] = {}
    closing: dict[int, list[str]] = {}
    for start, end, first, last in sorted(brackets, key=lambda b: (b.start, -b.end)):
        if end - start == 1:
            single.setdefault(start, []).append(first + ")")
        else:
            opening.setdefault(start, []).append(first)
            closing.setdefault(end - 1, []).insert(0, last)
    cells = {}
    for row in {*opening, *single, *closing}:
        opens, singles, closes = opening.get(row, []), single.get(row, []), closing.get(row, [])
        # A closing "1)" straight after an opening "(2" could not be told from "(21)".
        cells[row] = closes + opens + singles if opens or closing_first else singles + closes
    return cells


def fresh_names(template: str, *taken: Container[str]) -> Iterator[str]:
    """The template with 1, 2 and so on, leaving out names that are taken."""
    for number in count(1):
        if not any(template.format(number) in names for names in taken):
            yield template.format(number)


def entity_ids(document: Document, pattern: str) -> dict[str, str]:
    """Each entity's id if it matches the pattern, or else a free number."""
    fresh = fresh_names("{}", {entity.id for entity in document.entities})
    return {e.id: e.id if re.fullmatch(pattern, e.id) else next(fresh) for e in document.entities}


def escape(value: str, special: str) -> str:
    """Percent-encode whitespace, brackets, bars, and the `special` characters."""
    return re.sub(
        rf"[\s\0%()|{special}]",
        lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()),
        value,
    )
