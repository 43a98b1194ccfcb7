import random
import re
from pathlib import Path

import pytest
from metrics.documents import leaves, random_document

from spacy_anaphora.metrics import (
    Counts,
    confidence_intervals,
    count_documents,
    paired_test,
    score_counts,
)


def answers(right):
    """One question a document, as a figure of the user's own."""
    return [{("quiz",): Counts(value, 1, value, 1)} for value in right]


def test_interval_is_close_to_the_binomial_one():
    interval = confidence_intervals(answers([1, 0] * 200), resamples=2000)["quiz"]["f1"]
    assert interval == pytest.approx([0.5 - 0.049, 0.5 + 0.049], abs=0.007)


def test_every_score_has_an_interval_and_the_seed_decides_it():
    rng = random.Random(0)
    keys, responses = ([random_document(rng) for _ in range(12)] for _ in range(2))
    counts = count_documents(keys, responses)
    scores, intervals = score_counts(counts), confidence_intervals(counts, resamples=150)
    assert leaves(intervals).keys() == leaves(scores).keys()
    assert intervals["conll"][0] < scores["conll"] < intervals["conll"][1]
    assert intervals == confidence_intervals(counts, resamples=150)
    assert intervals != confidence_intervals(counts, resamples=150, seed=1)


def test_p_value_is_close_to_the_exact_sign_test():
    # Five documents differ, all one way: 2 of the 32 ways to swap them are as extreme.
    test = paired_test(answers([1] * 20), answers([0] * 5 + [1] * 15), resamples=4000)["quiz"]["f1"]
    assert test["difference"] == pytest.approx(0.25)
    assert test["p_value"] == pytest.approx(2 / 32, abs=0.015)
    assert 0 < test["interval"][0] < 0.25 < test["interval"][1]


def test_equal_responses_do_not_differ():
    counts = answers([1, 0, 1, 1, 0])
    assert paired_test(counts, counts)["quiz"]["f1"] == {
        "difference": 0,
        "interval": [0, 0],
        "p_value": 1,
    }


@pytest.mark.parametrize(
    ("size", "options", "cause"),
    [
        (1, {}, "at least 2 documents"),
        (3, {"confidence": 95}, "between 0 and 1"),
        (3, {"resamples": 0}, "at least 1"),
        (3, {"seed": -1}, "seed"),
    ],
)
def test_bad_arguments(size, options, cause):
    with pytest.raises(ValueError, match=cause):
        confidence_intervals(answers([1] * size), **options)


def test_unpaired_documents_are_refused():
    with pytest.raises(ValueError, match="3 documents cannot be paired with 2"):
        paired_test(answers([1, 1, 1]), answers([1, 1]))


def test_the_example_in_the_docs():
    page = (Path(__file__).parents[2] / "docs" / "scoring.md").read_text(encoding="utf-8")
    [example] = re.findall(r"```python\n(.*?)```", page, flags=re.DOTALL)
    names = {}
    exec(example, names)
    assert 0 < names["low"] < 24 / 30 < names["high"] <= 1
