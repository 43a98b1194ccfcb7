"""A corpus that is encoded once, to be resolved many times with different settings."""

import random
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any

import spacy
import torch
from spacy.language import Language
from spacy.tokens import Doc
from torch import Tensor
from tqdm import tqdm

from ..annotation import from_doc
from ..annotation.results import Plural, read_results, write_results
from ..annotation.stamps import DETECTOR, RANKER, SPLIT
from ..metrics import project_response, score_documents, with_expletives
from ..models.encoder_layers import Batch
from ..models.groups import FoundGroup
from ..models.network import ENCODER, Network
from ..models.passage import Passage
from ..models.resolve import make_request, resolve
from ..models.split.stage import Entities, propose_groups
from ..pipeline.batching import doc_batches
from ..records import Document
from ..text.reading import read
from ..text.words import Bounds
from .arithmetic import prefer_cuda
from .data.readers import create_corpus, with_turns
from .train import shared_network


class Resolver:
    """A set of weights, loaded once for several corpora."""

    def __init__(self, weights: str | Language, encoder: str | None = None) -> None:
        """`weights` is a pipe's setting, or a pipeline that has them."""
        if isinstance(weights, Language):
            self.nlp = weights
        else:
            prefer_cuda()
            self.nlp = spacy.blank("en")
            self.nlp.add_pipe(SPLIT, config={"weights": weights, "encoder": encoder})
        self.network: Network = shared_network(self.nlp)
        self.precision = self.network.precision_for("auto")

    def encode(self, docs: Sequence[Doc], name: str) -> list[Tensor]:
        batches = doc_batches(tqdm(docs, desc=name, unit="doc", mininterval=10), len(docs))
        inputs = (Batch(list(map(read, batch)), self.precision) for batch in batches)
        return [words for batch in inputs for words in self.network.layers[ENCODER].predict(batch)]

    def run(
        self, docs: Sequence[Doc], vectors: Sequence[Tensor], stage: str, threshold: float | None
    ) -> None:
        """Write the results of the split scorer, or of the detector and the ranker."""
        requests = [make_request(doc, SPLIT if stage == SPLIT else DETECTOR, stage) for doc in docs]
        found = resolve(
            self.network, requests, vectors, {stage: threshold}, self.precision != "fp32"
        )
        for doc, results in zip(docs, found, strict=True):
            write_results(doc, results, stage)


class Trial:
    def __init__(
        self,
        resolver: Resolver,
        path: Path,
        *,
        raw: bool = False,
        turns: bool = False,
        limit: int = 0,
        seed: int | None = None,
        only: Callable[[Document], object] = bool,
    ) -> None:
        """`limit` keeps the first documents, or with a `seed` random ones. `only` tests a key.

        With `turns`, raw text has its speakers.
        """
        self.resolver = resolver
        examples = list(create_corpus(path, raw=raw)(resolver.nlp))
        if seed is not None:
            random.Random(seed).shuffle(examples)
        pairs = [(from_doc(own.reference), own.predicted) for own in examples[: limit or None]]
        self.keys = [with_expletives(key) for key, _ in pairs if only(key)]
        self.docs = [with_turns(doc, key) if turns else doc for key, doc in pairs if only(key)]
        self.vectors = resolver.encode(self.docs, path.name)

    def rank(self, threshold: float | None = None) -> "Trial":
        self.resolver.run(self.docs, self.vectors, RANKER, threshold)
        return self

    def resolve_plurals(self, threshold: float | None = None) -> "Trial":
        self.resolver.run(self.docs, self.vectors, SPLIT, threshold)
        return self

    @torch.no_grad()
    def proposals(
        self, anaphors: Sequence[Collection[Bounds]] | None = None
    ) -> list[list[tuple[FoundGroup, Plural]]]:
        """Each Doc's groups, however unlikely: of its `anaphors`, or of the scorer's own."""
        tables = [
            Entities(
                Passage(read(doc), words, None, read_results(doc, [RANKER])),
                anaphors[i] if anaphors else None,
            )
            for i, (doc, words) in enumerate(zip(self.docs, self.vectors, strict=True))
        ]
        found = propose_groups(self.resolver.network, tables, self.resolver.precision != "fp32")
        return [
            [(group, own.plural(group)) for group in groups]
            for own, groups in zip(tables, found, strict=True)
        ]

    def responses(self) -> list[Document]:
        """On the keys' words."""
        pairs = zip(self.keys, self.docs, strict=True)
        return [project_response(key, from_doc(doc, key.name)) for key, doc in pairs]

    def scores(self, **options: Any) -> dict[str, Any]:
        return score_documents(self.keys, self.responses(), **options)
