import pytest
from metrics.documents import document

from spacy_anaphora.metrics import score_documents
from spacy_anaphora.metrics.mentions import find_head
from spacy_anaphora.records import Mention, Word


def head_scores(key, response, **options):
    return score_documents([key], [response], match="head", **options)


def test_annotated_heads_decide():
    key = document({"a": [Mention(0, 3, head=1)]})
    assert head_scores(key, document({"a": [Mention(1, 5, head=1)]}))["mention"]["f1"] == 1
    assert head_scores(key, document({"a": [Mention(0, 3, head=2)]}))["mention"]["f1"] == 0


def test_a_span_without_a_head_takes_the_other_sides():
    annotated, bare = document({"a": [Mention(0, 3, head=0)]}), document({"a": [(0, 3)]})
    assert head_scores(annotated, bare)["mention"]["f1"] == 1
    assert head_scores(bare, annotated)["mention"]["f1"] == 1


def test_mentions_with_one_head_pair_by_coverage():
    key = document({"a": [Mention(0, 2, head=1), 10], "b": [Mention(0, 6, head=1), 11]})
    response = document({"a": [Mention(0, 3, head=1), 10], "b": [Mention(0, 5, head=1), 11]})
    assert head_scores(key, response)["conll"] == 1


def test_singletons_go_before_mentions_are_matched():
    key = document({"a": [Mention(0, 2, head=1), 10]})
    response = document({"a": [Mention(0, 5, head=1), 10], "b": [Mention(0, 2, head=1)]})
    assert head_scores(key, response)["muc"]["f1"] == 0
    assert head_scores(key, response, singletons=False)["muc"]["f1"] == 1


def test_a_tree_on_either_side_gives_heads():
    long, short = (document({"a": [place]}, text="Ann Lee left") for place in ((0, 2), 0))
    assert head_scores(long, short)["mention"]["f1"] == 0
    for word, head in zip(short.words, (2, 0, 2), strict=True):
        word.head = head
    assert head_scores(long, short)["mention"]["f1"] == 1
    assert head_scores(short, long)["mention"]["f1"] == 1


@pytest.mark.parametrize(
    ("phrase", "head"),
    [
        ("the old man who left", "man"),
        ("Ann 's sister", "sister"),
        ("Ann 's", "Ann"),
        ("that day in May", "day"),
        ("his brother - in - law", "law"),
        ("? !", "?"),
    ],
)
def test_guessed_heads(phrase, head):
    words = [Word(form) for form in phrase.split()]
    assert words[find_head(Mention(0, len(words)), words)].form == head
