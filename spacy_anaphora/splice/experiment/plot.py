"""The oracle's curves as a figure."""

import json
from pathlib import Path

from ...files import atomic_path
from ...formats import FormatError

_PANELS = {
    "recall": ("r", "Missed markables added"),
    "precision": ("p", "Other spans removed"),
}


def plot_oracle(report_path: Path, output: Path) -> None:
    """The suffix of `output` names its format."""
    try:
        import matplotlib
        from matplotlib.figure import Figure
    except ImportError as error:
        message = "the plot needs matplotlib: pip install 'spacy_anaphora[plot]'"
        raise ValueError(f"{message} ({error})") from error
    try:
        report = json.loads(report_path.read_text(encoding="utf-8"))
        oracle, baseline = report["oracle"], report["coreference"]["baseline"]["test"]["conll"]
    except (ValueError, KeyError, TypeError) as error:
        cause = "this is no report from `python -m spacy_anaphora.splice compare`"
        raise FormatError(report_path, 0, cause) from error

    figure = Figure(figsize=(8, 3.4), layout="constrained")
    panels = figure.subplots(1, 2, sharey=True)
    for axes, (measure, (key, title)) in zip(panels, _PANELS.items(), strict=True):
        xs, ys = ([100 * point[name] for point in oracle[measure]] for name in (key, "conll"))
        axes.axhline(100 * baseline, color="0.4", linestyle="--", label="End-to-end baseline")
        axes.plot(xs, ys, marker=".", label="SPLICE with the oracle")
        axes.plot(xs[0], ys[0], "o", color="black", label="SPLICE")
        axes.set(title=title, xlabel=f"{measure.capitalize()} of the markables (%)")
        axes.grid(color="0.92")
        axes.spines[["top", "right"]].set_visible(False)
    ceiling = 100 * oracle["precision_of_gold_singletons"]
    panels[1].axvline(ceiling, color="0.4", linestyle=":", label="Precision of all gold mentions")
    panels[0].set_ylabel("CoNLL F1")
    handles, labels = panels[1].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=4, frameon=False, fontsize=9)
    # Text stays text, which keeps an SVG small.
    with atomic_path(output) as scratch, matplotlib.rc_context({"svg.fonttype": "none"}):
        figure.savefig(scratch, format=output.suffix[1:] or "png")
