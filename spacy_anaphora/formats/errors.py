"""How the formats report trouble."""

import logging
from pathlib import Path

from ..escaping import visible

_logger = logging.getLogger("spacy_anaphora.formats")


class FormatError(ValueError):
    """A file that cannot be read. `line` is 0 where the cause lies in no one line."""

    def __init__(self, path: str | Path, line: int, cause: str) -> None:
        super().__init__(str(path), line, cause)
        self.path = str(path)
        self.line = line
        self.cause = cause

    def __str__(self) -> str:
        place = f"{self.path}, line {self.line}" if self.line else self.path
        return f"{place}: {self.cause}"


def quote(value: object) -> str:
    """Show a piece of the input in a message, however long it is."""
    shown = repr(value)
    return shown if len(shown) <= 60 else shown[:57] + "..."


def warn(message: str, *values: object) -> None:
    """Log a warning. Python prints it bare where logging is not set up, hence the prefix."""
    _logger.warning("warning: %s", visible(message % values))
