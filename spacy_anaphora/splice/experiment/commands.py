"""The experiment's steps as commands. Each imports what it needs, as spaCy takes seconds."""

import argparse
from pathlib import Path
from typing import Any


def add_commands(commands: Any) -> None:
    command = commands.add_parser("prepare", help="make the experiment's corpora from GUM")
    command.add_argument(
        "gum", type=Path, help="a folder with {dep,const,ontogum}/{train,dev,test}"
    )
    command.add_argument("data", type=Path, help="the folder to write")
    command.add_argument(
        "--held-out", required=True, metavar="GENRES", help="kept from training; comma-separated"
    )
    command.add_argument("--folds", type=int, default=2, help="for cross-fitting (default: 2)")
    command.set_defaults(run=_prepare)

    command = commands.add_parser("compare", help="score SPLICE, its baseline and upper bounds")
    command.add_argument("data", type=Path, help="from `prepare`")
    command.add_argument("trained", type=Path, help="with the weights baseline, biaffine and set")
    command.add_argument("results", type=Path, help="the folder to write")
    command.add_argument("--encoder", help="a folder with the pretrained encoder")
    command.set_defaults(run=_compare)

    command = commands.add_parser("plot", help="draw CoNLL F1 against mention recall and precision")
    command.add_argument("report", type=Path, help="report.json from `compare`")
    command.add_argument("output", type=Path, help="the image to write, such as oracle.svg")
    command.set_defaults(run=_plot)


def _prepare(args: argparse.Namespace) -> None:
    from .corpora import prepare

    prepare(args.gum, args.data, args.held_out.replace(",", " ").split(), args.folds)


def _compare(args: argparse.Namespace) -> None:
    from .comparison import compare
    from .summary import format_summary

    print(format_summary(compare(args.data, args.trained, args.results, args.encoder or None)))


def _plot(args: argparse.Namespace) -> None:
    from .plot import plot_oracle

    plot_oracle(args.report, args.output)
