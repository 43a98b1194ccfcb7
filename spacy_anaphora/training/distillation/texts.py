"""Unlabelled passages for the teacher to read."""

import json
import random
import re
from collections.abc import Collection, Iterator
from pathlib import Path

_PASSAGE_WORDS = 650
# Project Gutenberg's contents and licence lie within this share of either end of a novel.
_MARGIN = 0.06


def sample_passages(folder: Path, held_out: Collection[str], words: int) -> list[str]:
    """Passages of `words` words in all: the web posts, which are more varied, and then novels."""
    chance = random.Random(0)
    web = [passage for post in _posts(folder / "web", held_out) for passage in _cut(post)]
    novels = [passage for novel in _novels(folder / "novels", held_out) for passage in _cut(novel)]
    chosen = []
    for passage in chance.sample(web, len(web)) + chance.sample(novels, len(novels)):
        if words <= 0:
            break
        chosen.append(passage)
        words -= len(passage.split())
    return chosen


def _posts(folder: Path, held_out: Collection[str]) -> Iterator[str]:
    for path in sorted(folder.glob("*.jsonl")):
        for post in map(json.loads, path.read_text(encoding="utf-8").strip().split("\n")):
            if post["id"] not in held_out:
                yield post["text"]


def _novels(folder: Path, held_out: Collection[str]) -> Iterator[str]:
    for path in sorted(folder.glob("*.txt")):
        if path.stem not in held_out:
            text = path.read_text(encoding="utf-8")
            yield text[int(_MARGIN * len(text)) : int((1 - _MARGIN) * len(text))]


def _cut(text: str) -> Iterator[str]:
    """At paragraph breaks, and at sentence ends inside a paragraph that is too long."""
    passage, size = "", 0
    for paragraph in re.split(r"\n\s*\n", text):
        words = paragraph.split()
        is_long = len(words) > _PASSAGE_WORDS
        for part in re.split(r"(?<=[.?!] )", " ".join(words)) if is_long else [" ".join(words)]:
            if size + len(part.split()) > _PASSAGE_WORDS and size:
                yield passage.strip()
                passage, size = "", 0
            passage, size = passage + part, size + len(part.split())
        passage += "\n\n"
    if size:
        yield passage.strip()
