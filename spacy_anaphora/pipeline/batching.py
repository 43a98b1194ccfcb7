"""Batches of Docs for `pipe`, small enough that the next pipe finds their vectors at hand."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from spacy.tokens import Doc

_BATCH_TOKENS, _GPU_BATCH_TOKENS = 4096, 8192
_MAX_BATCH_DOCS = 256

Item = TypeVar("Item")


def doc_batches(docs: Iterable[Doc], size: int, *, on_gpu: bool = False) -> Iterator[list[Doc]]:
    batch: list[Doc] = []
    tokens, limit = 0, _GPU_BATCH_TOKENS if on_gpu else _BATCH_TOKENS
    for doc in docs:
        batch.append(doc)
        tokens += len(doc)
        if len(batch) >= min(size, _MAX_BATCH_DOCS) or tokens >= limit:
            yield batch
            batch, tokens = [], 0
    if batch:
        yield batch


def one_behind(items: Iterable[Item]) -> Iterator[Item]:
    """Each item once the next has been made. An error in making that comes after it."""
    held: list[Item] = []
    try:
        for item in items:
            ready, held = held, [item]
            yield from ready
    except Exception:
        yield from held
        raise
    yield from held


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
