import pytest
import torch

from spacy_anaphora.models.splice.pruner import SpanPruner
from spacy_anaphora.models.splice.set_decoder import sentence_batches
from spacy_anaphora.models.splice.set_detector import SetDetector
from spacy_anaphora.models.splice.set_loss import match
from spacy_anaphora.text.words import Text


def text_of(*lengths):
    sentences = tuple(number for number, length in enumerate(lengths) for _ in range(length))
    size = len(sentences)
    return Text(("w",) * size, (True,) * size, sentences, ("",) * size, (0,) * size)


@pytest.fixture
def detector():
    torch.manual_seed(0)
    return SetDetector(8, hidden=8, layers=2, queries=2, max_width=4).eval()


def test_batches_hold_every_word_once():
    text = text_of(3, 450, 1, 20, 4)
    batches = list(sentence_batches(text))
    assert [[len(s) for s in batch] for batch in batches] == [[1, 3, 4], [20], [150, 150, 150]]
    assert sorted(i for batch in batches for s in batch for i in s) == list(range(len(text)))


def test_a_sentence_scores_the_same_padded_or_alone_and_in_training(detector):
    vectors = torch.randn(9, 8)
    padded = detector(text_of(3, 6), vectors).logits[:3]
    with torch.no_grad():
        alone = detector(text_of(3), vectors[:3]).logits
    torch.testing.assert_close(padded, alone, atol=1e-4, rtol=0)


def test_each_span_gets_a_query_of_its_own_that_lies_in_it(detector):
    (proposals,) = detector(text_of(3, 9), torch.randn(12, 8)).proposals
    across_sentences, too_long = (2, 5), (3, 12)
    spans = sorted([(0, 1), (0, 2), (1, 2), (4, 7), across_sentences, too_long])
    matches = match(proposals, spans).tolist()
    found = {(sentence, first, last) for sentence, _, first, last in matches}
    assert found == {(0, 0, 0), (0, 0, 1), (0, 1, 1), (1, 1, 3)}
    assert len({(sentence, query) for sentence, query, _, _ in matches}) == 4
    assert all(first <= query // 2 <= last for _, query, first, last in matches)


def test_only_listed_negatives_cost_anything(detector):
    scores = detector(text_of(5), torch.randn(5, 8))
    none, one, every = (detector.loss(scores, [], given) for given in ([], [(1, 2)], None))
    assert 0 == none < one < every


def test_bad_settings_are_refused():
    with pytest.raises(ValueError, match="multiple of 4"):
        SetDetector(8, hidden=6, layers=1, queries=1, max_width=4)
    with pytest.raises(ValueError, match="ratio must be"):
        SpanPruner(8, hidden=8, max_width=4, ratio=0)
