"""How many short cases, of the kinds that users report against coreference tools, come out right.

    python benchmarks/reported_kinds.py CASES.jsonl [--weights WEIGHTS]

A case has `text` and `resolved`, and perhaps `resolved_also`. Its `same` and `different` are pairs
of character offsets, whose words must or must not be one entity.
"""

import argparse
import json
from pathlib import Path
from typing import Any

import spacy
from spacy.tokens import Doc


def is_right(doc: Doc, case: dict[str, Any]) -> bool:
    def corefer(pair: list[list[int]]) -> bool:
        spans = (doc.char_span(start, end, alignment_mode="expand") for start, end in pair)
        first, second = (span and span[-1]._.entity for span in spans)
        return bool(first) and first == second

    wanted = [case["resolved"], *case.get("resolved_also", ())] if "resolved" in case else None
    return (
        all(map(corefer, case.get("same", ())))
        and not any(map(corefer, case.get("different", ())))
        and (wanted is None or doc._.resolved_text in wanted)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--weights", default="default")
    args = parser.parse_args()
    nlp = spacy.blank("en")
    nlp.add_pipe("split_antecedent", config={"weights": args.weights})
    cases = list(map(json.loads, args.cases.read_text(encoding="utf-8").splitlines()))
    docs = nlp.pipe(case["text"] for case in cases)
    wrong = [(doc, case) for doc, case in zip(docs, cases, strict=True) if not is_right(doc, case)]
    for doc, case in wrong:
        print(f"{case['kind']}: {doc._.resolved_text}\n    wanted: {case.get('resolved')}")
    print(f"{len(cases) - len(wrong)} of {len(cases)} are right")


if __name__ == "__main__":
    main()
