import pytest
from metrics.documents import document

from spacy_anaphora.metrics import project_response, score_documents
from spacy_anaphora.records import Document, Entity, Mention, Word


def test_annotation_moves_to_the_keys_words():
    key = document(
        {"a": [(0, 3)], "b": [4], "p": [6]},
        {"p": "ab"},
        text="Mary - Jo met Al so they say it",
        non_referring={8: "expletive"},
    )
    response = document(
        {"a": [0], "b": [2], "p": [4]},
        {"p": "ab"},
        text="Mary-Jo met Al so they say it",
        non_referring={6: "expletive"},
    )
    assert project_response(key, response) == key
    assert project_response(response, key) == response


def test_whitespace_words_are_ignored():
    response = Document("d", [Word("\n\n"), Word("Ann"), Word(" "), Word("left")])
    response.entities = [Entity("a", [Mention(0, 3)])]
    key = document({"a": [0]}, text="Ann left")
    assert project_response(key, response).entities == key.entities


@pytest.mark.parametrize("match", ["exact", "head"])
def test_mentions_that_do_not_fit_stay_wrong(match):
    key = document({"a": [0, 1]}, text="Mary-Jo herself")
    projected = project_response(key, document({"a": [0, 2, 3]}, text="Mary - Jo herself"))
    scores = score_documents([key], [projected], match=match)["mention"]
    assert (scores["p"], scores["r"]) == pytest.approx((1 / 3, 1 / 2))
    assert sorted(projected.entities[0].mentions) == projected.entities[0].mentions


def test_heads_and_pieces_move_too():
    key = document({}, text="a - b c d")
    response = document({"x": [Mention(0, 3, ((0, 1), (2, 3)), head=2)]}, text="a-b c d")
    [mention] = project_response(key, response).entities[0].mentions
    assert (mention.parts, mention.head) == (((0, 3), (4, 5)), 4)


@pytest.mark.parametrize("text", ["Ann lost", "Ann le", "Ann left now", ""])
def test_another_text_is_refused(text):
    with pytest.raises(ValueError, match=r"the text goes on with .* where the key has"):
        project_response(document({}, text="Ann left"), document({}, text=text))
