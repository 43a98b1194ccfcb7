import json
import random
from dataclasses import replace
from itertools import combinations

import pytest
from metrics.documents import document, leaves, random_document

from spacy_anaphora.metrics import score_documents
from spacy_anaphora.records import Group, Mention

STANDARD = ["mention", "muc", "b_cubed", "ceaf_e", "ceaf_m", "blanc", "lea", "extended_lea"]


def score(key, response, **options):
    return score_documents([key], [response], **options)


def test_worked_example():
    key = document({"a": [0, 1, 2], "b": [3, 4, 5, 6]})
    response = document({"x": [0, 1], "y": [2, 3], "z": [5, 6, 7, 8]})
    scores = score(key, response)
    expected = {
        "mention": (6 / 8, 6 / 7),
        "muc": (2 / 5, 2 / 5),
        "b_cubed": (4 / 8, (5 / 3 + 5 / 4) / 7),
        "ceaf_e": (1.3 / 3, 1.3 / 2),
        "ceaf_m": (4 / 8, 4 / 7),
        "blanc": ((2 / 8 + 8 / 20) / 2, (2 / 9 + 8 / 12) / 2),
        "lea": ((2 + 4 / 6) / 8, (1 + 4 / 6) / 7),
    }
    for name, pair in expected.items():
        assert (scores[name]["p"], scores[name]["r"]) == pytest.approx(pair), name
    mean = sum(scores[name]["f1"] for name in ("muc", "b_cubed", "ceaf_e")) / 3
    assert scores["conll"] == pytest.approx(mean)
    assert json.loads(json.dumps(scores)) == scores


def test_blanc_equals_a_count_of_every_pair():
    def pairs(doc, together):
        owner = {m: entity.id for entity in doc.entities for m in entity.mentions}
        return {
            (a, b) for a, b in combinations(sorted(owner), 2) if (owner[a] == owner[b]) == together
        }

    rng = random.Random(1)
    for _ in range(30):
        key, response = (random_document(rng, plurals=False) for _ in range(2))
        blanc = score(key, response)["blanc"]
        for half, together in (("coreference", True), ("non_coreference", False)):
            wanted = pairs(key, together)
            found = len(wanted & pairs(response, together))
            assert blanc[half]["r"] == pytest.approx(found / max(len(wanted), 1))


@pytest.mark.parametrize("singletons", [True, False])
@pytest.mark.parametrize("match", ["exact", "head"])
def test_properties_of_random_documents(singletons, match):
    rng = random.Random(2)
    options = {"singletons": singletons, "match": match}
    for _ in range(25):
        key, response = random_document(rng), random_document(rng)
        perfect = score(key, key, **options)
        assert [perfect[name]["f1"] for name in STANDARD] == pytest.approx([1] * len(STANDARD))
        scores = score(key, response, **options)
        assert all(0 <= value <= 1 + 1e-12 for value in leaves(scores).values())
        reordered = replace(
            response, entities=response.entities[::-1], groups=response.groups[::-1]
        )
        assert score(key, reordered, **options) == scores
        swapped = score(response, key, **options, split_antecedents=False)
        plain = score(key, response, **options, split_antecedents=False)
        for name in STANDARD[:-1]:
            assert swapped[name]["p"] == pytest.approx(plain[name]["r"])


def test_singletons_are_dropped_from_each_side():
    key = document({"a": [0, 1], "b": [2]})
    response = document({"a": [0, 1], "c": [3], "d": [4]})
    assert score(key, response, singletons=False)["conll"] == 1
    assert score(key, response)["mention"]["p"] == 0.5


def test_a_set_counts_as_a_fraction_of_a_mention():
    entities = {"a": [0], "b": [1], "c": [2], "p": [3]}
    key, response = document(entities, {"p": "abc"}), document(entities, {"p": "ab"})
    scores = score(key, response)
    assert (scores["muc"]["p"], scores["muc"]["r"]) == pytest.approx((1, 2 / 3))
    assert scores["b_cubed"]["r"] == pytest.approx((3 + (1 + 2 / 3) ** 2 / 2) / 5)
    assert scores["ceaf_m"]["r"] == pytest.approx(4.8 / 5)
    assert scores["mention"]["f1"] == 1
    assert score(key, response, split_antecedents=False)["b_cubed"]["f1"] == 1
    # The members are singletons, and still count inside the set.
    assert score(key, response, singletons=False)["muc"]["r"] == pytest.approx(2 / 3)


def test_a_group_of_groups_equals_its_individuals():
    entities = {"a": [0], "b": [1], "c": [2], "p": [3], "q": [4]}
    nested = document(entities, {"p": "ab", "q": "pc"})
    flat = document(entities, {"p": "ab", "q": "abc"})
    assert score(nested, flat)["conll"] == 1


def test_a_repeated_span_earns_credit_once():
    key = document({"a": [0, 1]})
    assert score(key, document({"a": [0, 1, 1]}))["conll"] == 1
    twice = document({"a": [0, 1], "b": [1, 2]})
    assert score(key, twice)["mention"] == pytest.approx({"p": 0.5, "r": 1, "f1": 2 / 3})
    assert score(twice, twice)["conll"] == 1


def test_non_referring_overall_and_by_type():
    key = document({}, non_referring={0: "expletive", 1: "expletive", 2: "idiom"})
    response = document({}, non_referring={0: "expletive", 2: "expletive"})
    scores = score(key, response)["non_referring"]
    assert (scores["p"], scores["r"]) == pytest.approx((1, 2 / 3))
    assert scores["by_type"]["expletive"] == {"p": 0.5, "r": 0.5, "f1": 0.5}
    assert scores["by_type"]["idiom"]["f1"] == 0


def test_nothing_to_score_gives_zeros():
    scores = score_documents([], [])
    assert set(leaves(scores).values()) == {0}
    assert scores.keys() >= {*STANDARD, "conll", "non_referring", "split"}


def test_bad_arguments():
    key = document({"a": [0]})
    with pytest.raises(ValueError, match="1 documents, and the response 0"):
        score_documents([key], [])
    with pytest.raises(ValueError, match="'exact' or 'head'"):
        score(key, key, match="partial")
    with pytest.raises(ValueError, match="above 0"):
        score(key, key, split_importance=float("nan"))


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (document({}, text="short"), "has 1 words"),
        (document({"a": [99]}), "there are 40 words"),
        (document({"a": [0], "p": [1]}, {"p": "ax"}), "'x', which has no mention"),
        (
            replace(document({"a": [0], "p": [1]}), groups=[Group("p", ("a",), Mention(5, 6))]),
            "no mention of its entity 'p'",
        ),
    ],
)
def test_bad_documents(response, cause):
    with pytest.raises(ValueError, match=f"document 'd'.*{cause}"):
        score(document({}), response)
