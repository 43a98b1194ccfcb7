import copy
import pickle

import pytest

from spacy_anaphora import Edit, doc_from_transcript, resolve_chunks
from spacy_anaphora.annotation import wordings
from spacy_anaphora.text.grammar.prose import Prose


def chunks_of(doc, **options):
    """One for each line."""
    lines, start = [], 0
    for line in doc.text.split("\n"):
        lines.append((start, start + len(line)))
        start += len(line) + 1
    return resolve_chunks(doc, lines, **options)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "{a Ann Lee} lost {a her} key.\n{a She} sat, and {a she} ate.",
            "Ann Lee sat, and she ate.",
        ),
        ("{a Ann Lee} rang.\n{a Lee} sat, and {a she} ate.", "Lee sat, and she ate."),
        ("{a Ann} rang.\nBefore {a she} ate, {a Ann} sat.", "Before she ate, Ann sat."),
        ("{a Ann} rang.\n{a The cook} sat, and {a she} ate.", "The cook sat, and Ann ate."),
        ("{a A cook} rang.\n{a The cook} sat, and {a she} ate.", "The cook sat, and she ate."),
        ("{a Ann} rang.\nI sent {a her} flowers. {a She} wept.", "I sent her flowers. Ann wept."),
        ("{a The team} won.\n{a They} are glad. {a They} sing.", "The team is glad. They sing."),
        (
            "{a Tom} sold {b {a his} van}.\n{b It} broke, so {a he} wept.",
            "Tom's van broke, so he wept.",
        ),
    ],
)
def test_an_entity_is_named_once(marked, source, expected):
    doc = marked(source)
    first, second = chunks_of(doc)
    assert (first.text, first.edits) == (doc.text.split("\n")[0], [])
    assert second.text == expected


def test_a_group_is_named_by_its_members(marked):
    source = "{a Ann} met {b Tom}. {g They} left.\n{g They} ate, and {a she} paid."
    texts = [chunk.text for chunk in chunks_of(marked(source, groups={"g": "ab"}))]
    assert texts == ["Ann met Tom. They left.", "Ann and Tom ate, and she paid."]


def test_every_i_is_replaced_as_none_can_take_up_a_name(marked):
    doc = marked("Ann: {a I} lost {a my} key.", prepare=doc_from_transcript)
    assert chunks_of(doc, first_second_person=True)[0].text == "Ann: Ann lost Ann's key."


def test_hits_map_back_from_chunks_that_overlap_or_cut_a_word(marked):
    doc = marked("{a The baker} left. Then {a he} sold the van. Rain fell.")
    edited, untouched, cut = resolve_chunks(doc, [(16, 48), (24, 48), (16, 22)])
    [edit] = edited.edits
    assert doc.text[edit.old_start : edit.old_end] == "he"
    assert edited.text[edit.new_start : edit.new_end] == "the baker"
    assert Edit.map_back(edited.edits, 0, 4) == (16, 20)
    for chunk in edited, untouched:
        hit = chunk.text.index("van")
        assert doc.text[slice(*chunk.map_back(hit, hit + 3))] == "van"
    assert cut.text == "Then h"


@pytest.mark.parametrize(
    ("bounds", "error"), [([(0, 99)], ValueError), ([(3, 1)], ValueError), ((0, 3), TypeError)]
)
def test_bad_bounds_are_refused(marked, bounds, error):
    with pytest.raises(error, match="bounds holds"):
        resolve_chunks(marked("{a Ann} left."), bounds)


def test_a_chunk_lists_its_entities_with_those_that_its_edits_name(marked):
    doc = marked("{a Ann} met {b Tom} in {c Leeds}.\n{g They} ate {d a pie}.", groups={"g": "ab"})
    first, second = ([entity.name for entity in chunk.entities] for chunk in chunks_of(doc))
    assert (first, second) == (["Ann", "Tom", "Leeds"], [None, "Ann", "Tom", "the pie"])


