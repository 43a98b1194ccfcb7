"""Standard error: the progress bar, warnings, and the count of failures."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from ..output.escaping import one_line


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
        if isinstance(cause, OSError) and cause.strerror:
            cause = cause.strerror
        self._say("error", where, str(cause) or type(cause).__name__)

    def warn(self, where: str, message: str, *, once: bool = False) -> None:
        """Something was guessed, renamed or left out."""
        if message not in self._warned:
            self._say("warning", where, message)
        if once:
            self._warned.add(message)

    @contextmanager
    def running(self, total_bytes: int | None) -> Iterator[None]:
        """While the block runs, pass on the package's warnings; on a terminal, show a bar."""
        self._bar = tqdm(
            total=total_bytes or None,
            bar_format=("{l_bar}{bar}| {elapsed}<{remaining}" if total_bytes else "{elapsed}")
            + "{postfix}",
            disable=self._quiet or None,
            leave=False,
            file=sys.stderr,
        )
        logger, handler = logging.getLogger("spacy_anaphora"), _Relay(self)
        logger.addHandler(handler)
        try:
            with self._bar:
                yield
        finally:
            logger.removeHandler(handler)

    def advance(self, bytes_done: int) -> None:
        """One more document is written, and the input is read this far."""
        self.resolved += 1
        if self._bar is not None and not self._bar.disable:
            self._bar.set_postfix_str(f"{self.resolved:,} resolved", refresh=False)
            self._bar.update(max(0, bytes_done - self._bar.n))

    def conclude(self) -> int:
        """The exit status."""
        if self.failures and self.resolved:
            self._say("error", "", f"{self.failures:,} failed, {self.resolved:,} resolved")
        return 1 if self.failures else 0

    def _say(self, level: str, where: str, message: str) -> None:
        line = ": ".join(part for part in (level, where, message) if part)
        tqdm.write(one_line(line), file=sys.stderr)


class _Relay(logging.Handler):
    def __init__(self, report: Report) -> None:
        super().__init__(logging.WARNING)
        self._report = report

    def emit(self, record: logging.LogRecord) -> None:
        self._report.warn("", record.getMessage())
