"""`--gpu-id`, with a stand-in for the GPU: only the choice of the device is checked."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import spacy
import torch
from thinc.api import NumpyOps, get_current_ops, set_current_ops

from spacy_anaphora import resolve_files
from spacy_anaphora.batch.shards import run, worker


class GpuOps(NumpyOps):
    name = "cupy"


@pytest.fixture
def events(resolve, nlp, monkeypatch):
    """Each choice of a GPU, and each loading and batch with the device that it had."""
    events, pipe = [], nlp.pipe

    def note(*event):
        events.append((*event, get_current_ops().name))

    def require_gpu(gpu_id):
        events.append(("choose", gpu_id))
        set_current_ops(GpuOps())

    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(spacy, "require_gpu", require_gpu)
    monkeypatch.setattr(spacy, "load", lambda name: note("load") or nlp)
    monkeypatch.setattr(nlp, "pipe", lambda docs: note("batch", len(docs)) or pipe(docs))
    worker._load_once.cache_clear()
    yield events
    worker._load_once.cache_clear()


def write_rows(name, count):
    Path(name).write_text('{"text": "Ann came. She sat."}\n' * count)
    return name


def test_the_gpu_is_chosen_before_loading_and_gets_large_batches(resolve, events):
    assert resolve(write_rows("a.jsonl", 200), "--gpu-id", "1").status == 0
    assert events == [("choose", 1), ("load", "cupy"), ("batch", 200, "cupy")]
    assert get_current_ops().name != "cupy"


def test_minus_one_is_the_cpu(resolve, events):
    assert resolve("--text", "Ann came.", "--gpu-id", "-1").status == 0
    assert [event[0] for event in events] == ["load", "batch"]


def test_a_worker_chooses_for_each_shard_in_its_own_thread(events, monkeypatch):
    def in_a_new_thread(*arguments):
        with ThreadPoolExecutor() as pool:
            return pool.submit(worker.resolve_shard, *arguments).result()

    monkeypatch.setattr(run, "resolve_shard", in_a_new_thread)
    shards = [write_rows("a.jsonl", 2), write_rows("b.jsonl", 1)]
    assert resolve_files(shards, "out", model="ann_and_tom", gpu_id=0).resolved == 3
    first = [("choose", 0), ("load", "cupy"), ("batch", 2, "cupy")]
    assert events == [*first, ("choose", 0), ("batch", 1, "cupy")]

    events.clear()
    summary = resolve_files([*shards, write_rows("c.jsonl", 1)], "out", model="ann_and_tom")
    assert summary.skipped == 2
    assert [event[0] for event in events] == ["load", "batch"] and events[0][1] != "cupy"


@pytest.mark.parametrize(("number", "cause"), [("2", "sees 2 CUDA devices"), ("-2", "from 0 up")])
def test_a_gpu_that_is_not_there_is_one_error(resolve, events, number, cause):
    status, out, err = resolve("--text", "Ann came.", "--gpu-id", number)
    assert (status, out, events) == (1, "", []) and cause in err


def test_a_missing_cupy_is_named(resolve, monkeypatch):
    def require_gpu(gpu_id):
        raise ValueError("Cannot use GPU, CuPy is not installed")

    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(spacy, "require_gpu", require_gpu)
    assert "spacy[cuda12x]" in resolve("--text", "Ann came.", "--gpu-id", "0").err
