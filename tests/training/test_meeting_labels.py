"""Stand-off labels on meetings, whose text is built from their turns."""

import hashlib
import json

import pytest
import spacy

from spacy_anaphora.corpus import read_corpus
from spacy_anaphora.text.reading import read
from spacy_anaphora.training.data.plurals import write_passages
from spacy_anaphora.training.data.readers import make_example
from spacy_anaphora.training.data.standoff import transcript, with_text

TURNS = [
    ("Chair", "Hello ."),
    ("Grad A", "Ready {vocalsound} ?"),
    ("Chair", "{vocalsound} ."),
    ("Dr Bo", "I 'm {disfmarker} yes :\nwe can go ."),
]
MEETING = json.dumps({"meeting_transcripts": [{"speaker": s, "content": c} for s, c in TURNS]})
PASSAGE = "Grad A: Ready?\nDr Bo: I'm -- yes: we can go."


@pytest.fixture
def labels(tmp_path):
    (tmp_path / "meetings").mkdir()
    (tmp_path / "meetings/a.json").write_text(MEETING)
    return {
        "source": "meetings/a.json",
        "start": 14,
        "end": 14 + len(PASSAGE),
        "sha1": hashlib.sha1(PASSAGE.encode()).hexdigest()[:12],
        "entities": {"a": [[0, 6]], "b": [[22, 23]], "g": [[34, 36]]},
        "groups": [{"entity": "g", "kind": "split", "members": ["a", "b"], "anaphor": [34, 36]}],
    }


def test_a_transcript_has_a_line_for_each_turn_with_words():
    assert transcript(MEETING) == f"Chair: Hello.\n{PASSAGE}\n"


def test_a_member_who_is_marked_only_at_a_label_becomes_a_speaker(labels, tmp_path):
    write_passages([with_text(labels, tmp_path)], tmp_path / "corpus.jsonl")
    (document,) = read_corpus(tmp_path / "corpus.jsonl")
    assert [entity.id for entity in document.entities] == ["b", "g"]
    assert (document.groups[0].members, document.groups[0].speakers) == (("b",), ("Grad A",))


def test_the_models_read_each_turn_with_its_speaker_and_no_label(labels, tmp_path):
    write_passages([with_text(labels, tmp_path)], tmp_path / "corpus.jsonl")
    (document,) = read_corpus(tmp_path / "corpus.jsonl")
    text = read(make_example(spacy.blank("en"), document).predicted).text
    assert list(zip(text.words, text.speakers, strict=True))[:3] == [
        ("Ready", "Grad A"),
        ("?", "Grad A"),
        ("I", "Dr Bo"),
    ]