def test_a_pickle_keeps_the_names_of_a_chunks_entities(marked):
    chunk = chunks_of(marked("{a Ann Lee} rang.\n{a She} ate {b the pie}."))[1]
    stored = pickle.dumps(chunk)
    assert b"rang" not in stored and copy.copy(chunk).entities is chunk.entities
    for again in (pickle.loads(stored), copy.deepcopy(pickle.loads(stored))):
        assert again == chunk and again.text == "Ann Lee ate the pie."
        names = [(own.id, own.name, own.aliases, own.roles) for own in again.entities]
        assert names == [(own.id, own.name, own.aliases, own.roles) for own in chunk.entities]
        assert len(set(again.entities)) == 2
        with pytest.raises(ValueError, match="no mentions"):
            again.entities[0].main  # noqa: B018


def test_names_and_edits_share_one_reading_but_no_stale_one(marked, monkeypatch):
    doc, readings = marked("{a Ann} met {b Bo}.\nI sent {a her} flowers."), []
    monkeypatch.setattr(wordings, "Prose", lambda doc: readings.append(doc) or Prose(doc))
    assert chunks_of(doc)[1].entities[0].name == "Ann"
    assert doc._.resolved_text.endswith("I sent her flowers.") and len(readings) == 1
    doc[7].tag_ = "PRP"
    assert doc._.resolved_text.endswith("I sent Ann flowers.")


def test_the_whole_doc_is_read_once_until_it_changes(marked, monkeypatch):
    doc, readings = marked("{a Ann} met {b Bo}.\nI sent {a her} flowers. {a She} wept."), []
    monkeypatch.setattr(wordings, "Prose", lambda doc: readings.append(doc) or Prose(doc))

    def second(**options):
        return chunks_of(doc, **options)[1].text

    assert second() == second(quotations=True) == "I sent her flowers. Ann wept."
    assert second(names=lambda entity: "Dr Lee") == "I sent her flowers. Dr Lee wept."
    assert second(protect=[doc[-3:]]) == "I sent her flowers. She wept."
    assert len(readings) == 1
    doc[7].tag_ = "PRP"
    assert second() == "I sent Ann flowers. She wept."
    doc.spans["coref_clusters_1"] = [doc[2:3], doc[7:8]]
    assert second() == "I sent Bo flowers. She wept."


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (
            "We found {a a memory leak in the Kelvo mail server}.",
            "{a The bug} affects every release, and {a it} is old.",
            "The memory leak in the Kelvo mail server affects every release, and it is old.",
        ),
        (
            "We found {a a memory leak in the Kelvo mail server}.",
            "{a The bug} slows the Kelvo mail server.",
            "The memory leak slows the Kelvo mail server.",
        ),
        (
            "We found {a a memory leak in Kelvo}.",
            "{b {a The bug's} cause} is plain.",
            "The memory leak's cause is plain.",
        ),
        (
            "We propose {a gradient folding, a way to train with less memory}.",
            "{a This method} halves the cost.",
            "Gradient folding halves the cost.",
        ),
        (
            "They uploaded {a nine malicious packages}.",
            "{a The packages} were removed.",
            "The nine malicious packages were removed.",
        ),
        ("We use {a seed trays}.", "Fill {a the trays}.", "Fill the seed trays."),
        (
            "{a Dana Ruiz and Li Wen} studied sleep.",
            "As {a the authors} explain, naps help.",
            "As Dana Ruiz and Li Wen explain, naps help.",
        ),
        (
            "{a This Staff Travel Handbook} sets out the rules.",
            "{a The Handbook} is not legal advice.",
            "The Staff Travel Handbook is not legal advice.",
        ),
        ("Pick Rust or {a Go}.", "{a The latter} is simple.", "Go is simple."),
        ("{a A fox} came.", "{a The animal} was thin.", "The fox was thin."),
        ("{a A Polish cook} rang. {a The cook} sat.", "{a She} ate.", "The Polish cook ate."),
        ("{a A cook} rang.", "{a The cook} sat, and {a she} ate.", None),
        ("{a A Polish cook} rang.", "{a The cook} made Polish soup.", None),
        ("{a A clear sky} shone.", "{a The dark sky} fell.", None),
        ("{a The BBC} grew. {a Auntie Beeb} won.", "{a The BBC} hired, and {a it} grew.", None),
    ],
)
def test_a_description_takes_the_phrase_that_says_most(marked, first, second, expected):
    doc = marked(f"{first}\n{second}")
    chunk = chunks_of(doc, descriptions=True)[1]
    assert chunk.text == (expected or doc.text.split("\n")[1])
