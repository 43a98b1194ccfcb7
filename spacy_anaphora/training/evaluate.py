"""Score a set of weights on every part of the prepared data, into one JSON file."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..files import write_text
from ..metrics import confidence_intervals, count_documents, score_counts
from .confidence import expected_calibration_error, link_outcomes, member_outcomes
from .trial import Resolver, Trial

_THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


def evaluate(weights: str, data: Path, split: str, output: Path, encoder: str | None) -> None:
    """`split` is "dev" or "test"."""
    resolver = Resolver(weights, encoder)

    def resolved(name: str, *, raw: bool) -> Trial:
        return Trial(resolver, data / name, raw=raw).rank().resolve_plurals()

    main = resolved(f"{split}.spacy", raw=False)
    report: dict[str, Any] = {"split": split, "corpus": _coreference(main)}
    report["corpus"]["by_genre"] = _by_genre(main)
    report["raw_text"] = _coreference(resolved(f"{split}.spacy", raw=True))
    real = [main]
    report["plurals"] = {"corpus": _plurals(real)}
    for name in ("passages_dev", f"real_{split}"):
        if (data / f"{name}.jsonl").exists():
            trial = resolved(f"{name}.jsonl", raw=True)
            report["plurals"][name] = _plurals([trial])
            real += [trial] if name.startswith("real") else []
    report["plurals"]["pooled"] = _plurals(real)
    report["calibration_error"] = {
        "links": expected_calibration_error(link_outcomes(main)),
        "members": expected_calibration_error([o for t in real for o in member_outcomes(t)]),
    }
    report["link_thresholds"] = {
        str(threshold): _link_figures(main.rank(threshold)) for threshold in _THRESHOLDS
    }
    write_text(output, json.dumps(report, indent=2) + "\n")
    conll = report["corpus"]["exact"]["conll"]
    print(f"CoNLL F1 on {split}: {100 * conll['f1']:.1f}. The rest is in {output}.")


def _coreference(trial: Trial) -> dict[str, Any]:
    settings: dict[str, dict[str, Any]] = {
        "exact": {},
        "exact_no_singletons": {"singletons": False},
        "head_no_singletons": {"singletons": False, "match": "head"},
    }
    responses = trial.responses()
    report = {}
    for name, options in settings.items():
        counts = count_documents(trial.keys, responses, split_antecedents=False, **options)
        scores, intervals = score_counts(counts), confidence_intervals(counts)
        report[name] = {"conll": {"f1": scores["conll"], "interval": intervals["conll"]}}
        for metric in ("mention", "muc", "b_cubed", "ceaf_e", "lea", "non_referring"):
            if metric in scores:
                report[name][metric] = {**scores[metric], "interval": intervals[metric]["f1"]}
    return report


def _by_genre(trial: Trial) -> dict[str, float]:
    counts = count_documents(trial.keys, trial.responses(), split_antecedents=False)
    return {
        genre: score_counts(
            [c for c, k in zip(counts, trial.keys, strict=True) if k.genre == genre]
        )["conll"]
        for genre in sorted({key.genre for key in trial.keys} - {""})
    }


def _plurals(trials: Sequence[Trial]) -> dict[str, Any]:
    counts = [own for trial in trials for own in count_documents(trial.keys, trial.responses())]
    scores, intervals = score_counts(counts).get("split"), confidence_intervals(counts).get("split")
    anaphors = sum(g.kind == "split" for trial in trials for key in trial.keys for g in key.groups)
    report: dict[str, Any] = {"anaphors": anaphors}
    if scores and intervals:
        for name in ("recognition", "lenient", "strict"):
            report[name] = {**scores[name], "interval": intervals[name]["f1"]}
    return report


def _link_figures(trial: Trial) -> dict[str, float]:
    scores = trial.scores(split_antecedents=False)
    return {"muc_p": scores["muc"]["p"], "muc_r": scores["muc"]["r"], "conll": scores["conll"]}
