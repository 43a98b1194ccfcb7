"""Score a set of weights on every part of the prepared data, into one JSON file."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...files import write_text
from ...metrics import Counts, confidence_intervals, count_documents, score_counts
from ...records import Document
from ..data.gap import score_gap
from ..data.tne import TNE_DOCUMENTS
from ..trial import Resolver, Trial
from .baselines import baselines
from .chunks import score_chunks
from .confidence import expected_calibration_error, link_outcomes, member_outcomes
from .entity_types import score_labels
from .gender import scores_by_gender
from .other_scheme import score_by_heads
from .rewriting import replacement_outcomes, resolved_sample, score_rewriting

_METRICS = ("conll", "mention", "muc", "b_cubed", "ceaf_e", "lea", "non_referring")
_THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


def evaluate(weights: str, data: Path, split: str, output: Path, encoder: str | None) -> None:
    """`split` is "dev" or "test"."""
    resolver = Resolver(weights, encoder)

    def resolved(name: str, *, raw: bool) -> Trial:
        limit = TNE_DOCUMENTS if name.startswith("tne") else 0
        trial = Trial(resolver, data / name, raw=raw, turns=name.startswith("groups"), limit=limit)
        return trial.rank().resolve_plurals()

    main = resolved(f"{split}.spacy", raw=False)
    report: dict[str, Any] = {"split": split, "corpus": _coreference(main)}
    genres = _by_genre(main)
    report["corpus"]["by_genre"] = {genre: own["f1"] for genre, own in genres.items()}
    report["corpus"]["by_genre_intervals"] = {g: own["interval"] for g, own in genres.items()}
    raw = resolved(f"{split}.spacy", raw=True)
    report["raw_text"] = _coreference(raw)
    report["rewriting"] = score_rewriting(raw.keys, raw.docs)
    report["chunks"] = score_chunks(raw.keys, raw.docs)
    if (sample := data / f"anaphors_{split}.jsonl").exists():
        report["rewriting_sample"] = score_rewriting(*resolved_sample(resolver, sample))
    report["labels"] = score_labels(main.keys, main.docs)
    report["gender"] = {"corpus": scores_by_gender(main.keys, main.responses())}
    if (data / "biographies_dev.jsonl").exists():
        trial = resolved("biographies_dev.jsonl", raw=True)
        report["gender"]["biographies_dev"] = scores_by_gender(trial.keys, trial.responses())
    for name, score in (("gap_dev", score_gap), ("tne_dev", score_by_heads)):
        if (data / f"{name}.jsonl").exists():
            trial = resolved(f"{name}.jsonl", raw=True)
            report[name] = score(trial.keys, trial.responses())
    real = [main]
    report["plurals"] = {"corpus": _plurals(real)}
    for name in ("passages_dev", f"real_{split}", f"nonfiction_{split}", f"groups_{split}"):
        if (data / f"{name}.jsonl").exists():
            trial = resolved(f"{name}.jsonl", raw=True)
            by_genre = {genre: _split_figures(*own) for genre, own in _genres(trial).items()}
            report["plurals"][name] = _plurals([trial]) | {"by_genre": by_genre}
            real += [trial] if name.startswith("real") else []
    report["plurals"]["pooled"] = _plurals(real)
    report["calibration_error"] = {
        "links": expected_calibration_error(link_outcomes(main)),
        "members": expected_calibration_error([o for t in real for o in member_outcomes(t)]),
        "replacements": expected_calibration_error(replacement_outcomes(raw.keys, raw.docs)),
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
        scores = _scores_with_intervals(counts)
        report[name] = {metric: scores[metric] for metric in _METRICS if metric in scores}
    return report


def _by_genre(trial: Trial) -> dict[str, Any]:
    return {
        genre: _scores_with_intervals(count_documents(*own, split_antecedents=False))["conll"]
        for genre, own in _genres(trial).items()
    }


def _genres(trial: Trial) -> dict[str, tuple[list[Document], list[Document]]]:
    """The keys and the responses of each genre."""
    genres: dict[str, tuple[list[Document], list[Document]]] = {}
    for key, response in zip(trial.keys, trial.responses(), strict=True):
        if key.genre:
            keys, responses = genres.setdefault(key.genre, ([], []))
            keys.append(key)
            responses.append(response)
    return dict(sorted(genres.items()))


def _plurals(trials: Sequence[Trial]) -> dict[str, Any]:
    keys = [key for trial in trials for key in trial.keys]
    return _split_figures(keys, [response for trial in trials for response in trial.responses()])


def _split_figures(keys: Sequence[Document], responses: Sequence[Document]) -> dict[str, Any]:
    """The model's figures, and the paper's baselines on the same entities and anaphors."""

    def figures(responses: Sequence[Document]) -> dict[str, Any]:
        scores = _scores_with_intervals(count_documents(keys, responses)).get("split", {})
        return {name: scores.get(name) for name in ("recognition", "lenient", "strict")}

    return {
        "anaphors": sum(group.kind == "split" for key in keys for group in key.groups),
        **figures(responses),
        "baselines": {name: figures(guesses) for name, guesses in baselines(responses)},
    }


def _scores_with_intervals(counts: list[dict[Any, Counts]]) -> dict[str, Any]:
    """Each F1 with its 95% interval beside it, or null where there is only one document."""

    def merge(scores: Any, intervals: Any) -> Any:
        if not isinstance(scores, dict):
            return {"f1": scores, "interval": intervals}
        if "f1" in scores:
            return {**scores, "interval": intervals and intervals["f1"]}
        return {key: merge(own, intervals and intervals.get(key)) for key, own in scores.items()}

    return dict(merge(score_counts(counts), confidence_intervals(counts) if counts[1:] else None))


def _link_figures(trial: Trial) -> dict[str, float]:
    scores = trial.scores(split_antecedents=False)
    return {"muc_p": scores["muc"]["p"], "muc_r": scores["muc"]["r"], "conll": scores["conll"]}
