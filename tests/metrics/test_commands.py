import json
import subprocess
import sys
from pathlib import Path

import pytest

from spacy_anaphora.cli import main

KEY = "Ann/1 met Tom/2 and she/1 said it rained"
DIVIDED = "Ann/1 met Tom/2 and she/3 said it rained"


@pytest.fixture
def corpus(tmp_path):
    """Write CoNLL-U from document names and sentences, where "Ann/1" is a mention of entity 1."""

    def write(name, **documents):
        lines = []
        for document, text in documents.items():
            lines += [f"# newdoc id = {document}", "# global.Entity = eid-etype-head-other"]
            for number, word in enumerate(text.split(), 1):
                form, _, entity = word.partition("/")
                misc = f"Entity=({document}{entity}--1)" if entity else "_"
                lines.append(f"{number}\t{form}\t_\t_\t_\t_\t{number - 1}\tdep\t_\t{misc}")
            lines.append("")
        path = tmp_path / f"{name}.conllu"
        path.write_text("\n".join(lines) + "\n")
        return str(path)

    return write


@pytest.fixture
def report(capsys):
    def run(*arguments):
        assert main([*arguments, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_documents_pair_by_name(corpus, report):
    scores = report("score", corpus("key", a=KEY, b=DIVIDED), corpus("out", b=DIVIDED, a=KEY))
    assert scores["conll"] == {"f1": 1}
    assert scores["intervals"]["b_cubed"]["f1"] == [1, 1]
    assert scores["counts"]["mentions"] == {"key": 6, "response": 6}


def test_one_document_has_no_intervals(corpus, report):
    scores = report("score", corpus("key", a=KEY), corpus("out", a=DIVIDED), "--no-singletons")
    assert scores["counts"]["mentions"] == {"key": 2, "response": 0}
    assert "intervals" not in scores
    assert "at least 2 documents" in scores["notes"][0]


def test_comparison_and_genres(corpus, report, capsys):
    key = corpus("key", GUM_news_a=KEY, GUM_bio_b=KEY)
    worse = corpus("out", GUM_news_a=DIVIDED, GUM_bio_b=KEY)
    arguments = ["score", key, worse, "--compare", key, "--by-genre"]
    scores = report(*arguments)
    assert scores["comparison"]["muc"]["r"]["difference"] == -0.5
    assert {genre: x["muc"]["r"] for genre, x in scores["by_genre"].items()} == {
        "bio": 1,
        "news": 0,
    }
    assert main(arguments) == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert next(row for row in rows if row[:1] == ["MUC"])[1:4] == ["100.00", "50.00", "66.67"]
    assert ["bio", "1", "100.00", "100.00", "-"] in rows


def test_projection_and_expletives(corpus, report, tmp_path):
    response = tmp_path / "out.jsonl"
    record = {"id": "a", "text": "Ann met Tom and she said it rained"}
    record |= {"entities": {"x": [[0, 3], [16, 19]], "y": [[8, 11]]}}
    response.write_text(json.dumps(record | {"non_referring": [[25, 27]]}))
    key = corpus("key", a=KEY.replace("rained", "rain ed"))
    scores = report("score", key, str(response), "--project")
    assert scores["conll"]["f1"] == scores["non_referring"]["f1"] == 1
    assert "taken from its tree" in scores["notes"][0]


@pytest.mark.parametrize("command", ["score", "errors"])
@pytest.mark.parametrize(
    ("documents", "parts"),
    [
        (
            {"b": KEY},
            ["key.conllu, line 3: document 'a' is not in the response", "'b' is not in the key"],
        ),
        (
            {"a": KEY.replace("met", "saw")},
            ["out.conllu, line 4", "'saw' where the key has 'met'", "--ignore-spelling"],
        ),
        (
            {"a": KEY.replace("met", "m et")},
            ["out.conllu, line 4", "key.conllu, line 4", "--project"],
        ),
        ({"a": KEY + " hard"}, ["out.conllu, line 11", "'hard' where the key has no word"]),
    ],
)
def test_differing_corpora_are_refused(corpus, capsys, command, documents, parts):
    assert main([command, corpus("key", a=KEY), corpus("out", **documents)]) == 1
    message = capsys.readouterr().err
    assert [part for part in parts if part not in message] == []


def test_errors_by_type_and_genre(corpus, report):
    errors = report("errors", corpus("key", GUM_news_a=KEY), corpus("out", GUM_news_a=DIVIDED))
    divided = errors["errors"].pop("divided_entity")
    assert (divided["by_type"], divided["by_genre"]) == ({"pronoun": 1}, {"news": 1})
    [example] = divided["examples"]
    assert (example["line"], example["other"]["start"]) == (7, 0)
    assert example["mention"]["context"] == "Ann met Tom and [she] said it rained"
    assert {kind["count"] for kind in errors["errors"].values()} == {0}


def test_control_characters_are_escaped(corpus, capsys):
    key, out = (corpus(n, a=t.replace("met", "m\x1b[2J")) for n, t in (("k", KEY), ("o", DIVIDED)))
    assert main(["errors", key, out]) == 0
    printed = capsys.readouterr().out
    assert "m\\x1b[2J Tom and [she]" in printed
    assert "\x1b" not in printed


def test_scoring_imports_no_heavy_library(corpus):
    key = corpus("key", a=KEY, b=KEY)
    program = (
        "import sys; from spacy_anaphora.cli import main;"
        "assert main(['score', *sys.argv[1:]]) == main(['errors', *sys.argv[1:]]) == 0;"
        "assert not {'torch', 'spacy', 'scipy'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", program, key, key], check=True, capture_output=True)


@pytest.fixture
def lines(tmp_path):
    """Write a JSON line for each text, with the same other fields."""

    def write(name, *texts, **fields):
        rows = [json.dumps({"tokens": text.split(), **fields}) for text in texts]
        (tmp_path / name).write_text("\n".join(rows))
        return str(tmp_path / name)

    return write


WORDS = "Ann met Tom and she said it rained"
CLUSTERS = [[[0, 0], [4, 4]], [[2, 2]]]


def test_mavericks_predictions_pair_by_position(corpus, lines, report, capsys):
    key, other = corpus("key", a=KEY, b=KEY.replace("Tom", "Bo")), WORDS.replace("Tom", "Bo")
    response = lines("out.jsonlines", WORDS, other, clusters_token_offsets=CLUSTERS)
    assert report("score", key, response)["conll"]["f1"] == 1
    assert main(["score", key, lines("out.jsonlines", other, WORDS, clusters=CLUSTERS)]) == 1
    assert "line 1: document 'out-1': the response has 'Bo'" in capsys.readouterr().err


def test_e2e_corefs_names_pair_with_the_keys(corpus, lines, report):
    response = lines("out.jsonlines", WORDS, doc_key="a_0", predicted_clusters=CLUSTERS)
    assert report("score", corpus("key", a=KEY), response)["conll"]["f1"] == 1


@pytest.mark.parametrize("command", ["score", "errors"])
def test_a_response_without_recognisable_clusters_is_refused(corpus, lines, capsys, command):
    assert main([command, corpus("key", a=KEY), lines("out", WORDS, chains=CLUSTERS)]) == 1
    assert "out: the response has no clusters that can be recognised" in capsys.readouterr().err


def test_a_response_that_says_it_found_nothing_scores_nothing(corpus, lines, report):
    scores = report("score", corpus("key", a=KEY), lines("out", WORDS, clusters=[]))
    assert (scores["conll"]["f1"], scores["notes"][0]) == (0, "The response has no entity.")


@pytest.mark.parametrize(("tom", "precision"), [("2", 1), ("1", 0.5)])
def test_a_partial_key_judges_only_what_it_marks(corpus, report, tom, precision):
    key = Path(corpus("key", a=KEY))
    key.write_text(key.read_text().replace("# global", "# annotation = partial\n# global"))
    response = corpus("out", a=f"Ann/1 met/4 Tom/{tom} and she/1 said it/4 rained/1")
    scores = report("score", str(key), response)
    assert (scores["mention"]["f1"], scores["muc"]["p"]) == (1, precision)
    assert report("errors", str(key), response)["errors"]["extra_mention"]["count"] == 0
