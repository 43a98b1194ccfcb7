"""Measure the classifier, and an enhanced corpus, against a corpus that marks singletons."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from ..formats import FormatError
from ..formats.errors import quote
from ..records import Document, Mention
from .classifier import DEFAULT_THRESHOLD, Classifier
from .enhancement import add_singletons, score_corpus
from .training import mentions_of
from .trees import PlacedTree

_REPORT_VERSION = 1
_IMPORTANCES_SHOWN = 15


@dataclass(slots=True)
class _Tally:
    correct: int = 0
    response: int = 0
    key: int = 0

    def add(self, response: set[Mention], key: set[Mention]) -> None:
        self.correct += len(response & key)
        self.response += len(response)
        self.key += len(key)

    def scores(self) -> dict[str, float]:
        return {
            "p": self.correct / max(self.response, 1),
            "r": self.correct / max(self.key, 1),
            "f1": 2 * self.correct / max(self.response + self.key, 1),
            "correct": self.correct,
            "response": self.response,
            "key": self.key,
        }


def pair_markables(keys: Sequence[Document], others: Sequence[Document]) -> list[Document]:
    """For each key, the document of the same name and length."""
    by_name = {document.name: document for document in others}
    for key in keys:
        if (other := by_name.get(key.name)) is None:
            raise FormatError(key.path, 0, f"the markables lack document {quote(key.name)}")
        if len(other.words) != len(key.words):
            cause = f"it has {len(other.words):,} words, but {key.path} has {len(key.words):,}"
            raise FormatError(other.path, 0, f"document {quote(key.name)}: {cause}")
    if extra := sorted(by_name.keys() - {key.name for key in keys}):
        raise FormatError(by_name[extra[0]].path, 0, f"the key lacks document {quote(extra[0])}")
    return [by_name[key.name] for key in keys]


def evaluate(
    classifier: Classifier,
    keys: Sequence[Document],
    markables: Sequence[Document],
    trees: Iterable[Sequence[PlacedTree]],
) -> dict[str, Any]:
    """`markables` are the keys' texts without singletons, and `trees` lie over their words."""
    thresholds = {
        "default": DEFAULT_THRESHOLD,
        "high_recall": classifier.settings.high_recall_threshold,
    }
    of_phrases: defaultdict[str, _Tally] = defaultdict(_Tally)
    of_corpus: defaultdict[str, _Tally] = defaultdict(_Tally)
    scored = score_corpus(markables, trees, classifier)
    for (document, candidates), key in zip(scored, keys, strict=True):
        gold, marked = mentions_of(key), mentions_of(document)
        phrases = {c.mention for c in candidates if c.is_noun_phrase}
        of_phrases["every_noun_phrase"].add(phrases, gold & phrases)
        of_corpus["markables_alone"].add(marked, gold)
        of_corpus["every_noun_phrase"].add(marked | phrases, gold)
        for setting, threshold in thresholds.items():
            kept = {c.mention for c in candidates if c.probability >= threshold}
            of_phrases[setting].add(kept & phrases, gold & phrases)
            enhanced = add_singletons(document, candidates, threshold)
            of_corpus[setting].add(mentions_of(enhanced), gold)
        of_corpus["perfect_on_noun_phrases"].add(marked | (gold & phrases), gold)
        everything = {candidate.mention for candidate in candidates}
        of_corpus["perfect_on_all_candidates"].add(marked | (gold & everything), gold)
    return {
        "version": _REPORT_VERSION,
        "documents": len(keys),
        "thresholds": thresholds,
        "noun_phrases": {name: tally.scores() for name, tally in of_phrases.items()},
        "enhanced_corpus": {name: tally.scores() for name, tally in of_corpus.items()},
        "importances": classifier.importances(),
    }


def format_report(report: dict[str, Any]) -> str:
    thresholds = ", ".join(f"{name} {value:.3f}" for name, value in report["thresholds"].items())
    lines = [f"{report['documents']:,} documents; thresholds: {thresholds}"]
    for section in ("noun_phrases", "enhanced_corpus"):
        lines += ["", f"{section:<30}{'P':>7}{'R':>7}{'F1':>7}"]
        for name, scores in report[section].items():
            cells = "".join(f"{100 * scores[measure]:7.1f}" for measure in ("p", "r", "f1"))
            lines.append(f"  {name:<28}{cells}")
    return "\n".join([*lines, "", format_importances(report["importances"])])


def format_importances(importances: dict[str, float]) -> str:
    largest = list(importances.items())[:_IMPORTANCES_SHOWN]
    rows = [f"  {name:<42}{100 * share:7.1f}" for name, share in largest]
    return "\n".join([f"{'feature':<42}% of gain", *rows])
