import random

import pytest
import spacy

from spacy_anaphora.encoder.windows import make_windows
from spacy_anaphora.models.ranker.rival_anaphors import losing_rivals
from spacy_anaphora.text.coordination import conjuncts
from spacy_anaphora.text.reading import read
from spacy_anaphora.text.words import Text

CLEAN = "Mr. Lee didn't call. \"I've lost José's well-worn key,\" he said.\n\nShe laughed (twice)."
NLP = spacy.blank("en")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(" ", "  "),
        CLEAN.replace(" ", "\n"),
        CLEAN.replace("\n", "\r\n").replace(" ", "\r\n"),
        CLEAN.replace(" ", "\u00a0"),
        CLEAN.replace(' "', " “").replace('" ', "” ").replace("'", "’"),
        CLEAN.replace("é", "e\u0301"),
        CLEAN.replace("Lee", "Lee 🎉"),
        f"  {CLEAN}\n",
    ],
)
def test_spacing_and_typography_do_not_reach_the_model(text):
    assert read(NLP(text)).text == read(NLP(CLEAN)).text


def test_sentences_spacing_and_quotations():
    text = read(NLP(CLEAN)).text
    typed = [" " * spaced + word for word, spaced in zip(text.words, text.spaced, strict=True)]

    def joined(numbers, wanted):
        return "".join(w for w, n in zip(typed, numbers, strict=True) if n == wanted).strip()

    assert [joined(text.sentences, number) for number in range(3)] == [
        "Mr. Lee didn't call.",
        "\"I've lost José's well-worn key,\" he said.",
        "She laughed (twice).",
    ]
    assert joined(text.quotations, 1) == "\"I've lost José's well-worn key,"


@pytest.mark.parametrize("seed", range(25))
def test_windows_fit_and_hold_each_word_once(seed):
    chance = random.Random(seed)
    size = chance.randint(1, 400)
    words = tuple("x" * chance.randint(0, 9) + chr(0x100 + i) for i in range(size))
    length = chance.choice([1, 7, 30, 1000])
    speakers = tuple(["Ann Marie Smith", "Bo"][i // length % 2] * (seed % 2) for i in range(size))
    text = Text(
        words, (False,) * size, tuple(i // length for i in range(size)), speakers, (0,) * size
    )
    windows = make_windows(text, lambda word: list(map(ord, word)), size=100, context=20)
    assert max(len(window.pieces) for window in windows) <= 100
    found = [
        "".join(map(chr, window.pieces[first : last + 1]))
        for window in windows
        for first, last in zip(window.firsts, window.lasts, strict=True)
    ]
    assert tuple(found) == words


@pytest.mark.parametrize(
    ("phrase", "ends", "expected"),
    [
        ("Tom and Ann", {0: [3, 1], 2: [3]}, [(0, 1), (2, 3)]),
        ("both Tom and Ann 's", {0: [5], 1: [2], 3: [4]}, [(1, 2), (3, 4)]),
        ("Tom , Bo , and his wife", {0: [7, 1], 2: [3], 5: [7, 6]}, [(0, 1), (2, 3), (5, 7)]),
        ("Tom or Ann", {0: [3, 1], 2: [3]}, []),
        ("Tom , a baker", {0: [4, 1], 2: [4]}, []),
        ("Tom and Ann 's dog", {0: [5, 1], 2: [4]}, []),
    ],
)
def test_conjuncts(phrase, ends, expected):
    words = phrase.split()
    assert conjuncts(words, (0, len(words)), ends) == expected


@pytest.mark.parametrize(
    ("phrase", "logits", "losers"),
    [
        ("the two men", {(0, 3): 5, (0, 2): 0, (0, 1): 1}, [(0, 1), (0, 2)]),
        ("we both", {(0, 2): 6, (0, 1): 5}, [(0, 2)]),
        ("the two of us", {(0, 4): 5, (3, 4): 6}, [(3, 4)]),
        ("their two sons", {(0, 3): 5, (0, 1): 6}, []),
    ],
)
def test_one_phrase_forms_one_group(phrase, logits, losers):
    spans = list(logits)
    found = losing_rivals(read(NLP(phrase)).text, spans, list(logits.values()), [3] * len(spans))
    assert [spans[i] for i in found] == losers
