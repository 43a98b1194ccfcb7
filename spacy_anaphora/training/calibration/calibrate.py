"""Fit the biases, the thresholds and the confidence of trained weights on development data."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ...annotation.stamps import SPLIT
from ...metrics import count_documents, score_counts, score_documents
from ...models.calibration import Calibration
from ...models.groups import Evidence
from ...models.storage import save_network
from ..evaluation.confidence import Outcome, link_outcomes, member_outcomes
from ..evaluation.rewriting import replacement_outcomes, resolved_sample
from ..trial import Resolver, Trial
from .fitting import fit_line, fit_logistic
from .identity import fit_identity
from .identity_labels import has_cast
from .names import add_name_head
from .ranked import read_ranked
from .replacements import fit_replacements
from .speakers import add_speaker_head

_FIRMNESS = 20.0
# On GUM dev, the replacements that a lower one adds are little better than guesses.
_PATH_THRESHOLD = 0.6
# With the most documents to take, so that novels do not outweigh non-fiction.
_PLURAL_SETS = {"real_dev.jsonl": 55, "nonfiction_dev.jsonl": 0}


def calibrate(weights: str, data: Path, output: Path, encoder: str | None) -> None:
    """Write the weights to `output` at half precision, with what was fitted.

    That includes the name head and the speaker head, which need the calibrated ranker's entities.
    """
    resolver = Resolver(weights, encoder)
    resolver.network.calibration = calibration = Calibration()
    dev, *_ = real = plural_trials(resolver, data)
    fit_links(dev, calibration)
    documents = read_ranked(resolver, data)
    add_name_head(resolver.network, [own for own in documents if not has_cast(own)])
    add_speaker_head(resolver, data)
    fit_identity(resolver.network, documents, data)
    fit_plurals(real, calibration)
    fit_rejoining(real[1:], calibration)
    fit_rewriting(dev, data, calibration)
    print(calibration)
    save_network(resolver.network, output, half=True)


def plural_trials(resolver: Resolver, data: Path) -> list[Trial]:
    """The development set, and then those of the labelled plurals that the folder has."""
    return [Trial(resolver, data / "dev.spacy")] + [
        Trial(resolver, data / name, raw=True, limit=limit)
        for name, limit in _PLURAL_SETS.items()
        if (data / name).exists()
    ]


def fit_links(dev: Trial, calibration: Calibration) -> None:
    def conll() -> float:
        responses = dev.rank().responses()
        counts = [count_documents(dev.keys, responses, singletons=s) for s in (True, False)]
        return sum(score_counts(own)["conll"] for own in counts) / 2

    def non_referring() -> float:
        return float(dev.rank().scores().get("non_referring", {}).get("f1", 0))

    # Fitted on more links than the threshold will keep, so that low scores are right too.
    calibration.link = fit_line(link_outcomes(dev.rank(0.25)))
    _choose(calibration, "link_threshold", (0.35, 0.25, 0.3, 0.4, 0.45, 0.5), conll)
    _choose(calibration, "no_mention_bias", (0.0, -0.5, 0.75, 1.5, 2.5), conll)
    _choose(calibration, "non_referring_bias", (0.0, -0.75, 0.75), non_referring)


def fit_rewriting(dev: Trial, data: Path, calibration: Calibration) -> None:
    """A replacement's evidence needs the judged anaphors, as dev alone has too few wrong ones.
    Without them, and always for "I" and "you", the path of links gives the confidence."""
    dev.rank().resolve_plurals()
    # On more replacements than are made by default, so that low scores are right too.
    calibration.path = fit_line(replacement_outcomes(dev.keys, dev.docs, 0.1))
    calibration.path_threshold = _PATH_THRESHOLD
    paths = [data / f"anaphors_{part}.jsonl" for part in ("train", "dev")]
    if all(path.exists() for path in paths):
        pairs = list(zip(dev.keys, dev.docs, strict=True))
        for path in paths:
            pairs += zip(*resolved_sample(dev.resolver, path), strict=True)
        calibration.replacement = fit_replacements(pairs)


def fit_plurals(trials: Sequence[Trial], calibration: Calibration) -> None:
    """On real text only: in written passages, groups are far too common."""

    def lenient() -> float:
        scores = _pooled_scores([trial.resolve_plurals() for trial in trials])
        return float(scores.get("split", {}).get("lenient", {}).get("f1", 0))

    def lenient_after_ranking() -> float:
        for trial in trials:
            trial.rank()
        calibration.plural = fit_evidence(trials)
        calibration.plural_threshold = 0.25
        return lenient()

    # A larger one finds hardly more groups, and costs links.
    biases = (0.0, 2.0)
    _choose(calibration, "group_bias", biases, lenient_after_ranking)
    if calibration.group_bias != biases[-1]:
        lenient_after_ranking()
    # The best threshold for an F1 is near half of it, so one of 0.5 could win only by chance.
    _choose(calibration, "plural_threshold", (0.25, 0.15, 0.2, 0.3, 0.35, 0.4), lenient)
    fit_members(trials, calibration)


def fit_members(trials: Sequence[Trial], calibration: Calibration) -> None:
    """On scores that no earlier line has corrected."""
    calibration.member = Calibration.member
    outcomes = [o for trial in trials for o in member_outcomes(trial.resolve_plurals(0.1))]
    calibration.member = fit_line(outcomes)


def fit_rejoining(trials: Sequence[Trial], calibration: Calibration) -> None:
    """On the labelled plurals, whose chains are whole."""

    def conll() -> float:
        ranked = [trial.rank() for trial in trials]
        return float(_pooled_scores(ranked, split_antecedents=False)["conll"])

    if trials:
        _choose(calibration, "rejoin_threshold", (0.3, 1.0), conll)


def refit(dev: Trial, start: Calibration) -> None:
    """The confidence of fine-tuned weights. A small dev set moves it little from the `start`."""

    def corrected(line: tuple[float, float], outcomes: list[Outcome]) -> tuple[float, float]:
        slope, offset = fit_line(outcomes, _FIRMNESS)
        return round(slope * line[0], 4), round(slope * line[1] + offset, 4)

    network = dev.resolver.network
    network.calibration = calibration = replace(start)
    calibration.link = corrected(start.link, link_outcomes(dev.rank(0.25)))
    dev.rank()
    if SPLIT in network.layers and any(key.groups for key in dev.keys):
        calibration.plural = fit_evidence([dev], start.plural, _FIRMNESS)
        calibration.member = corrected(start.member, member_outcomes(dev.resolve_plurals(0.1)))
    if start.replacement:
        pairs = zip(dev.keys, dev.docs, strict=True)
        calibration.replacement = fit_replacements(pairs, start.replacement, _FIRMNESS)
    else:
        calibration.path = corrected(start.path, replacement_outcomes(dev.keys, dev.docs, 0.1))


def fit_evidence(
    trials: Sequence[Trial], prior: Sequence[float] = Calibration.plural, firmness: float = 1.0
) -> tuple[float, ...]:
    """How far to trust each piece of evidence on whether a mention forms a group."""
    evidence, labels = [], []
    for trial in trials:
        for key, doc, found in zip(trial.keys, trial.docs, trial.proposals(), strict=True):
            offsets = np.cumsum(
                [len(key.leading_space)] + [len(w.form + w.space) for w in key.words]
            )
            kinds = {int(offsets[group.anaphor.start]): group.kind for group in key.groups}
            for group, plural in found:
                kind = kinds.get(doc[plural.anaphor[0]].idx)
                if kind != "unsure":
                    evidence.append(group.evidence)
                    labels.append(kind == "split")
    inputs = np.array(evidence, float).reshape(-1, len(Evidence._fields))
    return tuple(fit_logistic(inputs, labels, prior, firmness))


def _pooled_scores(trials: Sequence[Trial], **options: Any) -> dict[str, Any]:
    keys = [key for trial in trials for key in trial.keys]
    responses = [response for trial in trials for response in trial.responses()]
    return score_documents(keys, responses, **options)


def _choose(
    calibration: Calibration, name: str, values: Sequence[float], score: Callable[[], float]
) -> None:
    """Set the value that scores best, or the first of those that tie."""
    scores = {}
    for value in values:
        setattr(calibration, name, value)
        scores[value] = score()
    setattr(calibration, name, max(values, key=scores.__getitem__))
    print(f"{name}: " + ", ".join(f"{value} gives {scores[value]:.4f}" for value in sorted(values)))
