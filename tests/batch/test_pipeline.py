from pathlib import Path

import pytest
from spacy.language import Language

from spacy_anaphora.batch.pipeline import load_pipeline
from spacy_anaphora.cli import main


@pytest.fixture
def added(monkeypatch):
    """The pipes that are asked for. None is built, so no weights load."""
    calls = []
    monkeypatch.setattr(Language, "add_pipe", lambda _, name, config: calls.append((name, config)))
    return calls


def test_the_default(added):
    assert load_pipeline().lang == "en"
    assert added == [("split_antecedent", {})]


def test_the_threshold_is_the_rankers(added):
    main(["resolve", "--text", "Hi", "--weights", "fast", "--encoder", "e", "--threshold", "0"])
    shared = {"weights": "fast", "encoder": "e"}
    assert added == [("cluster_ranker", {**shared, "threshold": 0}), ("split_antecedent", shared)]


def test_precision_reaches_every_added_pipe(added):
    main(["resolve", "--text", "Hi", "--precision", "int8", "--threshold", "0"])
    assert [config["precision"] for _, config in added] == ["int8", "int8"]


def test_documents_go_through_pipe_in_bounded_batches(resolve, nlp, monkeypatch):
    sizes, pipe = [], nlp.pipe
    monkeypatch.setattr(nlp, "pipe", lambda docs: sizes.append(len(docs)) or pipe(docs))
    texts = ["Hi"] * 128 + ["a " * 6000] * 3
    Path("in.jsonl").write_text("".join(f'{{"text": "{text}"}}\n' for text in texts))
    assert resolve("in.jsonl", "-o", "out.txt").status == 0
    assert sizes == [128, 2, 1]


def test_a_pipeline_with_no_resolver_gets_one(added):
    load_pipeline("blank:en")
    assert added == [("split_antecedent", {})]


def test_a_saved_resolver_is_used_as_it_is(nlp):
    nlp.to_disk("saved")
    assert load_pipeline("saved").pipe_names == ["ann_and_tom"]


def test_options_that_a_saved_resolver_would_ignore_are_refused(resolve):
    status, out, err = resolve("--text", "Hi", "--threshold", "0.5")
    assert (status, out) == (1, "")
    assert "a resolver of its own" in err


def test_a_missing_model_is_one_error(capsys):
    assert main(["resolve", "--text", "A", "--text", "B", "--model", "no/such/folder"]) == 1
    assert capsys.readouterr().err.count("error: ") == 1
