"""The steps of `calibrate` on names and identity. A key's own chains stand in for the ranker's."""

from types import SimpleNamespace

import pytest
import spacy
import torch
from markup import parse

from spacy_anaphora.annotation import to_doc
from spacy_anaphora.annotation.results import Results
from spacy_anaphora.annotation.stamps import NAME_HEAD
from spacy_anaphora.models.calibration import Calibration
from spacy_anaphora.models.decisions import Decision
from spacy_anaphora.models.identity.clustering import by_score, cluster
from spacy_anaphora.models.identity.profiles import Row, profiles_of
from spacy_anaphora.models.names.module import NameTagger
from spacy_anaphora.models.names.stage import find_names
from spacy_anaphora.models.passage import Passage
from spacy_anaphora.text.names import Wording
from spacy_anaphora.text.reading import read
from spacy_anaphora.training.calibration import identity, names
from spacy_anaphora.training.calibration.identity_labels import mention_owners
from spacy_anaphora.training.calibration.name_labels import Nouns
from spacy_anaphora.training.calibration.ranked import Ranked
from spacy_anaphora.training.data.plurals import read_passages
from spacy_anaphora.training.data.prepare import IDENTITIES, held_out_sources

VOCAB = spacy.blank("en").vocab
PEOPLE = [(f"{a}{b}n", f"{b.upper()}{a.lower()}son") for a in "BDFGHK" for b in "aeiou"]


def ranked(markup, name="doc", entity_type="person"):
    """Each mention is an entity of its own, and a word's vector says if it has a capital."""
    key = parse(markup, name)
    reading = read(to_doc(key, VOCAB, annotation=False))
    words = reading.text.words
    bounds = sorted((m.start, -m.end) for entity in key.entities for m in entity.mentions)
    decisions = [
        Decision((start, -end), -end - 1, words[-end - 1].istitle(), entity_type, i)
        for i, (start, end) in enumerate(bounds)
    ]
    vectors = torch.tensor([[word.istitle(), not word.istitle(), 0.0] for word in words])
    return Ranked(key, Passage(reading, vectors, None, Results()), decisions)


def wordings(layer, *documents):
    found = find_names(layer, [(own.passage, own.decisions) for own in documents])
    return [list(own.values()) for own in found]


def by_capitals(inputs):
    vectors, table = inputs
    return torch.stack([-vectors[:, 0], 2 * vectors[:, 0] - 1, vectors[:, 2] - 1], 1)[table[:, 0]]


CAPITALS = SimpleNamespace(predict=by_capitals)


def test_the_name_head_learns_from_chains_where_a_name_lies():
    documents = [
        ranked(f"we met [a senator {first} {last}] . then [a {last}] left .")
        for first, last in PEOPLE
    ]
    torch.manual_seed(0)
    head, nouns = NameTagger(3, 16), Nouns(own.key for own in documents)
    names.fit(head, names.labelled_words(documents * 60, nouns))
    layer = SimpleNamespace(predict=lambda inputs: head.predict(*inputs))
    unseen = [ranked("we met [a senator Ann Lee] ."), ranked("."), ranked("so [a Vask] left .")]
    with torch.no_grad():
        together = wordings(layer, *unseen)
        assert together == [wordings(layer, own)[0] for own in unseen]
    assert together == [[Wording("Ann Lee", "senator")], [], [Wording("Vask", "")]]


def test_a_corpus_without_tags_gives_no_name_head():
    network = SimpleNamespace(add_head=lambda *_: pytest.fail("It has nothing to learn from."))
    names.add_name_head(network, [ranked("[a Ann Lee] left .")])


@pytest.mark.parametrize(
    ("markup", "entity_type", "name"),
    [
        ("we met at [a Powell 's] .", "place", "Powell 's"),
        ("[a Powell 's] sells [b books] .", "organization", "Powell 's"),
        ("[b [a Kelvo 's] shares] fell .", "organization", "Kelvo"),
        ("the hat is [a Powell 's] .", "person", "Powell"),
    ],
)
def test_a_name_keeps_an_s_that_owns_nothing(markup, entity_type, name):
    (found,) = wordings(CAPITALS, ranked(markup, entity_type=entity_type))
    assert {own.name for own in found} - {""} == {name}


def test_a_name_that_also_stands_alone_has_no_s():
    document = ranked("[a Kelvo 's] fell , as [a Kelvo] said .", entity_type="organization")
    document.decisions[1].cluster = 0
    assert wordings(CAPITALS, document) == [[Wording("Kelvo", "")] * 2]


def test_a_cast_says_who_has_a_name():
    document = ranked("[a Ann Lee] met [b Tom] . [c Miss Lee] left . [d Lee] and [e Tom] stayed .")
    document.key.entities = []
    document.key.extra = {"cast": [["ann lee", "miss lee"]], "unsure": ["lee"]}
    assert mention_owners(document, {}) == {0: "ann lee", 1: "tom", 2: "ann lee", 4: "tom"}


@pytest.mark.parametrize("is_one", [True, False])
def test_the_score_learns_whether_a_surname_is_its_full_name(tmp_path, monkeypatch, is_one):
    monkeypatch.setattr(identity, "_LEAST_CHOICES", len(PEOPLE))
    documents = [
        ranked(f"so [a {first} {last}] came . then [{'ba'[is_one]} {last}] left .", first)
        for first, last in PEOPLE
    ]
    network = SimpleNamespace(layers={NAME_HEAD: CAPITALS}, calibration=Calibration())
    identity.fit_identity(network, documents, tmp_path)
    assert not network.calibration.identity
    (tmp_path / IDENTITIES).write_text("{}", encoding="utf-8")
    identity.fit_identity(network, documents, tmp_path)
    rows = [Row(0, "person", [name], [], [(name, 0)]) for name in ("Ann Lee", "Lee")]
    profiles = [profiles_of([row])[0] for row in rows]
    assert network.calibration.identity
    assert len(cluster(profiles, by_score(network.calibration.identity))) == 2 - is_one


def test_the_casts_fit_their_texts_and_train_on_nothing_held_out(project, shared):
    held_out = held_out_sources(project / "assets")
    for path in (project / "assets" / "casts").glob("*.jsonl"):
        for passage in read_passages([path], shared / "corpora" / "text"):
            listed = [name for own in passage["cast"] for name in own] + passage["unsure"]
            assert len(listed) == len(set(listed)), passage["id"]
            assert (passage["id"].removeprefix("cast-") in held_out) == (path.stem == "dev")
