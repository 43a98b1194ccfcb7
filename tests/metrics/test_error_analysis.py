import pytest
from metrics.documents import document

from spacy_anaphora.metrics import project_response
from spacy_anaphora.metrics.error_analysis import find_mistakes

TEXT = "The vet from Leeds met Tom . She liked him and that cat"
KEY = {"vet": [(0, 4), 7], "leeds": [3], "tom": [5, 9]}


def mistakes(entities, singletons=True):
    found = find_mistakes(
        document(KEY, text=TEXT), document(entities, text=TEXT), singletons=singletons
    )
    return [(m.kind, m.mention.start, m.mention_type, m.other and m.other.end) for m in found]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, []),
        ({"leeds": []}, [("missed_mention", 3, "name", None)]),
        ({"that": [11]}, [("extra_mention", 11, "demonstrative", None)]),
        ({"vet": [(0, 2), 7]}, [("wrong_boundary", 0, "nominal", 2)]),
        ({"tom": [5], "him": [9]}, [("divided_entity", 9, "pronoun", 6)]),
        ({"vet": [(0, 4), 5, 7, 9], "tom": []}, [("merged_entities", 5, "name", 4)]),
        (
            {"vet": [(0, 4)], "tom": [5, 7, 9]},
            [("divided_entity", 7, "pronoun", 4), ("merged_entities", 7, "pronoun", 6)],
        ),
    ],
)
def test_each_fault_counts_once(changes, expected):
    assert mistakes(KEY | changes) == expected


def test_singletons_can_be_left_out():
    assert mistakes(KEY | {"leeds": [], "that": [11]}, singletons=False) == []


def test_a_mention_inside_a_key_word_has_a_wrong_boundary():
    key = document({"a": [0]}, text="Mary-Jo left")
    response = project_response(key, document({"a": [0]}, text="Mary - Jo left"))
    assert [m.kind for m in find_mistakes(key, response, singletons=True)] == ["wrong_boundary"]
