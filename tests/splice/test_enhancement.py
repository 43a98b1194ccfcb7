from copy import deepcopy

import pytest

from spacy_anaphora.records import Mention, NonReferring, Sentence
from spacy_anaphora.splice.classifier import Classifier
from spacy_anaphora.splice.enhancement import Scored, add_singletons, score_corpus
from spacy_anaphora.splice.sources import find_trees


def added(document, *spans, probability=0.9):
    candidates = [Scored(Mention(*span), probability, True) for span in spans]
    new = add_singletons(document, candidates, 0.5).entities[len(document.entities) :]
    return [(mention.start, mention.end) for entity in new for mention in entity.mentions]


def test_gold_chains_are_untouched_and_ids_are_new(document):
    gold = document("a b c d e f", [(0, 1), (4, 5)])
    before = deepcopy(gold)
    enhanced = add_singletons(gold, [Scored(Mention(2, 4), 0.5, True)], 0.5)
    assert gold == before
    assert enhanced.entities[:-1] == before.entities
    assert (enhanced.entities[-1].id, enhanced.entities[-1].mentions) == ("2", [Mention(2, 4)])


def test_unlikely_candidates_are_left_out(document):
    assert added(document("a b"), (0, 1), probability=0.49) == []


def test_a_singleton_may_nest_with_a_markable_but_not_repeat_or_cross_it(document):
    gold = document("a b c d e f", [(1, 4), (5, 6)])
    assert added(gold, (1, 4), (0, 2), (3, 5), (2, 3), (0, 5), (1, 2)) == [(0, 5), (1, 2), (2, 3)]


def test_non_referring_expressions_and_sentences_are_respected(document):
    gold = document(
        "It rains Bees hide",
        non_referring=[NonReferring(Mention(0, 1))],
        sentences=[Sentence(0, 2), Sentence(2, 4)],
    )
    assert added(gold, (0, 1), (1, 3), (2, 3)) == [(2, 3)]


def test_sentences_come_from_the_trees_but_never_cut_a_markable(document, tmp_path):
    pytest.importorskip("xgboost")
    (tmp_path / "test.ptb").write_text("(NP (NN a) (NN b)) (NP (NN c)) (NP (NN d))")
    documents = [document("a b c d", [(0, 1), (2, 4)])]
    ((found, _),) = score_corpus(documents, find_trees(documents, tmp_path), Classifier.load())
    assert found.sentences == [Sentence(0, 2), Sentence(2, 4)]


def test_candidates_that_split_a_word_are_counted(document, tmp_path, caplog):
    pytest.importorskip("xgboost")
    (tmp_path / "test.ptb").write_text("(NP (NN ice) (HYPH -) (NN cream))")
    documents = [document("ice-cream")]
    ((_, scored),) = score_corpus(documents, find_trees(documents, tmp_path), Classifier.load())
    assert [candidate.mention for candidate in scored] == [Mention(0, 1)]
    assert "left out 1 candidates" in caplog.text
