"""The experiments of Stay Together: `python -m spacy_anaphora.training.paper STEP`."""

import argparse
import os
import sys
from pathlib import Path


def _parser() -> argparse.ArgumentParser:
    prog = "python -m spacy_anaphora.training.paper"
    parser = argparse.ArgumentParser(prog=prog, description=__doc__)
    steps = parser.add_subparsers(dest="step", required=True)

    def step(name: str, summary: str, output: str) -> argparse.ArgumentParser:
        own = steps.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        own.add_argument("data", type=Path, help="the folder with train, dev and test.spacy")
        own.add_argument("output", type=Path, help=output)
        # project.yml passes an empty value for a variable that is not set.
        own.add_argument("--encoder", type=lambda value: value or None, help="its folder")
        own.add_argument("--cache", help="a folder that keeps a frozen encoder's output")
        return own

    train = step("train", "train or resume the paper's runs", "gets a folder for each run")
    train.add_argument("runs", nargs="*", help="by default, all")
    train.add_argument("--config", type=Path, default=Path("configs/stay_together.cfg"))
    train.add_argument("--steps", type=int, required=True, help="each run has a share of them")

    report = "the report's path, without .json and .md"
    tables = step("tables", "make Tables 3 to 7 and section 6.4's analysis", report)
    gold = step("gold", "make only Tables 5 to 7, of gold mentions and anaphors", report)
    ablations = step("ablations", "compare the CoNLL scores of weights with the first's", report)
    for own in (tables, ablations):
        own.add_argument("systems", nargs="+", metavar="[NAME=]WEIGHTS")
    gold.add_argument("weights")
    tables.add_argument("--gold-weights", help="for Tables 5 to 7; by default the last system's")
    tables.add_argument("--split", default="test")
    ablations.add_argument("--split", default="dev")
    for own in (tables, gold):
        own.add_argument("--gold-splits", default="dev,test", help="scored together")
    return parser


def _systems(arguments: list[str]) -> dict[str, str]:
    pairs = [argument.split("=", 1) for argument in arguments]
    systems = {pair[0]: pair[-1] for pair in pairs}
    if len(systems) < len(pairs):
        raise ValueError(f"Two of the systems have the same name: {' '.join(arguments)}")
    return systems


def _run(args: argparse.Namespace) -> None:
    # Imported late, as importing spaCy takes seconds.
    from ...defaults import bundled_models
    from ...encoder.cache import CACHE_VARIABLE
    from .gold_tables import gold_tables
    from .predicted_tables import ablation_table, predicted_tables
    from .report import write_report
    from .runs import train_runs

    if args.cache:
        os.environ[CACHE_VARIABLE] = args.cache
    if args.step == "train":
        train_runs(args.config, args.data, args.output, args.steps, args.encoder, args.runs)
        return
    if args.step == "ablations":
        corpus = args.data / f"{args.split}.spacy"
        tables = {"ablations": ablation_table(_systems(args.systems), corpus, args.encoder)}
    else:
        given = [args.data / f"{split}.spacy" for split in args.gold_splits.split(",")]
        if args.step == "gold":
            tables = gold_tables(args.weights, {}, given, [], args.encoder)
        else:
            systems, corpus = _systems(args.systems), args.data / f"{args.split}.spacy"
            plurals = [args.data / f"{name}_{args.split}.jsonl" for name in ("real", "nonfiction")]
            plurals = [path for path in plurals if path.exists()]
            tables = predicted_tables(systems, corpus, plurals, args.encoder)
            weights = args.gold_weights or [*systems.values()][-1]
            beside = {
                name: own
                for name, own in systems.items()
                if own in set(bundled_models()) - {weights}
            }
            tables |= gold_tables(weights, beside, given, plurals, args.encoder)
    print(write_report(tables, args.output))


def main(argv: list[str] | None = None) -> int:
    try:
        _run(_parser().parse_args(argv))
    except (ValueError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
