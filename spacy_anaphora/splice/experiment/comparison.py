"""Tune the three trained systems on dev, and score them and the upper bounds on test."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ...corpus import write_corpus
from ...files import write_text
from ...metrics import confidence_intervals, paired_test, score_counts
from ...training.trial import Resolver
from .corpora import DEV, HELD_OUT, HELD_OUT_REST, IN_DOMAIN
from .oracle import oracle_curves
from .system import DocumentCounts, Run, Spans, score_spans
from .tuning import Tuned, tune_detector, tune_resolver

_REPORT_VERSION = 1
BASELINE, DETECTORS = "baseline", ("biaffine", "set")
_TEST = (IN_DOMAIN, HELD_OUT)
# Each column of the results, and the parts that it pools.
_COLUMNS = {
    "test": _TEST,
    "in_domain": (IN_DOMAIN,),
    "held_out": (HELD_OUT,),
    "held_out_all": (HELD_OUT, HELD_OUT_REST),
}


class _System:
    def __init__(self, weights: Path, data: Path, encoder: str | None, *, prunes: bool) -> None:
        resolver = Resolver(str(weights), encoder)
        self.dev = Run(resolver, data / f"{DEV}.spacy")
        self.tuned: Tuned = tune_resolver(self.dev, prunes=prunes)
        self.runs = {p: Run(resolver, data / f"{p}.spacy") for p in (*_TEST, HELD_OUT_REST)}
        self.detected = {p: r.detect(self.tuned.candidate_threshold) for p, r in self.runs.items()}

    def count(self, candidates: Mapping[str, Spans], output: Path) -> dict[str, DocumentCounts]:
        """The counts of each column. The responses to the test documents go to `output`."""
        link = self.tuned.link_threshold
        responses = {part: run.resolve(candidates[part], link) for part, run in self.runs.items()}
        write_corpus([document for part in _TEST for document in responses[part]], output)
        counts = {part: run.count(responses[part]) for part, run in self.runs.items()}
        return {name: [c for p in parts for c in counts[p]] for name, parts in _COLUMNS.items()}


def compare(data: Path, trained: Path, output: Path, encoder: str | None) -> dict[str, Any]:
    """`trained` has a weights folder for each system. Writes report.json and the responses."""
    systems = {
        name: _System(trained / name, data, encoder, prunes=name == BASELINE)
        for name in (BASELINE, *DETECTORS)
    }
    better = max(DETECTORS, key=lambda name: systems[name].tuned.dev_conll)
    splice = systems[better]
    with_markables = {
        part: list(map(set.union, splice.detected[part], run.markables))
        for part, run in splice.runs.items()
    }
    rows = {
        **{name: (system, system.detected) for name, system in systems.items()},
        "gold_markables": (splice, with_markables),
        "gold_singletons": (splice, {part: run.mentions for part, run in splice.runs.items()}),
    }
    counts = {
        name: system.count(candidates, output / f"{name}.conllu")
        for name, (system, candidates) in rows.items()
    }
    test = [splice.runs[part] for part in _TEST]
    report = {
        "version": _REPORT_VERSION,
        "documents": {column: len(own) for column, own in counts[BASELINE].items()},
        "tuned": {name: asdict(system.tuned) for name, system in systems.items()},
        "better_on_dev": better,
        "detection": {name: _detection(systems[name]) for name in DETECTORS},
        "coreference": {
            name: {column: _coreference(own) for column, own in columns.items()}
            for name, columns in counts.items()
        },
        "against_baseline": {
            name: {
                column: paired_test(own, counts[BASELINE][column])["conll"]
                for column, own in counts[name].items()
            }
            for name in DETECTORS
        },
        "oracle": oracle_curves(
            test, splice.tuned.candidate_threshold, splice.tuned.link_threshold
        ),
    }
    write_text(output / "report.json", json.dumps(report, indent=2) + "\n")
    return report


def _detection(system: _System) -> dict[str, Any]:
    """On the test documents, at each threshold that was chosen on dev."""
    runs = [system.runs[part] for part in _TEST]
    thresholds = {**tune_detector(system.dev), "resolver": system.tuned.candidate_threshold}
    figures = {}
    for setting, threshold in thresholds.items():
        found = [own for run in runs for own in run.detect(threshold)]
        figures[setting] = {
            "threshold": threshold,
            "markables": score_spans(found, [own for run in runs for own in run.markables]),
            "mentions": score_spans(found, [own for run in runs for own in run.mentions]),
        }
    return figures


def _coreference(counts: DocumentCounts) -> dict[str, Any]:
    scores = score_counts(counts)
    figures = {name: scores[name] for name in ("mention", "muc", "b_cubed", "ceaf_e", "conll")}
    return {**figures, "conll_interval": confidence_intervals(counts)["conll"]}
