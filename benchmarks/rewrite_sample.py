"""Rewrite a random sample of real passages, and print each replacement for a reader to judge.

python benchmarks/rewrite_sample.py TEXTS [--passages 100] [--seed 0]

TEXTS is the folder with novels/ and web/ewt.jsonl. Half of the passages come from each.
"""

import argparse
import json
import random
import re
from pathlib import Path

import spacy
from spacy.tokens import Doc

from spacy_anaphora import resolve_edits

PRONOUN = re.compile(r"\b(he|him|his|she|her|it|its|they|them|their)\b", re.IGNORECASE)
LABELS = Path(__file__).parent.parent / "assets" / "plurals"


def sample(texts: Path, size: int, seed: int) -> list[str]:
    """Paragraphs and posts of 60 to 250 words with two pronouns, from sources not trained on."""
    lines = (line for path in LABELS.glob("real-train*") for line in path.read_text().splitlines())
    seen = {label.get("post") or label["source"] for label in map(json.loads, lines)}
    novels = [p for p in sorted(texts.glob("novels/*.txt")) if f"novels/{p.name}" not in seen]
    paragraphs = [p for path in novels for p in path.read_text("utf-8").split("\n\n")[20:-80]]
    posts = map(json.loads, (texts / "web" / "ewt.jsonl").read_text("utf-8").strip().split("\n"))
    chance, chosen = random.Random(seed), []
    for pool in (paragraphs, [post["text"] for post in posts if post["id"] not in seen]):
        fitting = [t for t in pool if 60 <= len(t.split()) <= 250 and len(PRONOUN.findall(t)) >= 2]
        chosen += chance.sample(fitting, size // 2)
    return chosen


def marked(doc: Doc) -> str:
    text = doc.text
    for edit in reversed(resolve_edits(doc)):
        text = f"{text[: edit.old_start]}⟦{edit.old_text} → {edit.new_text}⟧{text[edit.old_end :]}"
    return " ".join(text.split())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path)
    parser.add_argument("--passages", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    nlp = spacy.blank("en")
    nlp.add_pipe("split_antecedent")
    for number, doc in enumerate(nlp.pipe(sample(args.texts, args.passages, args.seed)), 1):
        print(f"{number}. {marked(doc)}\n")


if __name__ == "__main__":
    main()
