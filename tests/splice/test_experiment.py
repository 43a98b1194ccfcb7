import json
import shlex
import sys
from contextlib import chdir
from dataclasses import replace
from importlib import import_module

import pytest
from markup import parse
from weasel.util import load_project_config

from spacy_anaphora.corpus import read_corpus, write_corpus
from spacy_anaphora.splice.__main__ import main
from spacy_anaphora.splice.experiment import corpora
from spacy_anaphora.splice.experiment.oracle import mend

pytest.importorskip("xgboost")
pytest.importorskip("matplotlib")

# One sentence for each number, which keeps their entities apart.
SENTENCE = "[a{0} {1}] sold [b{0} the honey of [c{0} [a{0} her] bees]] ."
TREE = """(ROOT (S (NP-SBJ (NNP {})) (VP (VBD sold)
    (NP (NP (DT the) (NN honey)) (PP (IN of) (NP (PRP$ her) (NNS bees))))) (. .)))\n"""
NAMES = ["Ann", "Bea", "Cleo", "Di", "Eve", "Flo", "Gia", "Hana", "Ida", "Jo", "Kim", "Liz"]


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    """Holds a corpus laid out as GUM is, with four documents in each part."""
    work = tmp_path_factory.mktemp("work")
    gum = work / "corpora" / "gum"
    for first in range(12):
        split, name = (
            ("train", "dev", "test")[first // 4],
            f"GUM_{('news', 'vlog')[first % 2]}_{first}",
        )
        names = NAMES[first:] + NAMES[:first]
        full = parse(" ".join(SENTENCE.format(*pair) for pair in enumerate(names)), name)
        chains = [entity for entity in full.entities if len(entity.mentions) > 1]
        chains = [replace(entity, id=str(number)) for number, entity in enumerate(chains)]
        write_corpus([full], gum / "dep" / split / f"{name}.conllu")
        write_corpus([replace(full, entities=chains)], gum / "ontogum" / split / f"{name}.conll")
        (gum / "const" / split).mkdir(parents=True, exist_ok=True)
        (gum / "const" / split / f"{name}.ptb").write_text("".join(map(TREE.format, names)))
    return work


@pytest.fixture(scope="module")
def results(work, project, toy_encoder):
    """Runs the commands of the workflow `splice` that follow `fetch`."""
    variables = {"work": str(work), "splice_held_out": "vlog", "splice_steps": 3}
    variables["splice_encoder"] = toy_encoder
    config = load_project_config(project, overrides={f"vars.{k}": v for k, v in variables.items()})
    scripts = {command["name"]: command["script"] for command in config["commands"]}
    for step in config["workflows"]["splice"][1:]:
        for line in scripts[step]:
            _, _, package, *arguments = shlex.split(line)
            with chdir(project):
                assert import_module(f"{package}.__main__").main(arguments) == 0, line
    return work / "splice" / "results"


def test_the_workflow_reports_every_system_on_every_part(results):
    report = json.loads((results / "report.json").read_text())
    assert report["documents"] == {"test": 4, "in_domain": 2, "held_out": 2, "held_out_all": 6}
    scores = report["coreference"]
    assert list(scores) == ["baseline", "biaffine", "set", "gold_markables", "gold_singletons"]
    for name in ("biaffine", "set"):
        gain = scores[name]["held_out"]["conll"] - scores["baseline"]["held_out"]["conll"]
        assert report["against_baseline"][name]["held_out"]["difference"] == pytest.approx(gain)
        assert report["detection"][name]["high_recall"]["markables"]["r"] > 0
    assert len(read_corpus(results / "baseline.conllu")) == 4


def test_the_oracle_runs_from_splice_to_perfect_mentions(results):
    report = json.loads((results / "report.json").read_text())
    oracle, scores = report["oracle"], report["coreference"]
    assert oracle["recall"][0]["conll"] == scores[report["better_on_dev"]]["test"]["conll"]
    assert oracle["recall"][-1]["conll"] == scores["gold_markables"]["test"]["conll"]
    assert oracle["recall"][-1]["r"] == oracle["precision"][-1]["p"] == 1
    assert oracle["precision_of_gold_singletons"] == 0.5
    assert "End-to-end baseline" in (results / "oracle.svg").read_text()


def test_no_classifier_labels_what_it_saw_and_none_sees_a_held_out_genre(
    work, tmp_path, monkeypatch
):
    everything = read_corpus(work / "corpora/gum/dep")
    folds = []

    def score_corpus(documents, trees, classifier, score=corpora.score_corpus):
        seen = [document.name for document in everything if classifier.has_seen(document)]
        folds.append((seen, [document.name for document in documents]))
        return score(documents, trees, classifier)

    monkeypatch.setattr(corpora, "score_corpus", score_corpus)
    corpora.prepare(work / "corpora/gum", tmp_path, ["vlog"], 2)
    assert folds == [(["GUM_news_2"], ["GUM_news_0"]), (["GUM_news_0"], ["GUM_news_2"])]
    for name, entities in (("markables", 12), ("enhanced", 36)):
        found = [(d.name, len(d.entities)) for d in read_corpus(tmp_path / f"{name}.spacy")]
        assert found == [("GUM_news_0", entities), ("GUM_news_2", entities)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--held-out=blog"], "no genre 'blog', only news, vlog"),
        (["--held-out=news,vlog"], "leave 0 documents for the part 'train'"),
        (["--held-out=vlog", "--folds=1"], "at least 2 folds"),
    ],
)
def test_an_impossible_division_is_refused(work, tmp_path, options, message, capsys):
    assert main(["prepare", str(work / "corpora/gum"), str(tmp_path), *options]) == 1
    assert message in capsys.readouterr().err


def test_the_oracle_mends_only_errors_and_a_larger_share_mends_more():
    gold, found = [{(i, i + 1) for i in range(400)}], [{(i, i + 1) for i in range(200, 600)}]
    (some,), (more,) = (mend(found, gold, "recall", share) for share in (0.25, 0.75))
    assert found[0] < some < more < found[0] | gold[0]
    (some,), (more,) = (mend(found, gold, "precision", share) for share in (0.25, 0.75))
    assert found[0] > some > more > found[0] & gold[0]


def test_the_plot_says_what_it_lacks(tmp_path, monkeypatch, capsys):
    (tmp_path / "report.json").write_text("{}")
    command = ["plot", str(tmp_path / "report.json"), str(tmp_path / "oracle.svg")]
    assert main(command) == 1
    assert "report.json: this is no report" in capsys.readouterr().err
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert main(command) == 1
    assert "pip install 'spacy_anaphora[plot]'" in capsys.readouterr().err
