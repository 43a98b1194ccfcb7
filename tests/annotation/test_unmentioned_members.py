"""A member of a group who speaks, and whom nothing in the text mentions."""

import json
import logging

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_anaphora import entity_table, render, resolve_text
from spacy_anaphora.annotation import from_doc, to_doc
from spacy_anaphora.corpus import read_corpus, write_corpus
from spacy_anaphora.metrics import score_documents

LINE = {
    "id": "talk",
    "text": "I am ready. We should go.\nYes.",
    "speakers": [{"span": [0, 25], "speaker": "Ann"}, {"span": [26, 30], "speaker": "Bo <b>"}],
    "entities": {"a": [[0, 1]], "g": [[12, 14]]},
    "groups": [{"entity": "g", "members": ["a"], "speakers": ["Bo <b>"]}],
}


@pytest.fixture
def record(tmp_path):
    def make(**group):
        line = LINE | {"groups": [LINE["groups"][0] | group]}
        (tmp_path / "talk.jsonl").write_text(json.dumps(line))
        return read_corpus(tmp_path / "talk.jsonl")[0]

    return make


@pytest.fixture
def doc(record):
    return to_doc(record(), spacy.blank("en").vocab)


def test_it_is_an_entity_with_a_speaker_and_an_empty_mention(doc):
    (stored,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(doc.vocab)
    (plural,) = stored._.plural_entities
    assert [(own.speaker, own.name) for own in plural.members] == [("Ann",) * 2, ("Bo <b>",) * 2]
    member = plural.members[1]
    assert (member.id, member.main.text, member.main.start_char) == (-2, "", 26)
    assert member not in stored._.discourse_entities
    assert plural.scores == [1.0, 1.0]


def test_jsonl_keeps_it(doc, tmp_path):
    write_corpus([from_doc(doc)], tmp_path / "again.jsonl")
    assert read_corpus(tmp_path / "again.jsonl")[0].groups[0].speakers == ("Bo <b>",)


@pytest.mark.parametrize("suffix", ["conllu", "conllua"])
@pytest.mark.parametrize("group", [{}, {"members": [], "speakers": ["Ann", "Bo <b>"]}])
def test_other_formats_say_that_they_drop_it(record, group, suffix, tmp_path, caplog):
    with caplog.at_level(logging.WARNING):
        write_corpus([record(**group)], tmp_path / f"talk.{suffix}")
    assert "members of groups who only speak" in caplog.text
    assert len(read_corpus(tmp_path / f"talk.{suffix}")[0].entities) == 2


def test_a_label_without_a_turn_is_refused(record):
    with pytest.raises(ValueError, match=r"speaker .Cy., who has no turn"):
        record(speakers=["Cy"])


def test_the_table_has_a_row_for_each_member(doc):
    rows = {row["id"]: row for row in entity_table(doc)}
    (members,) = filter(None, (row["members"] for row in rows.values()))
    assert [(rows[i]["name"], len(rows[i]["mentions"])) for i in members] == [
        ("Ann", 1),
        ("Bo <b>", 0),
    ]


def test_the_view_names_it(doc):
    assert 'data-label="2=1+Bo &lt;b&gt;"' in render(doc)


def test_rewriting_names_it(doc):
    assert "Ann and Bo <b> should go" in resolve_text(doc, first_second_person=True)


def test_rewriting_leaves_a_group_whose_members_may_be_others(doc):
    doc.spans["mentions"].attrs["scores"] = [1.0, 0.4]
    assert "We should go" in resolve_text(doc, first_second_person=True)


def test_it_is_scored_by_its_label(record):
    key = record()
    assert score_documents([key], [key])["split"]["strict"]["f1"] == 1
    assert score_documents([key], [record(speakers=[])])["split"]["lenient"]["r"] == 0.5
