import pytest
import torch
from markup import toy_documents

from spacy_anaphora.models.heads import Candidates
from spacy_anaphora.models.ranker import characters
from spacy_anaphora.models.ranker import decode as ranker_decode
from spacy_anaphora.models.ranker.choice import Decision, Role
from spacy_anaphora.models.ranker.decode import rank_clusters
from spacy_anaphora.models.ranker.memory import Memory
from spacy_anaphora.text.reading import read
from spacy_anaphora.text.words import Text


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


@pytest.fixture
def join(monkeypatch):
    monkeypatch.setattr(characters, "_LEAST_MENTIONS", 0)

    def entities(*mentions, threshold=0.4, quoted=()):
        """Each mention is its text, or its text and the index of its antecedent."""
        words, decisions, texts = [], [], []
        for i, mention in enumerate(mentions):
            text, antecedent = (mention, None) if isinstance(mention, str) else mention
            start = len(words)
            words += [*text.split(), "went"]
            cluster = i if antecedent is None else decisions[antecedent].cluster
            bounds, head = (start, len(words) - 1), len(words) - 2
            decisions.append(
                Decision(bounds, head, text[0].isupper(), "person", cluster, antecedent)
            )
            texts.append(text)
        size, inside = len(words), {decisions[i].head for i in quoted}
        quotations = tuple(int(i in inside) for i in range(size))
        read = Text(tuple(words), (True,) * size, (0,) * size, ("",) * size, quotations)
        characters.join_characters(read, decisions, threshold)
        found = {}
        for text, decision in zip(texts, decisions, strict=True):
            found.setdefault(decision.cluster, []).append(text)
        return list(found.values())

    return entities


def test_a_name_rejoins_its_character(join):
    assert join("Ada Finch", "Tom", "Ada", ("she", 2), "Miss Finch") == [
        ["Ada Finch", "Ada", "she", "Miss Finch"],
        ["Tom"],
    ]


def test_one_wrong_link_does_not_merge_two_characters(join):
    assert join("Tom", ("he", 0), ("Ned", 1), ("him", 2), ("Ned", 2)) == [
        ["Tom", "he"],
        ["Ned", "him", "Ned"],
    ]


def test_relatives_stay_apart(join):
    names = ["Mr. Finch", "Mrs. Finch", "Miss Finch", "Sir Hugo Bell", "Sir Ned Bell", "Bell"]
    assert join(*names) == [[name] for name in names]


def test_a_stranger_takes_the_name_that_links_to_him(join):
    assert join("Tom", "a stranger", ("he", 1), ("Tom", 2)) == [["Tom", "a stranger", "he", "Tom"]]


def test_a_high_threshold_stops_joins_by_name(join):
    assert join("Tom", "Tom", threshold=0.99) == [["Tom"], ["Tom"]]


def test_the_narrator_is_one_entity_and_not_whoever_spoke_last(join):
    assert join("I", "Tom", ("I", 1), ("my", 2), quoted=[2]) == [["I", "my"], ["Tom", "I"]]


def test_the_narrator_is_the_character_who_is_only_spoken_to(join):
    mentions = ["I", "Tom", *["Ned"] * 5, ("you", 6)]
    assert join(*mentions, quoted=range(2, 8)) == [["I", *["Ned"] * 5, "you"], ["Tom"]]
