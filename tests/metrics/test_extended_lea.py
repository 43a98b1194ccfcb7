import random

import pytest
from metrics.documents import document, random_document

from spacy_anaphora.metrics import count_documents, score_documents

# The entities of the paper's example 4.1, less "their".
ENTITIES = {"mary": [0, 9], "john": [2], "alex": [7], "jane": [11], "they": [17]}
KEY = document(ENTITIES, {"they": ["mary", "john", "jane"]})
INDIVIDUALS = 5


def rewards(response):
    """The precision and recall rewards for the one link of the plural entity, whose size is 2."""
    counts = count_documents([KEY], [response])[0]["extended_lea",]
    assert counts.p_denominator == counts.r_denominator == INDIVIDUALS + 2
    return (counts.p_numerator - INDIVIDUALS) / 2, (counts.r_numerator - INDIVIDUALS) / 2


@pytest.mark.parametrize("members", [["mary", "jane"], ["mary", "john"]])
def test_two_of_three_antecedents_earn_two_thirds(members):
    assert rewards(document(ENTITIES, {"they": members})) == pytest.approx((2 / 3, 2 / 3))


def test_a_superset_earns_its_right_share():
    everyone = document(ENTITIES, {"they": ["mary", "john", "jane", "alex"]})
    assert rewards(everyone) == pytest.approx((3 / 4, 3 / 4))


def test_a_set_that_is_neither_subset_nor_superset_earns_nothing():
    assert rewards(document(ENTITIES, {"they": ["mary", "alex"]})) == (0, 0)


def test_members_are_normalised_by_alignment():
    key = document({"a": [0, 1, 2], "b": [3], "p": [4]}, {"p": "ab"})
    response = document({"a": [1, 2], "b": [3], "p": [4]}, {"p": "ab"})
    assert score_documents([key], [response])["extended_lea"]["p"] == 1


def test_a_link_to_one_member_earns_its_share():
    key = document({"a": [0], "b": [1], "p": [2]}, {"p": "ab"})
    scores = score_documents([key], [document({"a": [0, 2], "b": [1]})])["extended_lea"]
    assert (scores["p"], scores["r"]) == pytest.approx((2 / 3, 2 / 4))


def test_importance_weighs_plural_entities():
    response = document(ENTITIES, {"they": ["mary", "john"]})
    scores = score_documents([KEY], [response], split_importance=10)
    assert scores["extended_lea"]["r"] == pytest.approx((5 + 20 * 2 / 3) / 25)


def test_without_plurals_it_is_lea():
    rng = random.Random(3)
    for _ in range(20):
        key, response = (random_document(rng, plurals=False) for _ in range(2))
        scores = score_documents([key], [response])
        assert scores["extended_lea"] == pytest.approx(scores["lea"])
