import pytest

from spacy_anaphora.text.counts import SEVERAL, UNSTATED, stated_count


@pytest.mark.parametrize(
    ("marked", "count"),
    [
        ("[ both countries ]", 2),
        ("[ the two ]", 2),
        ("[ all three of them ]", 3),
        ("[ the young couple ]", 2),
        ("[ you two ] should go", 2),
        ("[ we ] 're both tired", 2),
        ("[ you ] guys", SEVERAL),
        ("I gave [ you ] two books", UNSTATED),
        ("[ the owners of the two farms ]", UNSTATED),
        ("[ they ]", UNSTATED),
    ],
)
def test_the_count_that_a_plural_states(marked, count):
    words = marked.split()
    bounds = words.index("["), words.index("]") - 1
    assert stated_count([word for word in words if word not in "[]"], bounds) == count
