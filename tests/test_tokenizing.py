import pytest
import spacy

from spacy_anaphora.tokenizing import make_doc


@pytest.mark.parametrize("run", ["!" * 20_000, "=?" * 5000, "Ann" + "'s" * 2000, "😀" * 900])
def test_a_run_of_marks_reaches_the_tokenizer_in_short_pieces(run):
    nlp = spacy.blank("en")
    tokenizer, lengths = nlp.tokenizer, []
    nlp.tokenizer = lambda text: lengths.append(len(text)) or tokenizer(text)
    text = f" Ann didn't  go.\n{run} She sat. "
    doc = make_doc(nlp, text)
    assert doc.text == text
    assert [t.text for t in doc[:4]] == [" ", "Ann", "did", "n't"]
    assert [t.text for t in doc[-3:]] == ["She", "sat", "."]
    assert max(lengths) < 100


def test_rules_and_long_addresses_keep_their_tokens():
    nlp = spacy.blank("en")
    text = f"{'=' * 200} https://example.org/{'a/b?c=d&' * 50} {'a' * 5000}"
    assert [t.text for t in make_doc(nlp, text)] == [t.text for t in nlp.make_doc(text)]
