from dataclasses import replace

import pytest
from metrics.documents import document

from spacy_anaphora.metrics import score_documents
from spacy_anaphora.records import Mention

TEXT = "Ann met Tom and Sue . They waved . The three left . We stayed"
ENTITIES = {"a": [0], "t": [2], "s": [4], "p": [6], "q": [(9, 11)], "w": [13]}
KEY = document(ENTITIES, {"p": "at", "q": "ats"}, text=TEXT)


def split(key, response, **options):
    return score_documents([key], [response], **options)["split"]


def pair(scores):
    return pytest.approx((scores["p"], scores["r"]))


def test_recognition_lenient_strict_and_breakdowns():
    scores = split(KEY, document(ENTITIES, {"p": "at", "q": "as", "w": "at"}, text=TEXT))
    assert pair(scores["recognition"]) == (2 / 3, 1)
    assert pair(scores["lenient"]) == (4 / 6, 4 / 5)
    assert pair(scores["strict"]) == (1 / 3, 1 / 2)
    assert scores["accuracy"] == 0.5
    assert pair(scores["by_antecedents"]["2"]["strict"]) == (1 / 2, 1)
    assert pair(scores["by_antecedents"]["3+"]["lenient"]) == (1, 2 / 3)
    assert scores["by_anaphor"]["pronoun"]["accuracy"] == 1
    assert scores["by_anaphor"]["other"]["accuracy"] == 0


def test_dropping_singletons_or_sets_changes_no_split_score():
    response = document(ENTITIES, {"p": "as"}, text=TEXT)
    assert split(KEY, response, singletons=False, split_antecedents=False) == split(KEY, response)


def test_a_coordination_is_no_split_anaphor():
    response = document(ENTITIES, {"p": "at"}, text=TEXT, kind="coordination")
    assert split(KEY, response)["recognition"]["r"] == 0


def test_unsure_masks_the_anaphor_on_both_sides():
    key = replace(KEY, groups=[KEY.groups[0], replace(KEY.groups[1], kind="unsure")])
    response = document(ENTITIES, {"p": "at", "q": "as"}, text=TEXT)
    scores = score_documents([key], [response])
    assert scores["split"]["strict"]["f1"] == scores["conll"] == scores["extended_lea"]["f1"] == 1


def test_an_anaphor_need_not_be_the_first_mention():
    early = document({"a": [0], "b": [1], "p": [2, 3]}, {"p": "ab"})
    late = replace(early, groups=[replace(early.groups[0], anaphor=Mention(3, 4))])
    assert split(late, late)["strict"]["f1"] == 1
    assert split(late, early)["recognition"]["f1"] == 0


def test_partial_key_aligns_only_entities_that_share_a_mention():
    key = document({"a": [0], "b": [1], "p": [9]}, {"p": "ab"})
    response = document({"a": [0], "unmarked": [5], "p": [9]}, {"p": ["a", "unmarked"]})
    assert pair(split(key, response)["lenient"]) == (0.5, 0.5)


def test_partial_key_ignores_unmarked_entities_and_mentions():
    key = document({"a": [0], "b": [1, 4], "p": [9]}, {"p": "ab"})
    response = document({"a": [0, 6, 7], "b": [(1, 3), 4], "c": [5, 8], "p": [9]}, {"p": "ab"})
    assert split(key, response)["strict"]["f1"] == 1


def test_head_match_forgives_boundaries_without_a_tree():
    text = "The doctor from Leeds met Tom . They left"
    key = document({"a": [(0, 2)], "b": [5], "p": [7]}, {"p": "ab"}, text=text)
    response = document({"a": [(0, 4)], "b": [5], "p": [7]}, {"p": "ab"}, text=text)
    assert split(key, response)["strict"]["f1"] == 0
    assert split(key, response, match="head")["strict"]["f1"] == 1


@pytest.mark.parametrize("half", ["x", "y"])
def test_either_half_of_an_evenly_divided_antecedent_is_right(half):
    key = document({"a": [0, 1], "b": [2], "p": [3]}, {"p": "ab"})
    response = document({"x": [0], "y": [1], "b": [2], "p": [3]}, {"p": [half, "b"]})
    assert split(key, response)["strict"]["f1"] == 1
