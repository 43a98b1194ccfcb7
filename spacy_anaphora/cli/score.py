"""`spacy-anaphora score KEY RESPONSE`."""

import argparse
import json

from ..corpus import read_corpus
from ..metrics.pairing import pair_responses
from ..metrics.score_report import score_report
from ..metrics.tables import score_table
from .arguments import add_encoding


def add_corpus_arguments(parser: argparse.ArgumentParser) -> None:
    """The arguments that `score` and `errors` have in common."""
    parser.add_argument("key", metavar="KEY", help="the gold corpus: a file or a folder")
    parser.add_argument("response", metavar="RESPONSE", help="a system's output for the same texts")
    parser.add_argument(
        "--no-singletons",
        dest="singletons",
        action="store_false",
        help="leave out entities of one mention, on both sides",
    )
    words = parser.add_mutually_exclusive_group()
    words.add_argument(
        "--project",
        dest="words",
        action="store_const",
        const="project",
        help="the response has its own tokens: align it with the key by characters",
    )
    words.add_argument(
        "--ignore-spelling",
        dest="words",
        action="store_const",
        const="count",
        help="pair words by position, however they are spelt",
    )
    parser.set_defaults(words="same")
    add_encoding(parser.add_argument)
    parser.add_argument("--json", action="store_true", help="print JSON in place of tables")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus_arguments(parser)
    parser.add_argument(
        "--match",
        choices=["exact", "head"],
        default="exact",
        help="what two mentions must share: all their words (the default), or their head",
    )
    parser.add_argument(
        "--no-split-antecedents",
        dest="split_antecedents",
        action="store_false",
        help="leave split antecedents out of the standard metrics, as the CorefUD scorer does",
    )
    parser.add_argument(
        "--split-importance",
        type=float,
        default=1.0,
        metavar="WEIGHT",
        help="the weight of plural entities in the extended LEA (default: 1)",
    )
    parser.add_argument(
        "--compare", metavar="BASELINE", help="test the difference from a second response"
    )
    parser.add_argument("--by-genre", action="store_true", help="also score each genre")
    parser.add_argument(
        "--resamples",
        type=int,
        default=1000,
        metavar="N",
        help="for the intervals and the test; 0 for no intervals (default: 1000)",
    )
    parser.add_argument("--seed", type=int, default=0, help="for the resampling (default: 0)")


def run(args: argparse.Namespace) -> int:
    keys = read_corpus(args.key, args.encoding)
    report = score_report(
        keys,
        pair_responses(keys, read_corpus(args.response, args.encoding), args.words),
        None
        if args.compare is None
        else pair_responses(keys, read_corpus(args.compare, args.encoding), args.words),
        by_genre=args.by_genre,
        resamples=args.resamples,
        seed=args.seed,
        singletons=args.singletons,
        match=args.match,
        split_antecedents=args.split_antecedents,
        split_importance=args.split_importance,
    )
    print(json.dumps(report, indent=2) if args.json else score_table(report))
    return 0
