"""Standard error: the progress bar, warnings, and the count of failures."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from ..escaping import one_line


class Report:
    """Tells the user what happens during one run."""

    def __init__(self, *, quiet: bool = False) -> None:
        self.failures = 0
        self.resolved = 0
        self._quiet = quiet
        self._warned: set[str] = set()
        self._bar: tqdm | None = None

    def error(self, where: str, cause: str | Exception) -> None:
        """Something was not resolved."""
        self.failures += 1
        self._say("error", where, describe(cause))

    def warn(self, where: str, message: str, *, once: bool = False) -> None:
        """Something was guessed, renamed or left out."""
        if message not in self._warned:
            self._say("warning", where, message)
        if once:
            self._warned.add(message)

    @contextmanager
    def running(self, total_bytes: int | None) -> Iterator[None]:
        """While the block runs, pass on the package's warnings; on a terminal, show a bar."""
        with self.showing_progress(total_bytes), self.relaying_warnings():
            yield

    @contextmanager
    def showing_progress(self, total_bytes: int | None) -> Iterator[None]:
        self._bar = tqdm(
            total=total_bytes or None,
            bar_format=("{l_bar}{bar}| {elapsed}<{remaining}" if total_bytes else "{elapsed}")
            + "{postfix}",
            disable=self._quiet or None,
            leave=False,
            file=sys.stderr,
        )
        with self._bar:
            yield

    @contextmanager
    def relaying_warnings(self) -> Iterator[None]:
        logger, handler = logging.getLogger("spacy_anaphora"), _Relay(self)
        logger.addHandler(handler)
        try:
            yield
        finally:
            logger.removeHandler(handler)

    def advance(self, bytes_done: int) -> None:
        """One more document is written, and the input is read this far."""
        self.resolved += 1
        self.show(bytes_done, self.resolved)

    def show(self, bytes_done: int, resolved: int) -> None:
        if self._bar is not None and not self._bar.disable:
            self._bar.set_postfix_str(f"{resolved:,} resolved", refresh=False)
            self._bar.update(max(0, bytes_done - self._bar.n))

    def note(self, message: str) -> None:
        """Progress in words, which reaches a log file too."""
        if not self._quiet:
            self._say("", "", message)

    def conclude(self) -> int:
        """The exit status."""
        if self.failures and self.resolved:
            self._say("error", "", f"{self.failures:,} failed, {self.resolved:,} resolved")
        return 1 if self.failures else 0

    def _say(self, level: str, where: str, message: str) -> None:
        line = ": ".join(part for part in (level, where, message) if part)
        tqdm.write(one_line(line), file=sys.stderr)


def describe(cause: str | Exception) -> str:
    if isinstance(cause, OSError) and cause.strerror:
        return cause.strerror
    if isinstance(cause, str | ValueError | OSError | RuntimeError | MemoryError):
        return str(cause) or type(cause).__name__
    # The text of a KeyError, say, means little without its type.
    return f"{type(cause).__name__}: {cause}"


class _Relay(logging.Handler):
    def __init__(self, report: Report) -> None:
        super().__init__(logging.WARNING)
        self._report = report

    def emit(self, record: logging.LogRecord) -> None:
        self._report.warn("", record.getMessage().removeprefix("warning: "))
