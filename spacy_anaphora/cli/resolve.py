"""`spacy-anaphora resolve`: find the entities of texts."""

import argparse
import json
import re
import sys
from dataclasses import fields, replace
from pathlib import Path

from ..batch.options import (
    INPUT_FORMATS,
    MARKUPS,
    PRECISIONS,
    SUFFIXES,
    Options,
    gpu_option,
    markup_option,
    rewriting_options,
)
from ..records.hints import read_hints
from .arguments import add_encoding, probability

_REWRITING = ("descriptions", "first_second_person", "quotations", "min_confidence")

_EXAMPLES = """\
examples:
  spacy-anaphora resolve --text "John met Mary. They took a taxi."
  spacy-anaphora resolve story.txt -o story.html
  spacy-anaphora resolve articles/ --format text -o rewritten/
  spacy-anaphora resolve posts.jsonl --text-field body -o resolved.jsonl
  spacy-anaphora resolve reviews.csv --text-field review -o resolved.csv
  spacy-anaphora resolve pages/ --format csv -o entities.csv
  spacy-anaphora resolve shards/ -o resolved/ --workers 4

A bad file or line is reported and the rest go on; the exit status is then 1."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [INPUT ...] [--text TEXT] [--format FORMAT] [-o OUT] [options]"
    parser.epilog = _EXAMPLES
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    # An abbreviation that works today would break when a new option shares its start.
    parser.allow_abbrev = False
    parser.set_defaults(usage_error=parser.error)

    add = parser.add_argument_group("input").add_argument
    add(
        "inputs",
        nargs="*",
        metavar="INPUT",
        help="text, JSONL, CSV or corpus files, folders of them, or - for standard input",
    )
    add("--text", action="append", default=[], dest="texts", metavar="TEXT", help="a text itself")
    add(
        "--input-format",
        choices=INPUT_FORMATS,
        help="how to read the inputs (default: by each one's name and content)",
    )
    add(
        "--text-field",
        metavar="NAME",
        help="the JSON field or the column with the text (default: text, or else turns)",
    )
    add(
        "--transcript",
        action="store_true",
        help='take speakers from "Name: text" lines, subtitles or a chat log',
    )
    add(
        "--markup",
        choices=MARKUPS,
        help="read only the prose, and keep the rest as it is (default: by each file's suffix)",
    )
    add_encoding(add)
    add(
        "--known-entities",
        type=_hints,
        metavar="FILE",
        help='JSON with each character\'s "names", and perhaps "pronoun" or "narrator"',
    )

    add = parser.add_argument_group("output").add_argument
    add(
        "--format",
        choices=SUFFIXES,
        metavar="FORMAT",
        help=f"{', '.join(SUFFIXES)}; text is the rewritten text, table adds it to your columns, "
        "and csv lists the entities (default: by the suffix of OUT, or pretty without -o)",
    )
    add("-o", "--output", metavar="OUT", help="a file, or a folder/ for one file an input")
    add(
        "--link",
        action="store_true",
        help="with --format csv, add corpus_id, which a named entity keeps across documents",
    )
    add("-q", "--quiet", action="store_true", help="show no progress bar")

    add = parser.add_argument_group("model").add_argument
    add("--model", metavar="NAME_OR_PATH", help="a saved spaCy pipeline (default: blank English)")
    add("--weights", metavar="NAME_OR_PATH", help="default, fast, large, or a folder of weights")
    add("--encoder", metavar="FOLDER", help="the pretrained encoder, for use offline")
    add(
        "--threshold",
        type=probability,
        metavar="P",
        help="the least probability of a link (default: the model's own)",
    )
    add(
        "--precision",
        choices=PRECISIONS,
        help="the encoder's arithmetic (default: auto, which goes by the processor)",
    )
    add("--gpu-id", type=int, metavar="N", help="run on this CUDA GPU, which all workers share")

    group = parser.add_argument_group(
        "many files, with Dask",
        "Write to a folder, as jsonl by default. A rerun skips finished files.",
    )
    add = group.add_mutually_exclusive_group().add_argument
    add("--workers", type=_count, metavar="N", help="start N processes on this machine")
    add("--scheduler", metavar="ADDRESS", help="use a running cluster, such as tcp://host:8786")

    add = parser.add_argument_group("rewriting, for the formats text, table and jsonl").add_argument
    add("--descriptions", action="store_true", help='also replace "the firm" by its name')
    add("--first-second-person", action="store_true", help='also replace "I", "we" and "you"')
    add("--quotations", action="store_true", help="also rewrite inside quotation marks")
    add(
        "--min-confidence",
        type=probability,
        metavar="P",
        help="the least probability that a replacement is right",
    )
    add(
        "--protect",
        type=_pattern,
        action="append",
        default=[],
        metavar="REGEX",
        help="never rewrite what this matches; can be repeated",
    )


def run(args: argparse.Namespace) -> int:
    from ..batch.run import run_batch

    args.rewriting = rewriting_options(**{name: getattr(args, name) for name in _REWRITING})
    args.markup = markup_option(args.markup, transcript=args.transcript)
    args.gpu_id = gpu_option(args.gpu_id)
    options = Options(**{field.name: getattr(args, field.name) for field in fields(Options)})
    if args.workers is not None or args.scheduler is not None:
        return _run_on_cluster(args, options)
    if not args.inputs and not args.texts:
        if sys.stdin is None or sys.stdin.isatty():
            args.usage_error("give a file, a folder or --text, or pipe text in")
        options = replace(options, inputs=["-"])
    return run_batch(options)


def _run_on_cluster(args: argparse.Namespace, options: Options) -> int:
    from ..batch.shards.run import check_paths, require_dask, run_shards

    try:
        check_paths(options)
    except ValueError as error:
        args.usage_error(str(error))
    try:
        require_dask()
    except ImportError as error:
        raise ValueError(str(error)) from None
    summary = run_shards(options, args.workers, args.scheduler)
    if summary.error_file:
        raise ValueError(f"{summary.failed:,} failed: see {summary.error_file}")
    return 1 if summary.failed else 0


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def _hints(path: str) -> str:
    try:
        data = json.loads(Path(path).read_bytes())
        read_hints(data)
    except (OSError, ValueError) as error:
        raise argparse.ArgumentTypeError(f"{path}: {error}") from None
    return json.dumps(data)


def _pattern(value: str) -> re.Pattern[str]:
    try:
        return re.compile(value)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"{value!r} is no regular expression: {error}") from None
