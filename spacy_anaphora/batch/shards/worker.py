"""One shard on one worker. The scheduler imports this too, so spaCy is imported on use."""

import time
import uuid
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

from ... import __version__
from ...files import PRIVATE
from ..reading import Reader
from ..report import Report, describe
from .fingerprint import file_digest
from .job import Job, OnProgress, Outcome, Shard, failed_write, failure

if TYPE_CHECKING:
    from spacy.language import Language

_MAX_DEATHS = 2
_SECONDS_BETWEEN_REPORTS = 1.0
# A worker may have several threads, and a pipeline serves one at a time.
_PIPELINE_LOCK = Lock()


def resolve_shard(job: Job, on_progress: OnProgress, shard: Shard) -> Outcome:
    """What is wrong with the shard is in the outcome. What is wrong with the worker is raised."""
    from ..device import on_gpu

    _check_worker(job)
    with _PIPELINE_LOCK, on_gpu(job.options.gpu_id):
        nlp = _load_once(job.model_digest, job.options.gpu_id, **job.options.pipeline)
        folder = job.folder_for(shard)
        # Only a dead worker leaves this name. Dask's own count also blames the waiting shards.
        if len(list(folder.glob("*.running"))) >= _MAX_DEATHS:
            return failure(
                f"{_MAX_DEATHS} workers died while resolving this file; "
                "if they ran out of memory, cut its longest texts or use fewer workers"
            )
        file = folder / f"{uuid.uuid4().hex}.running"
        output = job.destination.file_for(shard.source)
        try:
            folder.mkdir(exist_ok=True)
            file.touch(PRIVATE if output and output.exists() else 0o666)
        except OSError as error:
            return failed_write(output, error)
        report = _ShardReport(shard, folder, on_progress)
        try:
            outcome = _resolve(nlp, job, shard, file, report)
        except Exception as error:
            outcome = failure(describe(error))
        file = file.rename(file.with_suffix(".ended"))
        if outcome.output_digest:
            outcome.file = file
        return outcome


def _check_worker(job: Job) -> None:
    if not job.scratch.is_dir():
        raise ValueError(
            f"a worker cannot see {job.scratch}; "
            "every machine must have the inputs and the output folder at the same paths"
        )
    if job.version != __version__:
        raise ValueError(f"a worker has spacy_anaphora {__version__}, but this is {job.version}")


@lru_cache(maxsize=1)
def _load_once(digest: str, gpu_id: int | None, **settings: Any) -> "Language":
    """A worker outlives a run, and loads again when the model's files or its device change."""
    from ..pipeline import load_pipeline

    return load_pipeline(**settings)


def _resolve(
    nlp: "Language", job: Job, shard: Shard, file: Path, report: "_ShardReport"
) -> Outcome:
    from ..formatting import Formatter
    from ..resolving import resolve_items

    options, outcome = job.options, report.outcome
    assert shard.source.path
    # Taken first, so that a file that changes meanwhile is resolved again by the next run.
    outcome.input_digest = file_digest(shard.source.path)
    reader = Reader(
        report, options.input_format, options.text_field, options.encoding, options.markup
    )
    formatter = Formatter(options, job.destination, report)
    with report.relaying_warnings():
        items = reader.read([shard.source])
        results = resolve_items(nlp, items, report, transcript=options.transcript)
        parts = (part for _, part in formatter.parts(results))
        first = list(islice(parts, 1))
        if first or not outcome.errors:
            try:
                with file.open("wb") as stream:
                    stream.writelines(formatter.join(chain(first, parts)))
            except OSError as error:
                return failed_write(job.destination.file_for(shard.source), error)
            outcome.output_digest = file_digest(file)
    return outcome


class _ShardReport(Report):
    """Keeps the messages for the process that started the run."""

    def __init__(self, shard: Shard, folder: Path, on_progress: OnProgress) -> None:
        super().__init__()
        self.outcome = Outcome()
        self._shard, self._folder, self._on_progress = shard, folder, on_progress
        self._reported = time.monotonic()

    def error(self, where: str, cause: str | Exception) -> None:
        place = where.removeprefix(self._shard.source.label).removeprefix(", ")
        self.outcome.errors.append((place, describe(cause)))
        # The machine's fault, perhaps, and not the record's. torch's is a RuntimeError.
        if isinstance(cause, OSError | MemoryError | RuntimeError):
            self.outcome.is_final = False

    def warn(self, where: str, message: str, *, once: bool = False) -> None:
        if message not in self._warned:
            self.outcome.warnings.append((where or self._shard.source.label, message, once))
        if once:
            self._warned.add(message)

    def advance(self, bytes_done: int) -> None:
        self.outcome.resolved += 1
        if time.monotonic() - self._reported >= _SECONDS_BETWEEN_REPORTS:
            self._reported = time.monotonic()
            # Dask cannot stop a running task, so it stops itself.
            if not self._folder.exists():
                raise RuntimeError("the run has ended")
            self._on_progress(self._shard.number, bytes_done, self.outcome.resolved)
