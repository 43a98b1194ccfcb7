"""The sum of a run's shards: its progress, its error file and its summary."""

import re
from dataclasses import dataclass
from pathlib import Path
from threading import Lock

from ...escaping import visible
from ...files import write_text
from ...formats.json_values import json_line
from ..report import Report, describe
from .job import Outcome, Shard

# No output has this suffix, so no shard can take the name, and `*.jsonl` does not match it.
ERROR_FILE = "_errors.ndjson"


@dataclass(frozen=True, slots=True)
class Summary:
    """What `resolve_files` did. The counts include the shards that an earlier run finished."""

    # Documents.
    resolved: int
    # Records and whole files: one for each line of `error_file`.
    failed: int
    shards: int
    # The shards that an earlier run finished.
    skipped: int
    error_file: Path | None


class Tally(Report):
    """A report that adds up shards, and keeps each error for the error file."""

    def __init__(self, *, quiet: bool = False) -> None:
        super().__init__(quiet=quiet)
        self._errors: list[tuple[str, int, str]] = []
        self._shards = self._skipped = 0
        # Bytes and documents by shard. Workers' news arrives in another thread, and can be late.
        self._progress: dict[int, tuple[int, int]] = {}
        self._ended: set[int] = set()
        self._bytes = self._documents = 0
        self._lock = Lock()

    def error(self, where: str, cause: str | Exception) -> None:
        """A file that is no shard, as it could not be found or listed."""
        self._keep(where, "", describe(cause))
        super().error(where, cause)

    def skip(self, shard: Shard, outcome: Outcome) -> None:
        """An earlier run finished this shard, and has shown its errors."""
        self._shards += 1
        self._skipped += 1
        self.resolved += outcome.resolved
        self.failures += len(outcome.errors)
        for place, cause in outcome.errors:
            self._keep(shard.source.label, place, cause)

    def add(self, shard: Shard, outcome: Outcome) -> None:
        self._shards += 1
        self.resolved += outcome.resolved
        self.progress(shard.number, shard.source.size or 0, outcome.resolved, ended=True)
        label = shard.source.label
        for where, message, once in outcome.warnings:
            self.warn(where, message, once=once)
        for place, cause in outcome.errors:
            self._keep(label, place, cause)
            super().error(f"{label}, {place}" if place else label, cause)

    def progress(self, shard: int, bytes_done: int, resolved: int, ended: bool = False) -> None:
        with self._lock:
            if shard in self._ended:
                return
            bytes_before, resolved_before = self._progress.pop(shard, (0, 0))
            self._bytes += bytes_done - bytes_before
            self._documents += resolved - resolved_before
            if ended:
                self._ended.add(shard)
            else:
                self._progress[shard] = bytes_done, resolved
            self.show(self._bytes, self._documents)

    def write_errors(self, folder: Path) -> Summary:
        """Replace the last run's error file, or remove it."""
        path = folder / ERROR_FILE
        rows = (
            {"file": visible(file), "line": line or None, "cause": visible(cause)}
            for file, line, cause in sorted(self._errors)
        )
        if self._errors:
            write_text(path, "".join(map(json_line, rows)))
        else:
            path.unlink(missing_ok=True)
        counts = self.resolved, self.failures, self._shards, self._skipped
        return Summary(*counts, path if self._errors else None)

    def _keep(self, file: str, place: str, cause: str) -> None:
        if line := re.fullmatch(r"line (\d+)", place):
            self._errors.append((file, int(line[1]), cause))
        else:
            self._errors.append((file, 0, f"{place}: {cause}" if place else cause))
