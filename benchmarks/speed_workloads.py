"""The texts that speed.py times, and the score of the results on GUM."""

import re
from pathlib import Path

import spacy
from spacy.tokens import DocBin

from spacy_anaphora import from_doc
from spacy_anaphora.corpus import read_corpus
from spacy_anaphora.metrics import project_response, score_documents
from spacy_anaphora.records import Document

PASSAGE_SENTENCES = 2
# fastcoref scores every pair of a text's pieces, so a whole novel would not fit in memory.
FASTCOREF_NOVEL_WORDS = 1500


def passages(corpus: Path, count: int, size: int = PASSAGE_SENTENCES) -> list[str]:
    """Runs of `size` sentences, spread evenly over the corpus."""
    found = []
    for document in read_corpus(corpus):
        sentences = document.sentences
        for first, last in zip(sentences[::size], sentences[size - 1 :: size], strict=False):
            words = document.words[first.start : last.end]
            found.append("".join(word.form + word.space for word in words).strip())
    return found[:: max(len(found) // count, 1)][:count]


def novel_parts(path: Path, words: int) -> list[str]:
    """The novel's first `words` words, in the parts that fastcoref reads."""
    spaced = re.findall(r"\S+\s*", path.read_text(encoding="utf-8"))[:words]
    step = FASTCOREF_NOVEL_WORDS
    return ["".join(spaced[i : i + step]) for i in range(0, len(spaced), step)]


def count_words(texts: list[str]) -> int:
    """Tokens that are not whitespace, so punctuation counts, as it does in GUM."""
    return sum(not token.is_space for doc in spacy.blank("en").pipe(texts) for token in doc)


def conll_f1(keys: list[Document], predictions: Path) -> float:
    docs = DocBin().from_disk(predictions).get_docs(spacy.blank("en").vocab)
    responses = [
        project_response(key, from_doc(doc, key.name)) for key, doc in zip(keys, docs, strict=True)
    ]
    return 100 * score_documents(keys, responses, split_antecedents=False)["conll"]
