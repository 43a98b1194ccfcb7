"""Batches of Docs for `pipe`, small enough that the next pipe finds their vectors at hand."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from spacy.tokens import Doc

_BATCH_TOKENS = 4096
_MAX_BATCH_DOCS = 256


def doc_batches(docs: Iterable[Doc], size: int) -> Iterator[list[Doc]]:
    batch: list[Doc] = []
    tokens = 0
    for doc in docs:
        batch.append(doc)
        tokens += len(doc)
        if len(batch) >= min(size, _MAX_BATCH_DOCS) or tokens >= _BATCH_TOKENS:
            yield batch
            batch, tokens = [], 0
    if batch:
        yield batch


@contextmanager
def collector_paused() -> Iterator[None]:
    """For one batch, whose many small values all die with it.

    Python would take them for long-lived, and every few batches search all of torch's and spaCy's
    objects for cycles. That took a sixth of the time outside the encoder.
    """
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
