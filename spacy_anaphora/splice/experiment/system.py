"""A trained system on one part of the data, with candidates of our choosing."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from spacy.tokens import Doc

from ...annotation.stamps import CANDIDATES, DETECTOR
from ...metrics import Counts, count_documents, score_counts
from ...metrics.counts import Name, score_of
from ...records import Document
from ...text.reading import read
from ...text.words import Bounds, text_order
from ...training.trial import Resolver, Trial

# One set of spans for each document, in tokens.
Spans = list[set[Bounds]]
DocumentCounts = list[dict[Name, Counts]]


class Run:
    """The documents are encoded once, and can then be resolved many times."""

    @torch.no_grad()
    def __init__(self, resolver: Resolver, path: Path) -> None:
        self.trial = trial = Trial(resolver, path)
        pairs = list(zip(trial.keys, trial.docs, strict=True))
        self.markables = [_gold_spans(key, doc, least=2) for key, doc in pairs]
        self.mentions = [_gold_spans(key, doc, least=1) for key, doc in pairs]
        self._detector = resolver.network.head(DETECTOR)
        self._readings = [read(doc) for doc in trial.docs]
        texts = [reading.text for reading in self._readings]
        self._scores = self._detector.predict(texts, trial.vectors, resolver.precision != "fp32")

    def detect(self, threshold: float) -> Spans:
        detected = []
        for reading, scores in zip(self._readings, self._scores, strict=True):
            found = self._detector.decode(reading.text, scores, threshold)
            detected.append({(span.start, span.end) for span in map(reading.span, found)})
        return detected

    def resolve(self, candidates: Spans, link_threshold: float) -> list[Document]:
        for doc, own in zip(self.trial.docs, candidates, strict=True):
            doc.spans[CANDIDATES] = [doc[start:end] for start, end in sorted(own, key=text_order)]
        return self.trial.rank(link_threshold).responses()

    def count(self, responses: Sequence[Document]) -> DocumentCounts:
        """As the CoNLL-2012 task scores: exact spans, and no singletons on either side."""
        return count_documents(
            self.trial.keys, responses, singletons=False, split_antecedents=False
        )

    def conll(self, candidates: Spans, link_threshold: float) -> float:
        return float(score_counts(self.count(self.resolve(candidates, link_threshold)))["conll"])


def score_spans(found: Spans, gold: Spans) -> dict[str, Any]:
    """Precision, recall and F1."""
    right = sum(len(own & key) for own, key in zip(found, gold, strict=True))
    counts = Counts(right, sum(map(len, found)), right, sum(map(len, gold)))
    return score_of(counts)._asdict()


def _gold_spans(key: Document, doc: Doc, *, least: int) -> set[Bounds]:
    """The mentions of the entities that have at least `least`."""
    tokens = [token.i for token in doc if not token.is_space]
    return {
        (tokens[mention.start], tokens[mention.end - 1] + 1)
        for entity in key.entities
        if len(entity.mentions) >= least
        for mention in entity.mentions
    }
