import pickle
import subprocess
import sys

import pytest
import spacy
from markup import clusters, parse, plurals, results
from spacy.tokens import Doc, DocBin

from spacy_anaphora import from_doc, to_doc
from spacy_anaphora.annotation.extensions import register_common_names
from spacy_anaphora.annotation.view import View
from spacy_anaphora.records import Sentence

TEXT = "[a Ann] met [b [a her] brother] . [c=a+b They] left . [- It] rained ."


@pytest.fixture
def doc():
    return to_doc(parse(TEXT), spacy.blank("en").vocab)


def test_entities_have_the_ids_of_their_groups_and_singletons_follow(doc):
    assert clusters(doc) == [["Ann", "her"], ["her brother"], ["They"]]
    assert [entity.id for entity in doc._.discourse_entities] == [1, 2, 3]
    assert [key for key in doc.spans if key.startswith("coref_")] == ["coref_clusters_1"]
    assert plurals(doc) == [("They", ["Ann", "her brother"])]


def test_a_token_belongs_to_the_smallest_mention_around_it(doc):
    ann, brother, _ = doc._.discourse_entities
    assert [token._.entity for token in doc[:4]] == [ann, None, ann, brother]
    assert (doc[2:4]._.entity, doc[1:4]._.entity) == (brother, None)


def test_a_doc_without_results_has_empty_lists():
    doc = spacy.blank("en")("Thanks")
    assert (doc._.discourse_entities, doc._.plural_entities) == ([], [])
    assert doc._.resolved_text == "Thanks"


@pytest.mark.parametrize(
    "carry",
    [
        lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
        lambda doc: pickle.loads(pickle.dumps(doc)),
        lambda doc: next(DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(doc.vocab)),
        lambda doc: doc.copy(),
    ],
)
def test_results_survive_storage(doc, carry):
    before = results(doc)
    assert results(carry(doc)) == before


def test_a_record_survives_odd_spacing_and_speakers():
    document = parse(TEXT)
    document.leading_space = "\n "
    document.words[2].space = "  \r\n"
    document.sentences[1] = Sentence(5, 8, "Ann")
    doc = to_doc(document, spacy.blank("en").vocab)
    assert doc.text == document.text
    assert from_doc(doc) == document


def test_reading_after_retokenising_is_an_error(doc):
    assert clusters(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:4])
    with pytest.raises(ValueError, match="retokenized"):
        clusters(doc)


def test_a_later_format_is_refused(doc):
    doc.spans["mentions"].attrs["spacy_anaphora"]["format"] = 99
    with pytest.raises(ValueError, match="Upgrade"):
        clusters(doc)


def test_edits_to_the_groups_show():
    doc = spacy.blank("en")("Ann saw herself and her cat.")
    doc.spans["coref_clusters_1"] = [doc[0:1], doc[2:3]]
    assert clusters(doc) == [["Ann", "herself"]]
    doc.spans["coref_clusters_1"].append(doc[4:5])
    assert clusters(doc) == [["Ann", "herself", "her"]]
    doc.spans["coref_clusters_1"] = [doc[0:1], doc[4:5], doc[4:6]]
    assert clusters(doc) == [["Ann", "her cat", "her"]]


def test_changing_a_returned_list_does_not_change_the_doc(doc):
    doc._.discourse_entities.reverse()
    assert clusters(doc)[0] == ["Ann", "her"]


def test_reading_in_a_loop_builds_the_entities_once(doc, monkeypatch):
    built, build = [], View.__init__
    monkeypatch.setattr(View, "__init__", lambda view, doc: built.append(build(view, doc)))
    for token in doc:
        assert token._.entity in [None, *doc._.discourse_entities]
    assert len(built) == 1


def test_another_packages_extension_is_kept(doc):
    Doc.set_extension("resolved_text", default="theirs", force=True)
    try:
        register_common_names()
        assert doc._.resolved_text == "theirs"
    finally:
        Doc.remove_extension("resolved_text")
        register_common_names()


def test_being_installed_leaves_common_names_free():
    code = "import spacy; spacy.blank('en')('a'); "
    code += "spacy.tokens.Token.set_extension('entity', default=1)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_another_package_can_assign_its_resolved_text(doc):
    doc._.resolved_text = "theirs"
    assert doc._.resolved_text == "theirs"


@pytest.mark.parametrize("size", [40, 2000])
@pytest.mark.parametrize("is_held", [False, True])
def test_an_edit_to_any_group_shows_after_a_first_read(size, is_held):
    doc = Doc(spacy.blank("en").vocab, words=["Ann", "she", "Bo", "it"] * size)
    for i in range(size):
        doc.spans[f"coref_clusters_{i}"] = [doc[4 * i : 4 * i + 1], doc[4 * i + 1 : 4 * i + 2]]
    held = doc.spans["coref_clusters_30"] if is_held else None

    def group():
        return held or doc.spans["coref_clusters_30"]

    before = doc._.resolved_text
    group()[0] = doc[122:123]
    assert (doc[120]._.entity, doc[121]._.entity.main.text) == (None, "Bo")
    assert doc._.resolved_text != before
    group().extend([doc[123:124]])
    assert doc[123]._.entity.id == 30
    del group()[1]
    assert len(doc[123]._.entity.mentions) == 2
    doc.spans["coref_clusters_30"] = [doc[120:121], doc[123:124]]
    assert clusters(doc)[30] == ["Ann", "it"]
    del doc.spans["coref_clusters_30"]
    assert len(clusters(doc)) == size - 1


def test_joined_gold_docs_are_refused(doc):
    with pytest.raises(ValueError, match="has merged the given clusters"):
        clusters(Doc.from_docs([doc, doc.copy()]))


def test_characters_are_named_individuals_most_mentioned_first():
    markup = "[a Ann] met [b Tom] in [p Ely] . [b He] liked [p it] , [a her] and [b his] dog . "
    markup += "[c=a+b They] saw [d a man] and [d he] waved ."
    doc = to_doc(parse(markup), spacy.blank("en").vocab)
    assert [character.name for character in doc._.characters] == ["Tom", "Ann"]
