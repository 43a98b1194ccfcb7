from dataclasses import replace

import pytest

from spacy_anaphora import corpus
from spacy_anaphora.formats import (
    FormatError,
    detect_format,
    format_documents,
    read_corpus,
    with_predictions,
    write_corpus,
)
from spacy_anaphora.records import Document, Entity, Group, Mention, Word


def predict(document, *spans):
    words = [Word(word.form) for word in document.words]
    return Document("", words, entities=[Entity("1", [Mention(*span) for span in spans])])


@pytest.mark.parametrize("format", ["conllu", "conllua", "jsonl", "spacy"])
def test_an_anaphor_that_is_not_the_first_mention_survives(data, tmp_path, outline, format):
    (before,) = read_corpus(data / "ferry.conllu")
    corpus.write_corpus([before], tmp_path / f"out.{format}")
    (after,) = corpus.read_corpus(tmp_path / f"out.{format}")
    assert detect_format(tmp_path / f"out.{format}") == format
    assert after.groups[0].anaphor == Mention(12, 13)
    assert outline(after) == outline(before)
    assert (after.name, after.text, after.sentences) == ("ferry", before.text, before.sentences)


@pytest.mark.parametrize("format", ["conllua", "jsonl", "spacy"])
def test_min_spans_and_non_referring_types_survive(data, tmp_path, format):
    (before,) = read_corpus(data / "shop.conllua")
    corpus.write_corpus([before], tmp_path / "out", format)
    (after,) = corpus.read_corpus(tmp_path / "out")
    assert after.non_referring == before.non_referring
    assert [e.mentions[0].minimum for e in after.entities] == [(3, 4), (0, 1), (7, 8)]


def test_one_warning_counts_all_that_is_dropped(data, tmp_path, caplog):
    documents = read_corpus(data)
    write_corpus(documents, tmp_path / "out.jsonlines")
    (message,) = caplog.messages
    for count in [
        "split groups (3)",
        "non-referring expressions (3)",
        "parse bits (6)",
        "empty nodes (2)",
        "multiword tokens (1)",
        "mentions without words (1)",
        "gaps in discontinuous mentions (1)",
    ]:
        assert count in message


def test_a_docbin_counts_what_it_drops(data, tmp_path, caplog):
    corpus.write_corpus(read_corpus(data / "zeros.conllu"), tmp_path / "out.spacy")
    (message,) = caplog.messages
    assert "empty nodes (1)" in message
    assert ", mentions (1)" in message


def test_a_damaged_docbin_is_refused(data, tmp_path):
    path = tmp_path / "out.spacy"
    corpus.write_corpus(read_corpus(data / "notes.jsonl"), path)
    with pytest.raises(FormatError, match=r"spacy_anaphora\.corpus"):
        read_corpus(path)
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(FormatError, match="not a readable DocBin"):
        corpus.read_corpus(path)


@pytest.mark.parametrize("format", ["conllu", "conllua"])
def test_a_coordination_is_not_passed_off_as_a_split(data, through, caplog, format):
    walk = read_corpus(data / "notes.jsonl")[0]
    walk.groups = [replace(walk.groups[0], kind="coordination")]
    assert through([walk], format)[0].groups == []
    assert "coordination groups (1)" in caplog.text


def test_ontonotes_parts_survive_jsonlines(data, through):
    documents = through(read_corpus(data / "news.conll"), "jsonlines")
    text = "".join(format_documents(documents, "conll2012"))
    assert "#begin document (bc/own/00/own_0001); part 001\n" in text


def test_bridges_follow_entities_that_are_renamed(data, tmp_path, load_in_udapi):
    zeros, ferry = (read_corpus(data / name)[0] for name in ("zeros.conllu", "ferry.conllu"))
    write_corpus([zeros, ferry, ferry], tmp_path / "out.conllu")
    entities = load_in_udapi(tmp_path / "out.conllu")
    assert len(entities) == 7
    assert [len(entity.split_ante) for entity in entities if entity.split_ante] == [2, 2]
    last = read_corpus(tmp_path / "out.conllu")[2]
    assert last.words[8].misc == f"Bridge={last.entities[1].id}<{last.entities[2].id}"


@pytest.mark.parametrize(
    "fault",
    [
        {"words": [Word(" ")]},
        {"entities": [Entity("a", [Mention(0, 2)])]},
        {"entities": [Entity("a", [])]},
        {"groups": [Group("a", ("b",), Mention(0, 1))]},
    ],
)
def test_a_failed_write_leaves_the_old_file(tmp_path, fault):
    path = tmp_path / "out.conllu"
    path.write_text("old")
    good = Document("good", [Word("a")])
    with pytest.raises(ValueError, match="'bad' cannot be written"):
        write_corpus([good, replace(good, name="bad", **fault)], path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("name", "column"), [("ferry.conllu", 9), ("shop.conllua", 10), ("news.conll", -1)]
)
def test_predictions_keep_the_other_columns_and_comments(data, read, name, column):
    def rest(text):
        rows = [line.split("\t") for line in text.splitlines() if "global.Entity" not in line]
        return [row[:column] + row[column:][1:] if row[1:] else row for row in rows]

    original = read_corpus(data / name)[0]
    merged = with_predictions(original, predict(original, (0, 1), (2, 4)))
    text = "".join(format_documents([merged], original.format))
    assert rest(text) == rest("".join(format_documents([original], original.format)))
    (result,) = read(text)
    assert [entity.mentions for entity in result.entities] == [[Mention(0, 1), Mention(2, 4)]]
    assert (result.text, result.groups, result.non_referring) == (original.text, [], [])
    assert original == read_corpus(data / name)[0]


def test_predictions_take_heads_from_the_tree(data, tmp_path, load_in_udapi):
    (ferry,) = read_corpus(data / "ferry.conllu")
    write_corpus([with_predictions(ferry, predict(ferry, (8, 10)))], tmp_path / "out.conllu")
    (entity,) = load_in_udapi(tmp_path / "out.conllu")
    assert entity.mentions[0].head.form == "son"


def test_predictions_need_the_same_words(data):
    (ferry,) = read_corpus(data / "ferry.conllu")
    predicted = predict(ferry, (0, 1))
    predicted.words[1].form = "didn't"
    with pytest.raises(FormatError, match=r"ferry\.conllu, line 9: word 1 .* is 'did'"):
        with_predictions(ferry, predicted)
