import pytest

from spacy_anaphora.records import Document, Entity, Mention, Word
from spacy_anaphora.splice.penn import read_penn


@pytest.fixture
def tree():
    """Reads one bracketed tree."""

    def read(text):
        (found,) = read_penn(text, "test.ptb")
        return found

    return read


@pytest.fixture
def document():
    """Makes a document of spaced words; each chain is a list of (start, end)."""

    def make(text, *chains, name="test", **fields):
        words = [Word(form, line=line) for line, form in enumerate(text.split(), 1)]
        entities = [
            Entity(str(number), [Mention(*span) for span in chain])
            for number, chain in enumerate(chains, 1)
        ]
        return Document(name, words, entities=entities, path=f"{name}.conll", **fields)

    return make


@pytest.fixture
def bees(tmp_path):
    """A corpus in OntoGUM's manner, and the folder of its trees."""
    corpus, trees = tmp_path / "bees.conll", tmp_path / "trees"
    words = "Ann sold the honey of her bees . She bought a boat ."
    marks = {0: "(1)", 5: "(1)", 8: "(1)"}
    rows = [f"{n}\t{word}\t{marks.get(n, '_')}" for n, word in enumerate(words.split())]
    corpus.write_text("\n".join(["# begin document ", *rows, "# end document", ""]))
    trees.mkdir()
    (trees / "bees.ptb").write_text(
        """(ROOT (S (NP-SBJ (NNP Ann)) (VP (VBD sold)
             (NP (NP (DT the) (NN honey)) (PP (IN of) (NP (PRP$ her) (NNS bees))))) (. .)))
           (ROOT (S (NP-SBJ (PRP She)) (VP (VBD bought) (NP (DT a) (NN boat))) (. .)))"""
    )
    return corpus, trees
