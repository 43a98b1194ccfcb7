import pytest
import torch
from markup import toy_documents

from spacy_anaphora.models.decisions import Decision, Role
from spacy_anaphora.models.heads import Candidates
from spacy_anaphora.models.layers import end_to_end
from spacy_anaphora.models.ranker import decode as ranker_decode
from spacy_anaphora.models.ranker.decode import rank_clusters
from spacy_anaphora.models.ranker.memory import Memory
from spacy_anaphora.text.reading import read


def test_deciding_in_blocks_equals_deciding_one_by_one(make_toy, monkeypatch):
    monkeypatch.setattr(ranker_decode, "_OPENING_BLOCKS", 1)
    nlp = make_toy()
    network = nlp.get_pipe("split_antecedent").network
    text = read(nlp.make_doc(" ".join(document.text for document in toy_documents() * 2))).text
    with torch.no_grad():
        vectors = network.encoder(text)
        detector = network.head("mention_detector")
        spans = list(detector.decode(text, detector(text, vectors), 0.01))

    def decide(block):
        logits, roles = torch.zeros(len(spans)), [Role.FREE] * len(spans)
        ranker, calibration = network.head("cluster_ranker"), network.calibration
        batch = [Candidates(text, vectors, spans, logits, roles)]
        return rank_clusters(ranker, batch, calibration, 0.3, False, block)[0]

    together, alone = decide(1000), decide(1)
    assert any(decision.antecedent is not None for decision in alone)
    assert [d.cluster for d in together] == [d.cluster for d in alone]
    assert [d.probability for d in together] == pytest.approx(
        [d.probability for d in alone], abs=1e-4
    )


def test_a_salient_entity_stays_in_reach():
    decisions = [Decision((i, i + 1), i, i < 5, "person", 0 if i < 5 else i) for i in range(5000)]
    memory = Memory()
    for oldest in range(0, 5000, 100):
        recalled = memory.recall(decisions, oldest)
    assert {0, 4} <= set(recalled)
    assert len(recalled) < 100


def test_vectors_are_joined_without_a_copy_only_where_they_follow_each_other():
    whole = torch.arange(24.0).view(8, 3)
    first, second, third = whole.split([2, 5, 1])
    with torch.no_grad():
        assert end_to_end([second, third]).data_ptr() == second.data_ptr()
        for parts in ([second, third], [first, third], [second, first], [first, second.clone()]):
            assert end_to_end(parts).equal(torch.cat(parts))
