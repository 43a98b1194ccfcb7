"""The paper's training runs, each as overrides of configs/stay_together.cfg."""

from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from ...annotation.stamps import DETECTOR, RANKER, SPLIT
from ...models.description import read_description
from ..export import bundle
from ..train import data_paths, train
from .tuning import ranked_trials, tune_threshold

_RATE = "training.optimizer.learn_rate"
_BASE_ONLY: dict[str, Any] = {"nlp.pipeline": [DETECTOR, RANKER]}
# Clipping would raise the loss of a document without anaphors to the size of the others'.
_SPLIT_ONLY: dict[str, Any] = {
    "training.frozen_components": [DETECTOR, RANKER],
    "training.optimizer.grad_clip": 0.0,
}
# It leaves the learning rate at half, and the runs after it go on from there.
_FIRST_PART = "shared"
_SECOND_PART: dict[str, Any] = {f"{_RATE}.initial_rate": 0.0005, "system.seed": 2}
_GOLD_MENTIONS: dict[str, Any] = {f"components.{RANKER}.model.gold_mentions": True}
_ALPHA = f"components.{SPLIT}.model.alpha"
# The labelled groups, which only the runs with a split scorer or just before one need.
_MAIN_ONLY: dict[str, Any] = {
    f"corpora.train.shares.{name}": 0.0
    for name in (
        *("nonfiction_positive", "nonfiction_negative"),
        *("real_positive", "real_negative", "passages"),
    )
}
_SHORT_BASE = _BASE_ONLY | _MAIN_ONLY
_ABLATIONS: dict[str, dict[str, Any]] = {
    "full": {},
    "no_history": {f"components.{RANKER}.model.history": False},
    "no_oracle": {f"components.{RANKER}.model.oracle_clusters": False},
    "no_lexical": {f"components.{DETECTOR}.model.encoder.lexical_size": 0},
}
_DEV_SETS = ("dev.spacy", "nonfiction_dev.jsonl")
# The best of these on dev becomes "pretrained", and "joint" takes its alpha.
_ALPHAS = {f"alpha_{alpha}": alpha for alpha in (0.01, 0.1, 1.0)}
_TUNED = (*_ALPHAS, "marginal", "joint")


class Run(NamedTuple):
    # As a share of `steps`.
    length: float
    overrides: dict[str, Any]
    # The run whose weights it starts from.
    start: str | None = None


RUNS = {
    "shared": Run(0.6, _SHORT_BASE),
    "base": Run(0.15, _BASE_ONLY | _SECOND_PART, "shared"),
    **{name: Run(0.4, _SPLIT_ONLY | {_ALPHA: alpha}, "base") for name, alpha in _ALPHAS.items()},
    "marginal": Run(
        0.4, _SPLIT_ONLY | {f"components.{SPLIT}.model.every_antecedent": False}, "base"
    ),
    "joint": Run(0.15, _SECOND_PART, "shared"),
    "gold_base": Run(0.05, _SHORT_BASE | _SECOND_PART | _GOLD_MENTIONS, "base"),
    "gold": Run(
        0.3,
        _SPLIT_ONLY | _GOLD_MENTIONS | {f"components.{SPLIT}.model.gold_anaphors": True},
        "gold_base",
    ),
    **{name: Run(0.06, _SHORT_BASE | changes) for name, changes in _ABLATIONS.items()},
}


def train_runs(
    config: Path, data: Path, output: Path, steps: int, encoder: str | None, names: Collection[str]
) -> None:
    """Train or resume the runs in `names`, or all of them, each into its folder in `output`."""
    if unknown := sorted(set(names) - set(RUNS)):
        raise ValueError(f"There is no run {unknown[0]!r}. The runs are: {', '.join(RUNS)}.")
    if steps <= 0:
        raise ValueError(f"--steps must be above 0; got {steps}.")
    common = data_paths(config, data) | {"paths.encoder": encoder}
    dev = [data / name for name in _DEV_SETS if (data / name).exists()]
    trials_of = lru_cache(1)(lambda name: ranked_trials(output / name, dev, encoder))
    best = -1.0
    for name, run in RUNS.items():
        if names and name not in names:
            continue
        own = max(round(run.length * steps), 1)
        overrides = common | run.overrides | {"training.max_steps": own}
        if name == _FIRST_PART:
            overrides[f"{_RATE}.total_steps"] = 2 * own
        if run.start:
            overrides.setdefault("system.seed", 1)
            overrides["paths.weights"] = str(output / run.start)
        if name not in (_FIRST_PART, "base"):
            # Only the base system's curve is of use, and the others are scored at their end.
            overrides["training.eval_frequency"] = own + 1
        if name == "joint":
            overrides[_ALPHA] = read_description(output / "pretrained").blocks[SPLIT]["alpha"]
        print(f"{name}: {own} steps", flush=True)
        train(config, output / name, overrides)
        if name not in _TUNED:
            continue
        trials = trials_of(name if name == "joint" else "base")
        lenient = tune_threshold(output / name, trials, encoder)
        if name in _ALPHAS and lenient > best:
            best = lenient
            bundle(output / name, output / "pretrained")
