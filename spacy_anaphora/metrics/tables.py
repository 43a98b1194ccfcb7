"""The reports of `score` and `errors` as text that is safe for a terminal."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..escaping import one_line, visible
from .counts import Name

_METRICS = {
    "mention": "Mentions",
    "muc": "MUC",
    "b_cubed": "B-cubed",
    "ceaf_e": "CEAF-e",
    "ceaf_m": "CEAF-m",
    "blanc": "BLANC",
    "lea": "LEA",
    "extended_lea": "Extended LEA",
    "conll": "CoNLL",
}
_SPLIT_CLASSES = {
    ("by_antecedents", "2"): "2 antecedents",
    ("by_antecedents", "3+"): "3+ antecedents",
    ("by_anaphor", "pronoun"): "pronouns",
    ("by_anaphor", "other"): "other anaphors",
}
# A column's heading, the heading of its examples, and the labels of an example's two lines.
_ERRORS = {
    "missed_mention": ("Missed", "Missed mentions", "key", ""),
    "extra_mention": ("Extra", "Extra mentions", "response", ""),
    "wrong_boundary": ("Boundary", "Wrong boundaries", "key", "response"),
    "divided_entity": ("Divided", "Divided entities", "mention", "not linked to"),
    "merged_entities": ("Merged", "Merged entities", "mention", "linked to"),
}


def score_table(report: Mapping[str, Any]) -> str:
    settings, counts = report["settings"], report["counts"]
    lines = [
        f"Documents: {counts['documents']}. Match: {settings['match']}. "
        f"Singletons: {'kept' if settings['singletons'] else 'left out'}. "
        f"Split antecedents: {'counted' if settings['split_antecedents'] else 'left out'}.",
        "Key / response: {} mentions, {} non-referring, {} split anaphors.".format(
            *("{key} / {response}".format(**counts[name]) for name in list(counts)[1:])
        ),
        "",
    ]
    rows = [["", "Precision", "Recall", "F1"]]
    rows[0] += ["95% interval"] if "intervals" in report else []
    rows[0] += ["Difference", "95% interval", "p"] if "comparison" in report else []
    for label, name in _score_rows(report):
        scores = _at(report, name)
        row = [label, *(_percent(scores[m]) if m in scores else "" for m in ("p", "r", "f1"))]
        if "intervals" in report:
            row.append(_range(_at(report["intervals"], name)["f1"]))
        if "comparison" in report:
            test = _at(report["comparison"], name)["f1"]
            row += [f"{100 * test['difference']:+.2f}", _range(test["interval"])]
            row.append(f"{test['p_value']:.3f}")
        rows.append(row)
    lines += _align(rows)
    if counts["split_anaphors"]["key"]:
        lines += ["", f"Strict accuracy on split anaphors: {_percent(report['split']['accuracy'])}"]
    if "by_genre" in report:
        lines += ["", *_genre_table(report["by_genre"])]
    if report["notes"]:
        lines += ["", *report["notes"]]
    return "\n".join(lines)


def error_table(report: Mapping[str, Any]) -> str:
    errors = report["errors"]
    headings = [_ERRORS[kind][0] for kind in errors]

    def row(breakdown: str, name: str) -> list[str]:
        return [name, *(str(found[breakdown].get(name, 0)) for found in errors.values())]

    types = sorted({name for found in errors.values() for name in found["by_type"]})
    total = ["all", *(str(found["count"]) for found in errors.values())]
    lines = _align([["Mention type", *headings], *(row("by_type", t) for t in types), total])
    genres = [[*row("by_genre", genre), str(n)] for genre, n in report["key_mentions"].items()]
    lines += ["", *_align([["Genre", *headings, "Key mentions"], *genres])]
    for kind, found in errors.items():
        _, heading, *labels = _ERRORS[kind]
        if found["examples"]:
            lines += ["", heading]
        for example in found["examples"]:
            place = f", line {example['line']}" if example["line"] else ""
            lines.append(f"  {one_line(example['document'])}{place} ({example['type']})")
            for label, quote in zip(labels, (example["mention"], example["other"]), strict=True):
                if quote:
                    lines.append(f"    {label + ':':<14} {one_line(quote['context'])}")
    return "\n".join(lines)


def _score_rows(report: Mapping[str, Any]) -> Iterator[tuple[str, Name]]:
    for name, label in _METRICS.items():
        yield label, (name,)
    if any(report["counts"]["non_referring"].values()):
        yield "Non-referring", ("non_referring",)
        for kind in sorted(report["non_referring"]["by_type"]):
            yield f"  {kind}", ("non_referring", "by_type", kind)
    if any(report["counts"]["split_anaphors"].values()):
        for measure in ("recognition", "lenient", "strict"):
            yield f"Split {measure}", ("split", measure)
            for breakdown, label in _SPLIT_CLASSES.items():
                yield f"  {label}", ("split", *breakdown, measure)


def _genre_table(genres: Mapping[str, Any]) -> list[str]:
    rows = [["Genre", "Documents", "Mention F1", "CoNLL F1", "95% interval"]]
    for genre, report in genres.items():
        row = [genre, str(report["counts"]["documents"])]
        row += [_percent(report[name]["f1"]) for name in ("mention", "conll")]
        rows.append(
            [*row, _range(report["intervals"]["conll"]["f1"]) if "intervals" in report else "-"]
        )
    return _align(rows)


def _at(tree: Any, name: Name) -> Any:
    for step in name:
        tree = tree[step]
    return tree


def _percent(value: float) -> str:
    return f"{100 * value:.2f}"


def _range(interval: Sequence[float]) -> str:
    return f"{100 * interval[0]:.1f} to {100 * interval[1]:.1f}"


def _align(rows: Sequence[Sequence[str]]) -> list[str]:
    cells = [[visible(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in cells
    ]
