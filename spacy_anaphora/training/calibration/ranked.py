"""Labelled documents as the frozen encoder and ranker read them, for the heads on who is who."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import torch
from spacy.tokens import Doc
from torch import Tensor

from ...annotation.stamps import DETECTOR
from ...corpus import read_corpus
from ...formats.tokenizer import word_spans
from ...models.decisions import Decision
from ...models.passage import Passage
from ...models.ranker.stage import rank_mentions
from ...models.resolve import make_request, resolve
from ...records import Document
from ..data.readers import make_example
from ..licences import is_non_commercial
from ..trial import Resolver

# Each corpus, with the most documents to take.
CORPORA = {"train.spacy": 150, "tne.jsonl": 400, "litbank.jsonl": 80, "casts_train.jsonl": 40}


@dataclass
class Ranked:
    key: Document
    passage: Passage
    # The ranker's own.
    decisions: list[Decision]

    @cached_property
    def key_words(self) -> list[int]:
        """For each word that the model reads, the key's word."""
        starts, reading = [start for start, _ in word_spans(self.key)], self.passage.reading
        offsets = (reading.surface.offset(piece.first, piece.start) for piece in reading.pieces)
        return [bisect_right(starts, offset) - 1 for offset in offsets]


def read_ranked(resolver: Resolver, data: Path) -> list[Ranked]:
    """Of the corpora that the folder has."""
    documents: list[Ranked] = []
    for name, limit in CORPORA.items():
        if (data / name).exists():
            keys = [key for key in read_corpus(data / name) if not is_non_commercial(key)][:limit]
            docs = [make_example(resolver.nlp, key).predicted for key in keys]
            documents += ranked(resolver, keys, docs, resolver.encode(docs, name))
    return documents


@torch.no_grad()
def ranked(
    resolver: Resolver, keys: Sequence[Document], docs: Sequence[Doc], vectors: Sequence[Tensor]
) -> Iterator[Ranked]:
    network, reduced = resolver.network, resolver.precision != "fp32"
    for key, doc, words in zip(keys, docs, vectors, strict=True):
        request = make_request(doc, DETECTOR, DETECTOR)
        if request.reading.tokens:
            (known,) = resolve(network, [request], [words], {}, reduced)
            (scores,) = network.layer(DETECTOR).predict(([request.reading.text], [words], reduced))
            passage = Passage(request.reading, words, scores, known)
            threshold = network.calibration.link_threshold
            ((_, decisions),) = rank_mentions(network, [passage], threshold, reduced)
            yield Ranked(key, Passage(request.reading, words, None, known), decisions)
