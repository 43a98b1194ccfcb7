"""How far a nameless chain's word vectors resemble those of the people around it."""

from collections.abc import Iterator, Mapping

import numpy as np
import torch

from ..decisions import Decision, pronoun_of
from ..linear import times
from ..passage import Passage
from .strands import LEAST_TIE, Strand, Tie

# A chain's first mentions are compared with so many mentions of people on either side of each.
_FIRST_MENTIONS, _AROUND = 20, 40
# A rare form's mean vector is drawn to the mean of all, as if by so many mentions.
_SMOOTHING = 5


def resemblances(
    passage: Passage, decisions: list[Decision], people: Mapping[int, Strand]
) -> Iterator[Tie]:
    """The cosine between the pooled vectors of a chain and of another strand there."""
    order = np.array(sorted(i for strand in people.values() for i in strand.mentions))
    if not len(order):
        return
    vectors = _without_form(passage, [decisions[i] for i in order])
    owners = np.array([decisions[i].cluster for i in order])
    for first, strand in people.items():
        if strand.name:
            continue
        own = np.searchsorted(order, strand.mentions[:_FIRST_MENTIONS])
        near = np.unique((own[:, None] + np.arange(-_AROUND, _AROUND)).clip(0, len(order) - 1))
        others = np.unique(owners[near])
        pooled = times(others[:, None] == owners[near], vectors[near])
        cosines = times(_unit(pooled), _unit(vectors[own].sum(0)))
        for other, cosine in zip(others.tolist(), cosines.tolist(), strict=True):
            if cosine >= LEAST_TIE:
                yield first, other, "resembles", cosine


def _without_form(passage: Passage, mentions: list[Decision]) -> np.ndarray:
    """Each head's vector, less what it shares with every "him", or every name, or description."""
    text, words = passage.reading.text, passage.words
    heads = words[[mention.head for mention in mentions]].float()
    vectors = torch.nn.functional.layer_norm(heads, words.shape[1:]).cpu().numpy()
    forms = [
        text.words[m.head].lower() if pronoun_of(text, m) else str(m.is_name) for m in mentions
    ]
    _, kinds, counts = np.unique(forms, return_inverse=True, return_counts=True)
    sums = times(
        np.eye(len(counts), dtype=np.float32)[kinds].T, vectors
    ) + _SMOOTHING * vectors.mean(0)
    return _unit(vectors - (sums / (counts[:, None] + _SMOOTHING)).astype(np.float32)[kinds])


def _unit(vectors: np.ndarray) -> np.ndarray:
    scaled: np.ndarray = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
    return scaled
