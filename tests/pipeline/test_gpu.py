"""The way of a batch with a GPU, checked without one."""

import gc

import pytest
import torch
from markup import toy_documents

from spacy_anaphora.encoder import memo
from spacy_anaphora.encoder.adapted import WordEncoder
from spacy_anaphora.encoder.arrival import Arrival
from spacy_anaphora.encoder.pretrained import Pretrained
from spacy_anaphora.models.learning.trainer import Trainer
from spacy_anaphora.text import reading

TEXTS = [f"{document.text} It was {n}." for n in range(2) for document in toy_documents()][:6]
# Its tensors have no values, so whatever asks for one raises.
META = torch.device("meta")


def results(doc):
    return {key: ([(s.start, s.end) for s in own], own.attrs) for key, own in doc.spans.items()}


@pytest.fixture
def reading_ahead(make_toy, monkeypatch):
    """A pipeline that takes its device for a GPU, and the log of what it asks of that."""
    nlp, log = make_toy(), []
    nlp("It loads.")
    nlp.get_pipe("split_antecedent").weights.device = META

    class Copied:
        def __init__(self):
            self.number, self.is_done = sum(kind == "start" for kind, _ in log), False
            log.append(("start", self.number))

        def synchronize(self):
            log.extend([] if self.is_done else [("wait", self.number)])
            self.is_done = True

    def arrivals(vectors):
        copied = Copied()
        return [Arrival(own, copied) for own in vectors]

    monkeypatch.setattr(memo, "arrivals", arrivals)
    return nlp, log


def test_the_encoder_never_waits_for_the_device(make_toy, toy_encoder):
    encoder = WordEncoder(Pretrained(toy_encoder), rank=2, layers=1, window=64, context=8)
    texts = [reading.read(make_toy().make_doc(text)).text for text in [" ".join(TEXTS), "Hi"]]
    vectors = encoder.to(META).eval().encode(texts, "bf16")
    assert [(len(own), own.device) for own in vectors] == [(len(text), META) for text in texts]


def test_a_batch_is_waited_for_once_and_after_the_next_has_started(reading_ahead, make_toy):
    nlp, log = reading_ahead
    found = [results(doc) for doc in nlp.pipe(TEXTS, batch_size=2)]
    assert [kind for kind, _ in log].count("start") == [kind for kind, _ in log].count("wait") == 3
    assert log.index(("start", 1)) < log.index(("wait", 0))
    assert log.index(("start", 2)) < log.index(("wait", 1))
    assert found == [results(doc) for doc in make_toy().pipe(TEXTS)]


def test_reading_ahead_loses_no_doc_to_an_error(reading_ahead, monkeypatch):
    nlp, failed, done = reading_ahead[0], [], []
    nlp.set_error_handler(lambda name, pipe, docs, error: failed.extend(doc.text for doc in docs))
    monkeypatch.setattr(reading, "MAX_TOKENS", 4)

    def stream():
        yield from ["Bo left.", TEXTS[0], "Hi", "Go."]
        raise OSError("The disk is gone.")

    with pytest.raises(OSError, match="gone"):
        for doc in nlp.pipe(stream(), batch_size=2):
            done.append(doc.text)
    assert (done, failed) == (["Bo left.", "Hi", "Go."], [TEXTS[0]])


def test_heads_go_to_the_device_to_learn_and_come_back_to_decide(make_toy, monkeypatch):
    nlp, moves = make_toy(), []
    network = nlp.get_pipe("split_antecedent").network
    network.device = META
    monkeypatch.setattr(network.modules.heads, "to", lambda device: moves.append(device.type))
    Trainer(network)
    nlp(TEXTS[0])
    assert (moves[0], set(moves[1:])) == ("meta", {"cpu"})


@pytest.mark.parametrize("was_on", [True, False])
def test_the_garbage_collector_is_left_as_it_was(make_toy, was_on):
    (gc.enable if was_on else gc.disable)()
    try:
        assert [gc.isenabled() for _ in make_toy().pipe(TEXTS[:2])] == [was_on] * 2
    finally:
        gc.enable()
