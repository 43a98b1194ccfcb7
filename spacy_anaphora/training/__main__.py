"""The steps of project.yml: `python -m spacy_anaphora.training STEP`.

Each imports only what it needs, as importing spaCy takes seconds.
"""

import json
from pathlib import Path
from typing import Any

import typer

from .commands import Cache, Encoder, new_app, run, use_cache

app = new_app("The steps of project.yml.")


@app.command()
def fetch(sources: Path, output: Path, corpora: str = "", corpus: str = "") -> None:
    """Get the public corpora, and verify them. With a --corpus of your own, none is needed."""
    from .data.fetch import fetch

    output.mkdir(parents=True, exist_ok=True)
    if not corpus:
        fetch(sources, output, Path(corpora) if corpora else None)


@app.command()
def convert(corpora: Path, plurals: Path, output: Path, corpus: str = "") -> None:
    """Prepare the data: the public corpora and our labels, or a --corpus of your own."""
    from .data.prepare import prepare_own, prepare_public

    if corpus:
        prepare_own(Path(corpus), output)
    else:
        prepare_public(corpora, plurals, output)


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def train(context: typer.Context, data: str = "", encoder: Encoder = "", cache: Cache = "") -> None:
    """CONFIG OUTPUT: train or resume. Further --section.key VALUE pairs override the config."""
    from .train import data_paths, train

    paths, overrides = _arguments(list(context.args))
    if len(paths) != 2:
        raise typer.BadParameter("Give a config and an output folder.")
    use_cache(cache)
    given = data_paths(paths[0], Path(data)) if data else {}
    train(paths[0], paths[1], given | ({"paths.encoder": encoder} if encoder else {}) | overrides)


@app.command()
def propose(recipe: Path, weights: str, data: Path, output: Path, encoder: Encoder = "") -> None:
    """Make lessons of the labelled data, with the wrong answers of trained weights."""
    from .teaching.recipe import Recipe
    from .teaching.teacher import propose_lessons

    own = Recipe(recipe)
    propose_lessons(weights, own.sources_in(data), output, own.teaching, encoder or None)


@app.command()
def teachers(recipe: Path, lessons: Path, data: Path, output: Path, encoder: Encoder = "") -> None:
    """Train and calibrate a recipe's teachers on those lessons."""
    from .teaching.recipe import Recipe

    Recipe(recipe).train_teachers(lessons, data, output, encoder or None)


@app.command()
def teach(
    recipe: Path,
    teachers: Path,
    lessons: Path,
    corpora: Path,
    labels: Path,
    output: Path,
    encoder: Encoder = "",
) -> None:
    """Have the teachers label unlabelled text, and keep their vectors for that and the lessons.

    They read no text that a dev or test set in the folder LABELS comes from.
    """
    from .data.prepare import held_out_sources
    from .teaching.recipe import Recipe
    from .teaching.teacher import teach
    from .teaching.texts import sample_passages

    own = Recipe(recipe)
    passages = sample_passages(corpora, held_out_sources(labels), own.teaching.words)
    teach(own.teachers_in(teachers), lessons, passages, output, own.teaching, encoder or None)


@app.command()
def student(
    recipe: Path,
    name: str,
    teachers: Path,
    lessons: Path,
    data: Path,
    output: Path,
    encoder: Encoder = "",
) -> None:
    """Train and calibrate one of a recipe's students on the teachers' lessons."""
    from .teaching.recipe import Recipe

    Recipe(recipe).train_student(name, teachers, lessons, data, output, encoder or None)


@app.command()
def calibrate(weights: str, data: Path, output: Path, encoder: Encoder = "") -> None:
    """Fit the thresholds, the confidence and the speaker head."""
    from .calibration.calibrate import calibrate

    calibrate(weights, data, output, encoder or None)


@app.command()
def groups(
    weights: str, data: Path, output: Path, encoder: Encoder = "", cache: Cache = ""
) -> None:
    """Train what finds groups in calibrated weights, on their frozen encoder."""
    from .groups.train import train_groups

    use_cache(cache)
    train_groups(weights, data, output, encoder or None)


@app.command()
def follow_ups(
    weights: str, corpus: Path, written: Path, output: Path, encoder: Encoder = "", every: int = 1
) -> None:
    """Train the head for follow-up questions into OUTPUT, on one long chat in EVERY."""
    from .follow_ups.train import train_follow_ups

    train_follow_ups(weights, corpus, written, output, encoder or None, every)


@app.command()
def evaluate(
    weights: str, data: Path, output: Path, split: str = "test", encoder: Encoder = ""
) -> None:
    """Score weights into a JSON file."""
    from .evaluation.evaluate import evaluate

    evaluate(weights, data, split or "test", output, encoder or None)


@app.command()
def rehearsal(weights: str, data: Path, output: Path, encoder: Encoder = "") -> None:
    """Label the passages that fine-tuning rehearses."""
    from .teaching.rehearsal import make_rehearsal

    make_rehearsal(weights, data, output, encoder or None)


@app.command()
def package(weights: str, output: Path, name: str = "anaphora", encoder: Encoder = "") -> None:
    """Build a model wheel."""
    from .export import build_wheel

    build_wheel(weights, output, name or "anaphora", encoder or None)


@app.command()
def bundle(weights: Path, output: Path) -> None:
    """Copy weights into the package."""
    from .export import bundle

    bundle(weights, output)


@app.command()
def toy_encoder(output: Path) -> None:
    """Write a tiny random encoder."""
    from .toy import make_toy_encoder

    make_toy_encoder(output)


def _arguments(arguments: list[str]) -> tuple[list[Path], dict[str, Any]]:
    """The paths, and the overrides before, between or after them."""
    paths, overrides = [], {}
    while arguments:
        if not arguments[0].startswith("-"):
            paths.append(Path(arguments.pop(0)))
            continue
        name, equals, value = arguments.pop(0).partition("=")
        if not name.startswith("--") or "." not in name or not (equals or arguments):
            raise ValueError(f"{name}: expected a config override, such as --paths.train FILE")
        value = value if equals else arguments.pop(0)
        try:
            overrides[name[2:]] = json.loads(value)
        except json.JSONDecodeError:
            overrides[name[2:]] = value or None
    return paths, overrides


def main(argv: list[str] | None = None) -> int:
    return run(app, __package__, argv)


if __name__ == "__main__":
    raise SystemExit(main())
