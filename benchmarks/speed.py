"""Time this package and fastcoref in turn, and print the tables of docs/speed.md.

make benchmark [ARGS="--systems fastcoref default default:fp32 --workloads gum"]
"""

import argparse
import json
import os
import platform
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from speed_workloads import conll_f1, count_words, novel_parts, passages

from spacy_anaphora.corpus import read_corpus
from spacy_anaphora.encoder.onednn import processor_features

WORKLOADS = ("sentence", "gum", "passages", "novel")
FASTCOREF = "fastcoref"
STARTS = 4


class Worker:
    def __init__(self, system: str, python: Path, threads: int) -> None:
        self.system = system
        name, _, checkout = system.partition("@")
        command = [python, Path(__file__).with_name("speed_worker.py"), name]
        variables = {**os.environ, "OMP_NUM_THREADS": str(threads)}
        variables |= {"PYTHONPATH": checkout} if checkout else {}
        began = time.perf_counter()
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=variables
        )
        self._answer()
        self.start_up = time.perf_counter() - began

    def time(self, calls: list[list[str]], save: Path | None = None) -> dict[str, float]:
        request = {"calls": calls, "save": save and str(save)}
        print(json.dumps(request), file=self.process.stdin, flush=True)
        return self._answer()

    def _answer(self) -> dict[str, float]:
        assert self.process.stdout is not None
        if not (line := self.process.stdout.readline()):
            sys.exit(f"{self.system} stopped; its error is above.")
        return json.loads(line)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    systems = [FASTCOREF, "default", "fast"]
    add(
        "--systems", nargs="+", default=systems, help="fastcoref, or WEIGHTS[:PRECISION][@CHECKOUT]"
    )
    add("--workloads", nargs="+", default=WORKLOADS, choices=WORKLOADS)
    add("--gum", type=Path, default="work/data/test.spacy", help="timed and scored as raw text")
    add("--dev", type=Path, default="work/data/dev.spacy", help="warm-up and single sentences")
    add("--train", type=Path, default="work/data/train.spacy", help="the source of passages")
    add("--novel", type=Path, default="work/corpora/text/novels/233_sister_carrie_a_novel.txt")
    add("--documents", type=int, help="use only the first of GUM's documents")
    add("--passages", type=int, default=1000)
    add("--novel-words", type=int, default=30_000)
    add("--threads", type=int, default=2)
    add("--fastcoref-python", type=Path, default=".venv-fastcoref/bin/python")
    args = parser.parse_args()
    inputs = {"gum": args.gum, "passages": args.train, "novel": args.novel}
    needed = [args.dev, *(path for name, path in inputs.items() if name in args.workloads)]
    for path in [*needed, *[args.fastcoref_python] * (FASTCOREF in args.systems)]:
        if not path.exists():
            parser.error(f"{path} does not exist. docs/speed.md says how to make it.")
    return args


def print_table(title: str, rows: list[dict[str, Any]]) -> None:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    print(f"\n| {title} | {' | '.join(columns[1:])} |\n|---|{'--:|' * len(columns[1:])}")
    for row in rows:
        print(f"| {' | '.join(row.get(column, '') for column in columns)} |", flush=True)


def throughput(title: str, workers: list[Worker], texts: list[str], keys: Any = None) -> None:
    words, rows, seconds = count_words(texts), [], {}
    for worker in workers:
        is_ours = worker.system != FASTCOREF
        own = ["".join(texts)] if title == "Novel" and is_ours else texts
        with TemporaryDirectory() as folder:
            saved = Path(folder, "docs.spacy") if keys and is_ours else None
            answer = worker.time([own], saved)
            scores = {"CoNLL F1": f"{conll_f1(keys, saved):.2f}"} if saved else {}
        total = seconds[worker.system] = answer["seconds"]
        ratio = (
            {"Times fastcoref": f"{seconds[FASTCOREF] / total:.2f}"} if FASTCOREF in seconds else {}
        )
        rows.append(
            {
                "System": worker.system,
                "Words a second": f"{words / total:,.0f}",
                **ratio,
                "Encoder's share": f"{answer['encoder'] / total:.0%}",
                "The rest, words a second": f"{words / (total - answer['encoder']):,.0f}",
                "Peak so far": f"{answer['peak']:.2f} GB",
                **scores,
            }
        )
    print_table(f"{title}, {words:,} words", rows)


def main() -> None:
    args = parse_arguments()
    features = ", ".join(sorted(processor_features())) or "no x86 vector features"
    name = getattr(torch.cpu, "get_capabilities", dict)().get("cpu_name", platform.machine())
    print(f"{name} ({features}), {args.threads} threads, torch {torch.__version__}")
    systems = sorted(args.systems, key=lambda system: system != FASTCOREF)

    def start(system: str) -> Worker:
        python = args.fastcoref_python if system == FASTCOREF else Path(sys.executable)
        return Worker(system, python, args.threads)

    # In turn, and each alone, as a start is slower while others hold memory.
    starts: dict[str, list[float]] = {system: [] for system in systems}
    for system in systems * STARTS:
        worker = start(system)
        worker.process.communicate()
        starts[system].append(worker.start_up)
    workers = list(map(start, systems))
    warm_up = [document.text for document in read_corpus(args.dev)[:2]]
    sentences = [[text] for text in passages(args.dev, 50, size=1)]
    rows = []
    for worker in workers:
        worker.time([warm_up])
        # The first start brings the files into the system's cache.
        start_up = statistics.median(starts[worker.system][1:])
        rows.append({"System": worker.system, "Start to first result": f"{start_up:.2f} s"})
        if "sentence" in args.workloads:
            rows[-1]["One sentence, median"] = f"{1000 * worker.time(sentences)['median']:.0f} ms"
    print_table("Waiting", rows)
    if "gum" in args.workloads:
        keys = read_corpus(args.gum)[: args.documents]
        throughput("GUM", workers, [key.text for key in keys], keys)
    if "passages" in args.workloads:
        texts = passages(args.train, args.passages)
        throughput(f"{len(texts):,} passages", workers, texts)
    if "novel" in args.workloads:
        throughput("Novel", workers, novel_parts(args.novel, args.novel_words))
    for worker in workers:
        worker.process.communicate()


if __name__ == "__main__":
    main()
