"""Time `spacy-anaphora score` on one generated document, from reading the files to the table.

    python benchmarks/score_long_document.py

Exits with 1 if a run takes 30 seconds or 1 GB. Needs Linux or macOS.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

LIMIT_SECONDS = 30
LIMIT_MEGABYTES = 1000
SENTENCE_WORDS = 20
# A few protagonists hold many of a novel's mentions, and are in most of its groups.
PROTAGONISTS = 20

# The entity, length in words and split antecedents of the mention that starts at each word.
Mentions = dict[int, tuple[int, int, frozenset[int]]]


def make_key(rng: random.Random, words: int, count: int, split_every: int) -> Mentions:
    mentions: Mentions = {}
    entities = 0
    # Four words for each mention, so that none overlaps another or leaves its sentence.
    for start in sorted(rng.sample(range(0, words - 3, 4), count)):
        members: frozenset[int] = frozenset()
        if entities > PROTAGONISTS and rng.randrange(split_every) == 0:
            members = frozenset(
                [*rng.sample(range(PROTAGONISTS), 2), entities - 1][rng.randrange(2) :]
            )
        if members or entities <= PROTAGONISTS or rng.random() < 0.4:
            entity, entities = entities, entities + 1
        elif rng.random() < 0.5:
            entity = rng.randrange(PROTAGONISTS)
        else:
            entity = entities - 1 - rng.randrange(PROTAGONISTS)
        mentions[start] = entity, rng.randint(1, 3), members
    return mentions


def make_response(rng: random.Random, key: Mentions, error_rate: float) -> Mentions:
    """Wrong links go anywhere in the document, which makes the alignment of entities hard."""
    entities = [entity for entity, _, _ in key.values()]
    response = {}
    for start, (entity, length, members) in key.items():
        if not members and rng.random() < error_rate:
            entity = rng.choice(entities)
        response[start] = entity, length + (rng.random() < error_rate / 3), members
    return response


def write_conllu(path: Path, words: int, mentions: Mentions) -> None:
    known = {entity for entity, _, _ in mentions.values()}
    misc = defaultdict(list)
    for start, (entity, length, members) in mentions.items():
        misc[start].append(f"Entity=(e{entity}--1" + (")" if length == 1 else ""))
        if length > 1:
            misc[start + length - 1].append(f"Entity=e{entity})")
        if links := [f"e{member}<e{entity}" for member in sorted(members & known)]:
            misc[start].append("SplitAnte=" + ",".join(links))
    with path.open("w", encoding="utf-8") as file:
        file.write("# newdoc id = long\n# global.Entity = eid-etype-head-other\n")
        for index in range(words):
            number = index % SENTENCE_WORDS + 1
            cell = "|".join(misc.get(index, ["_"]))
            file.write(f"{number}\tword\t_\tNOUN\t_\t_\t{number - 1}\tdep\t_\t{cell}\n")
            if number == SENTENCE_WORDS or index == words - 1:
                file.write("\n")


def measure(arguments: list[str]) -> tuple[float, float, float]:
    """The wall seconds, CPU seconds and peak megabytes of one command."""
    command = [sys.executable, "-m", "spacy_anaphora", "score", *arguments]
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("the command failed")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak_bytes / 1e6


def main() -> int:
    parser = argparse.ArgumentParser(description="Time the scoring of one long document.")
    parser.add_argument("--words", type=int, default=200_000)
    parser.add_argument("--mentions", type=int, default=25_000)
    parser.add_argument("--error-rate", type=float, default=0.3)
    # ARRAU's RST part has one split anaphor in about 170 mentions, and GUM has fewer.
    parser.add_argument("--split-every", type=int, default=150, metavar="MENTIONS")
    args = parser.parse_args()
    if args.mentions > args.words // 4:
        parser.error("each mention needs 4 words")
    rng = random.Random(0)
    key = make_key(rng, args.words, args.mentions, args.split_every)
    within_limits = True
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, "key.conllu"), Path(folder, "response.conllu")]
        write_conllu(paths[0], args.words, key)
        write_conllu(paths[1], args.words, make_response(rng, key, args.error_rate))
        for options in ("--match exact", "--match head --no-singletons"):
            wall, cpu, megabytes = measure([*map(str, paths), *options.split()])
            print(f"{options:<30}{wall:6.1f} s wall{cpu:6.1f} s CPU{megabytes:6.0f} MB")
            within_limits &= wall < LIMIT_SECONDS and megabytes < LIMIT_MEGABYTES
    return 0 if within_limits else 1


if __name__ == "__main__":
    sys.exit(main())
