"""The terms that follow-up questions get from earlier turns, against people's rewrites.

python benchmarks/follow_ups.py CAST_FILE... [--weights WEIGHTS] [--min-confidence 0.5]
"""

import argparse
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

import spacy

from spacy_anaphora.follow_ups.resolver import Resolver
from spacy_anaphora.output.rewrite import Chunk
from spacy_anaphora.training.follow_ups.chats import Case, cases_of, read_cast
from spacy_anaphora.training.follow_ups.scoring import added_terms, is_right, score

BANDS = (0.0, 0.5, 0.6, 0.7, 0.85)


def print_calibration(cases: Sequence[Case], chunks: Sequence[Chunk]) -> None:
    bands = defaultdict(list)
    for (messages, rewrite), chunk in zip(cases, chunks, strict=True):
        for edit in chunk.edits:
            # An edit that only makes a verb agree adds none.
            if terms := added_terms(messages, edit.new_text):
                verdict = edit.confidence, is_right(terms, added_terms(messages, rewrite))
                bands[BANDS[bisect_right(BANDS, edit.confidence) - 1]].append(verdict)
    for least, verdicts in sorted(bands.items()):
        confidence, right = map(mean, zip(*verdicts, strict=True))
        print(f"  from {least}: {len(verdicts)} edits at {confidence:.2f}, {right:.0%} right")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="topics of TREC CAsT, with rewrites")
    parser.add_argument("--weights", default="default")
    parser.add_argument("--min-confidence", type=float)
    args = parser.parse_args()
    nlp = spacy.blank("en")
    nlp.add_pipe("split_antecedent", config={"weights": args.weights})
    resolver = Resolver(nlp, args.min_confidence)
    for path in args.files:
        cases = list(cases_of(read_cast(path)))
        chats = ([{"role": role, "content": text} for role, text in own] for own, _ in cases)
        chunks = list(map(resolver.resolve, chats))
        print(f"{path.name}: {len(cases)} follow-ups, {score(cases, (c.text for c in chunks))}")
        print_calibration(cases, chunks)


if __name__ == "__main__":
    main()
