"""Tables of figures with their intervals, as JSON and as Markdown."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

from ...files import write_text
from ...metrics import confidence_intervals, count_documents, score_counts
from ...metrics.counts import Name
from ...records import Document

# A count, or a figure from 0 to 1 as {"value", "interval"}, or a difference with its "p_value" too.
Cell = int | dict[str, Any]
Row = dict[str, Cell]


@dataclass
class Table:
    title: str
    rows: dict[str, Row] = field(default_factory=dict)


class Scores:
    """Every figure of some responses. One document gives no intervals."""

    def __init__(
        self, keys: Sequence[Document], responses: Sequence[Document], **options: Any
    ) -> None:
        self.counts = count_documents(keys, responses, **options)
        self._values = score_counts(self.counts)
        self._intervals = confidence_intervals(self.counts) if len(keys) > 1 else None

    def cell(self, *name: str) -> Cell:
        interval = self._intervals and figure_at(self._intervals, name)
        return {"value": figure_at(self._values, name), "interval": interval}

    def measures(self, label: str, *name: str) -> Row:
        return {f"{label} {m.upper()}": self.cell(*name, m) for m in ("r", "p", "f1")}

    def in_key(self, *name: str) -> int:
        return int(sum(document[name].r_denominator for document in self.counts))


def figure_at(tree: Any, name: Name) -> Any:
    return reduce(getitem, name, tree)


def write_report(tables: Mapping[str, Table], output: Path) -> str:
    """Write `output` with .json and with .md added, and return the Markdown."""
    plain = {name: asdict(table) for name, table in tables.items()}
    write_text(f"{output}.json", json.dumps(plain, indent=2) + "\n")
    markdown = "\n".join(map(_markdown, tables.values()))
    write_text(f"{output}.md", markdown)
    return markdown


def _markdown(table: Table) -> str:
    longest_first = sorted(table.rows.values(), key=len, reverse=True)
    columns = list(dict.fromkeys(column for row in longest_first for column in row))
    lines = [["", *columns], ["---", *["--:"] * len(columns)]]
    for name, row in table.rows.items():
        lines.append([name, *(_text(row[column]) if column in row else "" for column in columns)])
    return f"## {table.title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _text(cell: Cell) -> str:
    if isinstance(cell, int):
        return str(cell)
    style = "+.1f" if "p_value" in cell else ".1f"
    text = format(100 * cell["value"], style)
    if cell["interval"]:
        edges = (format(100 * edge, style) for edge in cell["interval"])
        text += f" ({(' to ' if 'p_value' in cell else '–').join(edges)})"
    return text
