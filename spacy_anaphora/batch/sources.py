"""The files that a command line names."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from .report import Report


@dataclass(frozen=True, slots=True)
class Source:
    """A file, or with no path, standard input or `--text`."""

    # What messages call it.
    label: str
    # Where it goes in an output folder: its name, or its path below the folder that was given.
    relative: Path
    path: Path | None = None
    # In bytes; None for a pipe.
    size: int | None = None

    def open(self) -> AbstractContextManager[BinaryIO]:
        return self.path.open("rb") if self.path else nullcontext(sys.stdin.buffer)


STDIN = Source("<stdin>", Path("stdin"))
ARGUMENT = Source("--text", Path("text"), size=0)


def find_sources(names: Sequence[str], report: Report) -> list[Source]:
    """The named files, and those in the named folders, in order."""
    sources = []
    for name in names:
        path = Path(name)
        if name == "-":
            sources.append(STDIN)
        elif not name or not os.path.exists(name):
            hint = "; for a text, use --text" if " " in name else ""
            report.error(name or '""', f"no such file or folder{hint}")
        elif path.is_dir():
            found = [_source(file, file.relative_to(path)) for file in _walk(path, report, set())]
            if not found:
                report.error(name, "the folder holds no files")
            sources += found
        else:
            sources.append(_source(path, Path(path.name)))
    return sources


def _source(path: Path, relative: Path) -> Source:
    return Source(str(path), relative, path, path.stat().st_size if path.is_file() else None)


def _walk(folder: Path, report: Report, ancestors: set[Path]) -> Iterator[Path]:
    """Every file that is not hidden. A link back to an enclosing folder is not followed."""
    if folder.resolve() in ancestors:
        return
    try:
        entries = sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))
    except OSError as error:
        report.error(str(folder), error)
        return
    for entry in entries:
        if os.path.isdir(entry):
            yield from _walk(entry, report, ancestors | {folder.resolve()})
        elif os.path.isfile(entry):
            yield entry
        else:
            report.error(str(entry), "not a readable, regular file")
