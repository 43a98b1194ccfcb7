"""Plot the bundled models' accuracy against their speed, from the table in the README.

python benchmarks/plot_models.py
"""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

ROOT = Path(__file__).parents[1]
MODELS = ("fast", "default", "large")


def readme_row(title: str) -> list[float]:
    lines = (ROOT / "README.md").read_text(encoding="utf-8").splitlines()
    cells = next(line for line in lines if line.startswith(f"| {title}")).strip("| ").split("|")
    return [float(cell) for cell in cells[1:]]


def main() -> None:
    speeds, scores = readme_row("Times fastcoref's speed"), readme_row("CoNLL F1, without")
    figure = Figure(figsize=(4.4, 2.5), layout="constrained")
    axes = figure.subplots()
    axes.axvline(1, color="0.5", linestyle="--", linewidth=1)
    axes.plot(speeds, scores, marker="o")
    for name, point in zip(MODELS, zip(speeds, scores, strict=True), strict=True):
        axes.annotate(name, point, (5, 5), textcoords="offset points")
    axes.margins(0.2)
    axes.set(xlabel="Times fastcoref's speed", ylabel="CoNLL F1, no singletons", xlim=(0, None))
    axes.spines[["top", "right"]].set_visible(False)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "models"}):
        figure.savefig(ROOT / "docs/models.svg", metadata={"Date": None})


if __name__ == "__main__":
    main()
