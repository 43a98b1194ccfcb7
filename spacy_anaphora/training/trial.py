"""A corpus that is encoded once, to be resolved many times with different settings."""

from pathlib import Path
from typing import Any

import spacy
import torch
from tqdm import tqdm

from ..annotation import from_doc
from ..annotation.view import forget_view
from ..metrics import project_response, score_documents, with_expletives
from ..models.network import SPLIT, Network
from ..pipeline.analysis import Analysis
from ..pipeline.cluster_ranker import rank_mentions
from ..pipeline.split_antecedent import resolve_plurals
from ..records import Document
from .readers import create_corpus
from .train import shared_network


class Resolver:
    """A set of weights, loaded once for several corpora."""

    def __init__(self, weights: str, encoder: str | None) -> None:
        spacy.prefer_gpu()
        self.nlp = spacy.blank("en")
        self.nlp.add_pipe(SPLIT, config={"weights": weights, "encoder": encoder})
        self.shared = shared_network(self.nlp)
        self.network: Network = self.shared.network


class Trial:
    def __init__(self, resolver: Resolver, path: Path, *, raw: bool = False) -> None:
        self.network = resolver.network
        examples = list(create_corpus(path, raw=raw)(resolver.nlp))
        self.keys = [with_expletives(from_doc(example.reference)) for example in examples]
        self.analyses = [Analysis(e.predicted, resolver.shared, SPLIT) for e in examples]
        for analysis in tqdm(self.analyses, desc=path.name, unit="doc", mininterval=10):
            analysis.vectors  # noqa: B018

    @torch.no_grad()
    def rank(self, threshold: float | None = None) -> "Trial":
        for analysis in self.analyses:
            rank_mentions(analysis, self.network, threshold)
        return self

    @torch.no_grad()
    def resolve_plurals(self, threshold: float | None = None) -> "Trial":
        for analysis in self.analyses:
            resolve_plurals(analysis, self.network, threshold)
        return self

    def responses(self) -> list[Document]:
        """On the keys' words."""
        responses = []
        for key, analysis in zip(self.keys, self.analyses, strict=True):
            forget_view(analysis.doc)
            responses.append(project_response(key, from_doc(analysis.doc, key.name)))
        return responses

    def scores(self, **options: Any) -> dict[str, Any]:
        return score_documents(self.keys, self.responses(), **options)
