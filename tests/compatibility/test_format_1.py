"""What format 1 stored must open in every later version. Never regenerate these fixtures."""

from pathlib import Path

import spacy
from markup import clusters, plurals, toy_documents
from spacy.tokens import DocBin

from spacy_anaphora.corpus import read_corpus

FIXTURES = Path(__file__).parent / "format_1"


def check(doc):
    assert clusters(doc) == [["Bo", "he"], ["Liz", "her"], ["They"]]
    assert plurals(doc) == [("They", ["Bo", "Liz"])]
    assert all(0.9 < score <= 1 for entity in doc._.discourse_entities for score in entity.scores)


def test_a_saved_pipeline():
    check(spacy.load(FIXTURES / "pipeline")("Bo called Liz and he hugged her. They sang."))


def test_predictions_in_a_docbin():
    vocab = spacy.blank("en").vocab
    docs = list(DocBin().from_disk(FIXTURES / "predictions.spacy").get_docs(vocab))
    check(docs[2])
    assert [span.text for span in docs[0].spans["non_referring"]] == ["It"]


def test_corpora():
    for name in ("corpus.spacy", "corpus.jsonl"):
        assert read_corpus(FIXTURES / name) == toy_documents()
