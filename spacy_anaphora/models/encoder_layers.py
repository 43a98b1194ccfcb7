"""The encoder slot as a Thinc layer: Docs' readings in, [words, width] tensors out.

At inference they are on the CPU.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NoReturn

import torch
from spacy.tokens import Doc
from thinc.api import Model, torch2xp, xp2torch
from torch import Tensor

from ..encoder.arrival import Arrival
from ..encoder.base import Encoder
from ..text.reading import Reading

Backprop = Callable[[Sequence[Tensor]], None]

_MAX_UNREAD_WORDS = 8


@dataclass(frozen=True)
class Batch:
    readings: Sequence[Reading]
    precision: str = "fp32"
    # Whether a later pipe will ask for the same vectors.
    keep: bool = False


def encoder_model(module: type, **settings: Any) -> Model[Batch, list[Tensor]]:
    """A layer for an `Encoder` of the class `module`, which is built when weights are needed."""
    attrs = {"module": module, "settings": settings}
    return Model(module.__name__, _encode, attrs=attrs, dims={"nO": None})


def with_tok2vec(tok2vec: Model) -> Model[Batch, list[Tensor]]:
    """A layer for any model that gives a Doc one vector a token."""
    refs: dict[str, Model | None] = {"tok2vec": tok2vec}
    return Model("word_vectors", _gather, layers=[tok2vec], refs=refs, dims={"nO": None})


def _encode(layer: Model, batch: Batch, is_train: bool) -> tuple[list[Tensor], Backprop]:
    encoder = layer.shims[0].module  # type: ignore[attr-defined]
    found = (own.wait() for own in fetch_vectors(encoder, batch))
    outputs = [next(found) if r.tokens else torch.zeros(0, encoder.width) for r in batch.readings]
    return outputs, no_backprop


@torch.no_grad()
def fetch_vectors(encoder: Encoder, batch: Batch) -> list[Arrival]:
    """For the readings that have words. It does not wait for a GPU."""
    texts = [reading.text for reading in batch.readings if reading.tokens]
    return (
        encoder.memo.fetch(texts, batch.precision, encoder.encode, keep=batch.keep) if texts else []
    )


def no_backprop(gradient: Any) -> NoReturn:
    raise ValueError("Decisions have no gradient, and the losses need the gold. Use `pipe.update`.")


def _gather(layer: Model, batch: Batch, is_train: bool) -> tuple[list[Tensor], Backprop]:
    tok2vec, readings = layer.get_ref("tok2vec"), batch.readings
    if not any(len(reading.doc) for reading in readings):
        return [torch.zeros(0, layer.get_dim("nO")) for _ in readings], lambda gradients: None
    for reading in () if is_train else readings:
        _check_upstream(tok2vec, reading)
    # A listener needs the very batch that its upstream pipe had.
    arrays, backprop_tok2vec = tok2vec([reading.doc for reading in readings], is_train)
    tables = [xp2torch(array) for array in arrays]
    rows = [torch.tensor(r.tokens, dtype=torch.long, device=tables[0].device) for r in readings]

    def backprop(gradients: Sequence[Tensor]) -> None:
        sums = [torch.zeros_like(table) for table in tables]
        for total, index, gradient in zip(sums, rows, gradients, strict=True):
            total.index_add_(0, index, gradient)
        backprop_tok2vec([torch2xp(total, ops=layer.ops) for total in sums])

    words = [table[index] for table, index in zip(tables, rows, strict=True)]
    return words if is_train else [own.cpu() for own in words], backprop


def _check_upstream(tok2vec: Model, reading: Reading) -> None:
    """Where its upstream pipe has left nothing, a listener silently gives zeros."""
    doc, names = reading.doc, {node.name for node in tok2vec.walk()}
    if reading.tokens and "tok2vec-listener" in names and not doc.tensor.size:
        raise ValueError(
            "This pipe listens to a tok2vec pipe, and the Doc has no tensor. Put that pipe first."
        )
    if not reading.tokens or "transformer-listener" not in names:
        return
    data = doc._.trf_data if Doc.has_extension("trf_data") else None
    if data is None:
        raise ValueError(
            "This pipe listens to a transformer, and the Doc has no trf_data. Put the transformer "
            "pipe before it, and source or enable the two together."
        )
    pieces = data.align.lengths.tolist()
    runs = groupby(pieces[token] > 0 for token in reading.tokens)
    if any(not is_read and len(list(run)) > _MAX_UNREAD_WORDS for is_read, run in runs):
        raise ValueError(
            "The transformer has dropped words that lie past its limit of wordpieces. "
            "Give it shorter spans, with spacy-transformers.strided_spans.v1."
        )
