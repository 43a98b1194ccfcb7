"""Whether memory grows over many calls on short texts.

python benchmarks/many_calls.py [--calls 10000] [--model PIPELINE]
"""

import argparse
import gc
import random

import spacy
from speed_worker import peak_gigabytes

NAMES = ["Ann", "Tom", "Liz", "Bo", "Eve", "Sam", "Ada", "Ned", "Ivy", "Al", "Una", "Kit"]
VERBS = ["met", "called", "thanked", "followed", "saw", "helped", "found", "joined"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=10_000)
    parser.add_argument("--model", help="a saved pipeline, in place of the bundled weights")
    args = parser.parse_args()
    nlp = spacy.load(args.model) if args.model else spacy.blank("en")
    if not args.model:
        for name in ("mention_detector", "cluster_ranker", "split_antecedent"):
            nlp.add_pipe(name)

    chance = random.Random(0)
    for call in range(1, args.calls + 1):
        first, second = chance.sample(NAMES, 2)
        doc = nlp(f"{first} {chance.choice(VERBS)} {second}. They {chance.choice(VERBS)} us.")
        assert doc._.resolved_text
        if call % max(args.calls // 5, 1) == 0:
            gc.collect()
            print(
                f"{call:,} calls: {len(gc.get_objects()):,} objects, peak {peak_gigabytes():.3f} GB"
            )


if __name__ == "__main__":
    main()
