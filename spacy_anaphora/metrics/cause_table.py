"""The causes of mention errors as text, to follow the other tables of `errors`."""

from collections.abc import Mapping
from typing import Any

from ..escaping import one_line
from .tables import _ERRORS, _align

_MENTION_KINDS = ("missed_mention", "extra_mention", "wrong_boundary")


def cause_table(report: Mapping[str, Any]) -> str:
    causes = {name.replace("_", " "): found for name, found in report["causes"].items()}
    counts = {
        name: [found["by_kind"].get(kind, 0) for kind in _MENTION_KINDS]
        for name, found in causes.items()
    }
    counts["other"] = [
        report["errors"][kind]["count"] - sum(column)
        for kind, column in zip(_MENTION_KINDS, zip(*counts.values(), strict=True), strict=True)
    ]
    heading = ["Cause", *(_ERRORS[kind][0] for kind in _MENTION_KINDS)]
    lines = _align([heading, *([name, *map(str, row)] for name, row in counts.items())])
    if without := report["documents_without_trees"]:
        lines.append(f"Documents without trees: {without}. Most causes need them; give --trees.")
    for name, found in causes.items():
        if found["examples"]:
            lines += ["", f"Cause: {name}"]
        for example in found["examples"]:
            kind, _, *labels = _ERRORS[example["kind"]]
            place = f", line {example['line']}" if example["line"] else ""
            lines.append(f"  {one_line(example['document'])}{place} ({kind.lower()})")
            for label, quote in zip(labels, (example["mention"], example["other"]), strict=True):
                if quote:
                    lines.append(f"    {label + ':':<14} {one_line(quote['context'])}")
    return "\n".join(lines)
