import sys

import pytest

from spacy_anaphora.cli import main
from spacy_anaphora.corpus import read_corpus

pytest.importorskip("xgboost")

EXPECTED = [["Ann", "her", "She"], ["the honey of her bees"], ["her bees"], ["a boat"]]


def run(corpus, output, *options):
    return main(["add-singletons", str(corpus), "-o", str(output), *map(str, options)])


def chains(path):
    (document,) = read_corpus(path)
    forms = [word.form for word in document.words]
    return [[" ".join(forms[m.start : m.end]) for m in e.mentions] for e in document.entities]


@pytest.mark.parametrize("suffix", ["conllu", "conll", "jsonl"])
def test_the_bundled_classifier_adds_singletons(suffix, bees, tmp_path, capsys):
    output = tmp_path / f"out.{suffix}"
    assert run(bees[0], output, "--trees", bees[1]) == 0
    assert chains(output) == EXPECTED
    (document,) = read_corpus(output)
    assert (document.name, len(document.sentences)) == ("bees", 2)
    assert "singletons added 3" in capsys.readouterr().err


def test_a_second_run_adds_nothing(bees, tmp_path):
    first, second = tmp_path / "first.conllu", tmp_path / "second.conllu"
    run(bees[0], first, "--trees", bees[1])
    run(first, second, "--trees", bees[1])
    assert second.read_text() == first.read_text()


def test_parse_bits_need_no_trees(tmp_path):
    corpus, output = tmp_path / "a.v4_gold_conll", tmp_path / "out.conllu"
    corpus.write_text(
        "#begin document (a); part 000\n"
        "a 0 0 Ann NNP (TOP(S(NP*) - - - - * (7)\n"
        "a 0 1 sold VBD (VP* - - - - * -\n"
        "a 0 2 her PRP$ (NP* - - - - * (7)\n"
        "a 0 3 boat NN *)))) - - - - * -\n\n#end document\n"
    )
    assert run(corpus, output) == 0
    assert chains(output) == [["Ann", "her"], ["her boat"]]


@pytest.mark.parametrize(("threshold", "entities"), [(0, 5), (1, 1)])
def test_threshold(threshold, entities, bees, tmp_path):
    run(bees[0], tmp_path / "out.conllu", "--trees", bees[1], "--threshold", threshold)
    assert len(chains(tmp_path / "out.conllu")) == entities


@pytest.mark.parametrize("threshold", ["50", "nan", "half"])
def test_a_threshold_must_be_a_probability(threshold, bees, tmp_path, capsys):
    with pytest.raises(SystemExit):
        run(bees[0], tmp_path / "out.conllu", "--threshold", threshold)
    assert "a number from 0 to 1" in capsys.readouterr().err


def test_a_failure_leaves_the_old_output(bees, tmp_path, capsys):
    output = tmp_path / "out.conllu"
    output.write_text("old")
    (bees[1] / "bees.ptb").write_text("(S (NP")
    assert run(bees[0], output, "--trees", bees[1]) == 1
    assert "bees.ptb, line 1" in capsys.readouterr().err
    assert output.read_text() == "old"


def test_the_input_is_not_overwritten(bees, capsys):
    before = bees[0].read_text()
    assert run(bees[0], bees[0], "--trees", bees[1]) == 1
    assert "part of the input" in capsys.readouterr().err
    assert bees[0].read_text() == before


def test_without_xgboost_it_says_what_to_install(bees, tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "xgboost", None)
    assert run(bees[0], tmp_path / "out.conllu", "--trees", bees[1]) == 1
    assert "pip install 'spacy_anaphora[splice]'" in capsys.readouterr().err
