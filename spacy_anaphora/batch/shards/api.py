"""`resolve_files`: the command's work on a corpus, from Python."""

import json
import os
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ...records.hints import read_hints
from ..options import (
    INPUT_FORMATS,
    MARKUPS,
    PRECISIONS,
    SUFFIXES,
    Options,
    gpu_option,
    markup_option,
    rewriting_options,
)
from .run import check_paths, require_dask, run_shards
from .tally import Summary

if TYPE_CHECKING:
    from distributed import Client

PathName = str | os.PathLike[str]


def resolve_files(
    inputs: PathName | Iterable[PathName],
    output: PathName,
    *,
    workers: int | None = None,
    scheduler: "str | Client | None" = None,
    format: str = "jsonl",
    link: bool = False,
    input_format: str | None = None,
    text_field: str | None = None,
    transcript: bool = False,
    markup: str | None = None,
    encoding: str | None = None,
    known_entities: list[dict[str, Any]] | None = None,
    model: PathName | None = None,
    weights: PathName | None = None,
    encoder: PathName | None = None,
    threshold: float | None = None,
    precision: str | None = None,
    gpu_id: int | None = None,
    descriptions: bool = False,
    first_second_person: bool = False,
    quotations: bool = False,
    min_confidence: float | None = None,
    protect: str | re.Pattern[str] | Iterable[str | re.Pattern[str]] = (),
    quiet: bool = False,
) -> Summary:
    """Resolve files and folders into the folder `output`, skipping the files already finished.

    `workers` starts that many processes here, and `scheduler` is the address or the client of a
    Dask cluster. With neither, the work is done in this process. The other arguments are the
    options of `spacy-anaphora resolve`. A bad record or file raises nothing: it is counted in the
    summary, and listed in its error file.
    """
    _check_choice("format", format, SUFFIXES)
    _check_choice("input_format", input_format, (*INPUT_FORMATS, None))
    _check_choice("markup", markup, (*MARKUPS, None))
    _check_choice("precision", precision, (*PRECISIONS, None))
    for name, value in (("threshold", threshold), ("min_confidence", min_confidence)):
        if value is not None and not 0 <= value <= 1:
            raise ValueError(f"{name} must be from 0 to 1, not {value!r}")
    if encoding is not None:
        "".encode(encoding)
    _check_cluster(workers, scheduler)
    names = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    patterns = [protect] if isinstance(protect, str | re.Pattern) else protect
    options = Options(
        inputs=[os.fspath(name) for name in names],
        input_format=input_format,
        text_field=text_field,
        transcript=transcript,
        markup=markup_option(markup, transcript=transcript),
        encoding=encoding,
        known_entities=json.dumps(known_entities) if read_hints(known_entities) else None,
        output=os.fspath(output),
        format=format,
        link=link,
        quiet=quiet,
        model=os.fspath(model) if model else None,
        weights=os.fspath(weights) if weights else None,
        encoder=os.fspath(encoder) if encoder else None,
        threshold=None if threshold is None else float(threshold),
        precision=precision,
        gpu_id=gpu_option(gpu_id),
        rewriting=rewriting_options(
            descriptions=descriptions,
            first_second_person=first_second_person,
            quotations=quotations,
            min_confidence=min_confidence,
        ),
        protect=[re.compile(pattern) for pattern in patterns],
    )
    check_paths(options)
    return run_shards(options, workers, scheduler)


def _check_choice(name: str, value: Any, choices: Iterable[str | None]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def _check_cluster(workers: int | None, scheduler: "str | Client | None") -> None:
    if workers is not None and scheduler is not None:
        raise ValueError("give workers or scheduler, not both")
    if workers is not None and (not isinstance(workers, int) or workers < 1):
        raise ValueError(f"workers must be a whole number from 1 up, not {workers!r}")
    if workers is not None or scheduler is not None:
        require_dask()
