"""What format 1 stored must open in every later version. Never regenerate these fixtures."""

from pathlib import Path

import pytest
import spacy
from markup import clusters, plurals, toy_documents
from spacy.tokens import Doc, DocBin

from spacy_anaphora.corpus import read_corpus

FIXTURES = Path(__file__).parent / "format_1"
TEXT = "Bo called Liz and he hugged her. They sang."


def check(doc):
    assert clusters(doc) == [["Bo", "he"], ["Liz", "her"], ["They"]]
    assert plurals(doc) == [("They", ["Bo", "Liz"])]
    assert all(0.9 < score <= 1 for entity in doc._.discourse_entities for score in entity.scores)


def test_a_saved_pipeline():
    check(spacy.load(FIXTURES / "pipeline")(TEXT))


def test_predictions_in_a_docbin():
    vocab = spacy.blank("en").vocab
    docs = list(DocBin().from_disk(FIXTURES / "predictions.spacy").get_docs(vocab))
    check(docs[2])
    assert [span.text for span in docs[0].spans["non_referring"]] == ["It"]


def test_corpora():
    for name in ("corpus.spacy", "corpus.jsonl"):
        assert read_corpus(FIXTURES / name) == toy_documents()


@pytest.mark.parametrize(
    ("name", "pipe", "scores"),
    [
        ("stay_together", "split_antecedent", [1, 1, 1, 0.999]),
        ("splice", "cluster_ranker", [0.999, 1, 0.992, 0.997]),
    ],
)
def test_the_papers_weights(name, pipe, scores):
    nlp = spacy.blank("en")
    encoder = FIXTURES / "pipeline/cluster_ranker/encoder"
    nlp.add_pipe(pipe, config={"weights": str(FIXTURES / name), "encoder": str(encoder)})
    doc = nlp(TEXT)
    assert clusters(doc)[:2] == [["Bo", "he"], ["Liz", "her"]]
    found = [score for entity in doc._.discourse_entities[:2] for score in entity.scores]
    assert found == pytest.approx(scores, abs=0.002)


def test_a_saved_config_that_names_other_sizes_is_corrected(tmp_path):
    """Format 1 saved the default's sizes and encoder, whatever the weights had."""
    untrue = {"components.split_antecedent.model.hidden": 128}
    spacy.load(FIXTURES / "pipeline", config=untrue).to_disk(tmp_path)
    resaved = spacy.load(tmp_path)
    assert resaved.config["components"]["split_antecedent"]["model"]["hidden"] == 16
    check(resaved(TEXT))


def test_joined_predictions_are_refused_and_resolved_again():
    nlp = spacy.load(FIXTURES / "pipeline")
    docs = list(DocBin().from_disk(FIXTURES / "predictions.spacy").get_docs(nlp.vocab))
    joined = Doc.from_docs(docs[1:3])
    with pytest.raises(ValueError, match="Run the anaphora pipes"):
        clusters(joined)
    assert clusters(nlp(joined)) == clusters(nlp(joined.text))
