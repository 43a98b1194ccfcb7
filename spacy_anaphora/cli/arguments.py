"""Checks of arguments that several commands take."""

import argparse
from collections.abc import Iterable
from pathlib import Path


def probability(text: str) -> float:
    try:
        if 0 <= (number := float(text)) <= 1:
            return number
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 1")


def refuse_overwriting(output: Path, inputs: Iterable[str | None]) -> None:
    if output.is_file() and any(map(output.samefile, filter(None, inputs))):
        raise ValueError(f"{output} is part of the input; write to another file")
