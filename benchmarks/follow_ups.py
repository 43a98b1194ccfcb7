"""How many follow-up questions a `Conversation` rewrites rightly.

python benchmarks/follow_ups.py [--weights WEIGHTS] [--dev]
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import spacy

from spacy_anaphora import Conversation


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weights", default="default")
    parser.add_argument("--dev", action="store_true", help="the questions that were tuned on")
    args = parser.parse_args()
    cases = Path(__file__).with_name("follow_ups_dev.jsonl" if args.dev else "follow_ups.jsonl")
    nlp = spacy.blank("en")
    nlp.add_pipe("split_antecedent", config={"weights": args.weights})
    counts: Counter[str] = Counter()
    for line in cases.read_text(encoding="utf-8").splitlines():
        case, chat = json.loads(line), Conversation(nlp)
        *_, result = (chat.add(speaker, text) for speaker, text in case["turns"])
        if result.lower() in map(str.lower, case["right"]):
            counts["right"] += 1
        else:
            counts["unchanged" if result == case["turns"][-1][1] else "changed otherwise"] += 1
            print(f"{result}\n    wanted: {case['right'][0]}")
    print(dict(counts))


if __name__ == "__main__":
    main()
