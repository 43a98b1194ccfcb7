"""How many follow-up questions a `Conversation` rewrites rightly.

python benchmarks/follow_ups.py [WEIGHTS]
"""

import json
import sys
from collections import Counter
from pathlib import Path

import spacy

from spacy_anaphora import Conversation


def main() -> None:
    nlp = spacy.blank("en")
    nlp.add_pipe("split_antecedent", config={"weights": [*sys.argv[1:], "default"][0]})
    counts: Counter[str] = Counter()
    for line in Path(__file__).with_suffix(".jsonl").read_text(encoding="utf-8").splitlines():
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
