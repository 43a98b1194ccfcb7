"""The figures of the Universal Anaphora and CorefUD scorers, to the digits given."""

import json

import pytest

from spacy_anaphora.cli import main
from spacy_anaphora.formats import read_corpus
from spacy_anaphora.metrics import score_documents


def cases(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def assert_same(scores, case, digits):
    for metric, expected in case.items():
        if isinstance(expected, dict):
            found = {measure: scores[metric][measure] for measure in expected}
            assert found == pytest.approx(expected, abs=0.5001 * 10**-digits), (metric, case)


def test_universal_anaphora_cases(shared, capsys):
    folder = shared / "scorer-cases"
    expected = cases(folder / "expected.jsonl")
    assert len(expected) == 49
    for case in expected:
        paths = [str(folder / case[side]) for side in ("key", "response")]
        # Some of the responses spell their filler words differently.
        assert main(["score", *paths, "--json"]) == 0
        assert_same(json.loads(capsys.readouterr().out), case, 5)


def test_corefud_figures_on_gum(shared):
    folder = shared / "scorer-cases" / "gum-dev"
    keys, responses = read_corpus(folder / "key.conllu"), read_corpus(folder / "response.conllu")
    expected = cases(folder / "expected.jsonl")
    assert len(expected) == 4
    for case in expected:
        scores = score_documents(
            keys,
            responses,
            singletons=case["singletons"],
            match=case["match"],
            split_antecedents=False,
        )
        assert_same(scores | {"conll": {"f1": scores["conll"]}}, case, 4)
