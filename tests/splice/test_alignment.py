import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_anaphora.splice.alignment import Alignment


@pytest.mark.parametrize(
    ("leaves", "words", "starts", "ends"),
    [
        ("`` Hi -LRB- 's", "“ hi ( ’s", [0, 1, 2, 3], [1, 2, 3, 4]),
        ("an ice - cream van", "an ice-cream van", [0, 1, None, None, 2], [1, None, None, 2, 3]),
        ("an ice-cream van", "an ice - cream van", [0, 1, 4], [1, 4, 5]),
        ("the red van", "the van", [0, None, 1], [1, None, 2]),
        ("the van", "the red van", [0, 2], [1, 3]),
        ("the colour red", "the color red", [0, 1, 2], [1, 2, 3]),
    ],
)
def test_edges(leaves, words, starts, ends):
    alignment = Alignment(leaves.split(), words.split())
    assert (alignment.starts, alignment.ends) == (starts, ends)


def test_the_texts_fall_into_step_after_a_long_omission():
    words = [f"w{number}" for number in range(5000)]
    alignment = Alignment(words[:10] + words[4000:], words)
    assert alignment.starts == [*range(10), *range(4000, 5000)]
    assert alignment.found.count(False) == 3990


TOKENS = st.lists(st.sampled_from(["a", "b", "ab", "ba", "-"]), max_size=20)


@settings(deadline=None)
@given(TOKENS, TOKENS)
def test_any_aligned_phrase_covers_words_in_order(leaves, words):
    alignment = Alignment(leaves, words)
    assert len(alignment.starts) == len(alignment.ends) == len(leaves)
    assert len(alignment.found) == len(words)
    for first, start in enumerate(alignment.starts):
        for end in alignment.ends[first:]:
            assert start is None or end is None or 0 <= start < end <= len(words)
