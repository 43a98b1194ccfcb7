"""Speakers' labels against the ranker's links."""

import pytest

from spacy_anaphora.models.ranker.choice import Decision
from spacy_anaphora.models.ranker.speakers import follow_speakers
from spacy_anaphora.text.words import Text


def entities(*mentions, quoted=()):
    """Each mention is its turn's speaker, its word, and the index of its antecedent."""
    speakers, words, _ = zip(*mentions, strict=True)
    size, decisions = len(words), []
    for i, (_, word, link) in enumerate(mentions):
        cluster = i if link is None else decisions[link].cluster
        decisions.append(Decision((i, i + 1), i, word.istitle() and word != "I", "", cluster, link))
    quotations = tuple(int(i in quoted) for i in range(size))
    follow_speakers(Text(words, (True,) * size, (0,) * size, speakers, quotations), decisions)
    return [decision.cluster for decision in decisions]


@pytest.mark.parametrize(
    ("mentions", "expected"),
    [
        ([("Ann", "I", None), ("Tom", "I", None), ("Ann", "my", 1)], [0, 1, 0]),
        ([("Ann", "I", None), ("Tom", "I", 0), ("Max", "you", 1), ("Max", "me", 2)], [0, 1, 1, 3]),
        ([("Ann", "Tom", None), ("Max", "I", 0), ("Tom Lee", "I", None)], [0, 1, 0]),
        ([("Ann", "you", None), ("Tom", "I", 0), ("Ann", "I", None)], [0, 0, 2]),
        ([("Max", "him", None), ("Max", "you", 0), ("Ann", "I", 1)], [0, 1, 1]),
        ([("", "I", None), ("", "I", None)], [0, 1]),
    ],
)
def test_i_is_the_speaker_and_nobody_else(mentions, expected):
    assert entities(*mentions) == expected


def test_a_quoted_i_is_left_to_the_ranker():
    assert entities(("Ann", "I", None), ("Ann", "he", None), ("Ann", "I", 1), quoted=[2]) == [
        0,
        1,
        1,
    ]
