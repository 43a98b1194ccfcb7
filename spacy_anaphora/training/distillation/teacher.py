"""Run the teacher once: its labels for unlabelled text, and its word vectors for all the text."""

from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor
from tqdm import tqdm

from ...annotation import from_doc
from ...corpus import write_corpus
from ...encoder.pretrained import write_tensors
from ...models.network import SPLIT, Network
from ...pipeline.analysis import Analysis
from ...pipeline.cluster_ranker import rank_mentions
from ...pipeline.split_antecedent import resolve_plurals
from ...records import Document
from ..prepare import held_out_sources
from ..readers import create_corpus
from ..trial import Resolver
from .imitation import METRIC, input_layers, vectors_key
from .texts import sample_passages

# Groups are missed more often than they are invented, so the rest are no safe negatives.
_LEAST_GROUP_PROBABILITY = 0.08
_SURE_MEMBER = 0.4


@torch.no_grad()
def teach(
    weights: str, texts: Path, plurals: Path, data: Path, words: int, encoder: str | None
) -> None:
    """Add silver.spacy and teacher.safetensors to the folder `data`."""
    resolver = Resolver(weights, encoder)
    tensors = {METRIC: _metric(resolver.network)}
    labelled = [example.predicted for example in create_corpus(data / "train.spacy")(resolver.nlp)]
    passages = sample_passages(texts, held_out_sources(plurals), words)
    if not passages:
        raise ValueError(f"{texts}: there is no text in novels/*.txt or web/*.jsonl.")
    silver = []
    for number, doc in enumerate(tqdm([*labelled, *passages], unit="doc", mininterval=10)):
        is_text = isinstance(doc, str)
        analysis = Analysis(resolver.nlp.make_doc(doc) if is_text else doc, resolver.shared, SPLIT)
        tensors[vectors_key(analysis.reading.text)] = analysis.vectors.to("cpu", torch.float16)
        if is_text:
            silver.append(_label(analysis, resolver.network, f"silver-{number}"))
    write_corpus(silver, data / "silver.spacy")
    write_tensors(tensors, data / "teacher.safetensors")


def _label(analysis: Analysis, network: Network, name: str) -> Document:
    rank_mentions(analysis, network)
    resolve_plurals(analysis, network, _LEAST_GROUP_PROBABILITY)
    document = from_doc(analysis.doc, name)
    plurals = analysis.doc._.plural_entities
    groups = [
        group if min(plural.scores) >= _SURE_MEMBER else replace(group, members=(), kind="unsure")
        for group, plural in zip(document.groups, plurals, strict=True)
    ]
    return replace(document, groups=groups)


def _metric(network: Network) -> Tensor:
    """[width, width]: how much each direction of a word vector matters to the heads."""
    width = network.encoder.width
    blocks = [layer.weight.view(-1, width) for layer in input_layers(network).values()]
    return torch.stack([rows.T @ rows / rows.square().sum() for rows in blocks]).sum(0).cpu()
