"""The GPU that a run asks for."""

from collections.abc import Iterator
from contextlib import contextmanager

import spacy
import torch
from thinc.api import get_current_ops, set_current_ops


@contextmanager
def on_gpu(gpu_id: int | None) -> Iterator[None]:
    """Build and run a pipeline inside this. With None, the device stays as it is.

    Thinc's and torch's choices hold only in the thread that makes them, and Dask forgets Thinc's
    after each task. So a worker chooses anew for each shard.
    """
    if gpu_id is None:
        yield
        return
    if gpu_id >= (count := torch.cuda.device_count()):
        raise ValueError(
            f"there is no GPU {gpu_id}: torch {torch.__version__} sees {count} CUDA devices"
        )
    before = get_current_ops()
    try:
        spacy.require_gpu(gpu_id)
    except ValueError as error:
        raise ValueError(f'{error}; spaCy needs CuPy: pip install "spacy[cuda12x]"') from None
    try:
        yield
    finally:
        set_current_ops(before)


def is_on_gpu() -> bool:
    return get_current_ops().name == "cupy"
