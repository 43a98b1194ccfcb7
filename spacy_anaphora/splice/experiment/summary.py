"""The comparison's report as text."""

from collections.abc import Iterable, Mapping
from typing import Any


def format_summary(report: Mapping[str, Any]) -> str:
    documents = report["documents"]
    lines = [_row("CoNLL F1 (documents)", (f"{name} ({n})" for name, n in documents.items()))]
    for name, columns in report["coreference"].items():
        lines.append(_row(name, (f"{100 * own['conll']:.1f}" for own in columns.values())))
    for name, columns in report["against_baseline"].items():
        lines.append(_row(f"{name} - baseline", map(_difference, columns.values())))
    lines += [f"The upper bounds use {report['better_on_dev']}, the better on dev.", ""]
    lines.append(_row("Detection on test", ("threshold", "markables P R F1", "mentions P R F1")))
    for name, settings in report["detection"].items():
        for setting, own in settings.items():
            cells = str(own["threshold"]), _scores(own["markables"]), _scores(own["mentions"])
            lines.append(_row(f"{name}, {setting}", cells))
    return "\n".join(lines)


def _row(label: str, cells: Iterable[str]) -> str:
    return f"{label:<22}" + "".join(f"{cell:>22}" for cell in cells)


def _difference(test: Mapping[str, Any]) -> str:
    low, high = test["interval"]
    return f"{100 * test['difference']:+.1f} ({100 * low:+.1f} to {100 * high:+.1f})"


def _scores(scores: Mapping[str, float]) -> str:
    return " ".join(f"{100 * scores[measure]:.1f}" for measure in ("p", "r", "f1"))
