"""Tables 5 to 7: split antecedents, given the key's mentions and its split anaphors."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from ...records import Document
from ..baselines import baselines
from ..trial import Resolver, Trial
from .given import give_anaphors, give_mentions, split_anaphors, with_split_anaphors
from .report import Row, Scores, Table

PREDICTED, GOLD = "Predicted clusters", "Gold clusters"


def gold_tables(resolver: Resolver, corpora: Sequence[Path]) -> dict[str, Table]:
    """Over the corpora together. The paper's setting is the row of predicted clusters."""
    trials = {path.stem: with_split_anaphors(Trial(resolver, path)) for path in corpora}
    keys = [key for trial in trials.values() for key in trial.keys]
    predicted = {
        name: give_anaphors(give_mentions(t, clusters=False)) for name, t in trials.items()
    }
    responses = {
        PREDICTED: _joined(predicted.values()),
        GOLD: _joined(give_anaphors(give_mentions(t, clusters=True)) for t in trials.values()),
    }
    scores = {name: Scores(keys, own) for name, own in responses.items()}

    rows = {name: _resolution(own) for name, own in scores.items()}
    for name, own in predicted.items() if len(trials) > 1 else ():
        rows[f"{PREDICTED}, {name} alone"] = _resolution(Scores(trials[name].keys, own))
    for name, guesses in baselines(responses[PREDICTED], [split_anaphors(key) for key in keys]):
        rows[baseline_name(name)] = _resolution(Scores(keys, guesses))
    setting = f"gold mentions and anaphors, {' and '.join(trials)}"
    return {
        "table_5": Table(f"Table 5: {setting}", rows),
        "table_6": Table(
            f"Table 6: by the number of antecedents; {setting}",
            {name: _breakdown(scores, "by_antecedents", name) for name in ("2", "3+")},
        ),
        "table_7": Table(
            f"Table 7: by the kind of anaphor; {setting}",
            {name: _breakdown(scores, "by_anaphor", name) for name in ("pronoun", "other")},
        ),
    }


def baseline_name(name: str) -> str:
    return name.replace("_", "-").capitalize()


def _joined(parts: Iterable[list[Document]]) -> list[Document]:
    return [document for part in parts for document in part]


def _resolution(scores: Scores) -> Row:
    return {
        "Anaphors": scores.in_key("split", "recognition"),
        **scores.measures("Lenient", "split", "lenient"),
        "Strict accuracy": scores.cell("split", "accuracy"),
    }


def _breakdown(scores: dict[str, Scores], *name: str) -> Row:
    row: Row = {"Anaphors": scores[PREDICTED].in_key("split", *name, "recognition")}
    for setting, own in scores.items():
        row[f"{setting}: lenient F1"] = own.cell("split", *name, "lenient", "f1")
        row[f"{setting}: strict accuracy"] = own.cell("split", *name, "accuracy")
    return row
