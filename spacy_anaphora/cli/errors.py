"""`spacy-anaphora errors KEY RESPONSE`."""

import argparse
import json

from ..corpus import read_corpus
from ..metrics.error_report import error_report
from ..metrics.pairing import pair_responses
from ..metrics.tables import error_table
from .score import add_corpus_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus_arguments(parser)
    parser.add_argument(
        "--examples",
        type=int,
        default=5,
        metavar="N",
        help="how many to show of each kind (default: 5)",
    )


def run(args: argparse.Namespace) -> int:
    keys = read_corpus(args.key)
    responses = pair_responses(keys, read_corpus(args.response), args.words)
    report = error_report(keys, responses, singletons=args.singletons, examples=args.examples)
    print(json.dumps(report, indent=2) if args.json else error_table(report))
    return 0
