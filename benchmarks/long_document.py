"""Time and peak memory on a novel as one Doc, against a tenth of it.

python benchmarks/long_document.py NOVEL.txt [--words 120000]
"""

import argparse
import re
import time
from pathlib import Path

import spacy
from speed_worker import peak_gigabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("novel", type=Path)
    parser.add_argument("--words", type=int, default=120_000)
    args = parser.parse_args()
    text = args.novel.read_text(encoding="utf-8")
    ends = [word.end() for word in re.finditer(r"\S+", text)][: args.words]

    nlp = spacy.blank("en")
    nlp.add_pipe("split_antecedent")
    nlp("Ann met Tom. They left.")
    for words in (len(ends) // 10, len(ends)):
        began = time.perf_counter()
        doc = nlp(text[: ends[words - 1]])
        resolved = time.perf_counter()
        in_mentions = sum(token._.entity is not None for token in doc)
        print(
            f"{words:,} words ({len(doc):,} tokens, {in_mentions:,} in mentions): "
            f"{resolved - began:.1f} s, {time.perf_counter() - resolved:.2f} s to read every "
            f"token's entity, peak {peak_gigabytes():.2f} GB",
            flush=True,
        )
    print("The largest entities, with the tenths of the text that mention them:")
    for entity in sorted(doc._.discourse_entities, key=lambda entity: -len(entity.mentions))[:15]:
        tenths = {10 * mention.start // len(doc) for mention in entity.mentions}
        spread = "".join("#" if tenth in tenths else "." for tenth in range(10))
        print(f"{len(entity.mentions):6} {spread} {entity.main.text[:50]!r}")


if __name__ == "__main__":
    main()
