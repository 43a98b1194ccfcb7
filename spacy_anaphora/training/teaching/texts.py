"""Unlabelled passages for the teachers to read."""

import random
import re
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from pathlib import Path

from ..data.standoff import prose_of, turns_of
from .snippets import rival_snippets

# Running text, or turns with their speakers.
Passage = str | list[tuple[str, str]]

_PASSAGE_WORDS = 850
# Project Gutenberg's contents and licence lie within this share of either end of a novel.
_MARGIN = 0.06
_PARAGRAPH_A_LINE = ("wikipedia", "news", "meetings")
_SNIPPETS = ("he", "she")
_SNIPPET_SOURCES = ("wikipedia", "novels", "news", "tne", "masc", "textbooks")


def sample_passages(
    corpora: Path, held_out: Collection[str], words: Mapping[str, int]
) -> list[Passage]:
    """Up to so many `words` of each kind, in a seeded order.

    A kind is a folder of `corpora/text`, or "tne". "he" and "she" are a few sentences each, in
    which that pronoun follows two names: in a whole biography, its subject is nearly always right.
    """
    chance, chosen = random.Random(0), []
    of_kind = cache(lambda kind: list(_passages(corpora, kind, held_out)))
    for kind, room in words.items():
        if kind in _SNIPPETS and room:
            texts = (text for source in _SNIPPET_SOURCES for text in of_kind(source))
            found = [own for text in texts for word, own in rival_snippets(text) if word == kind]
        else:
            found = of_kind(kind) if room else []
        if room and not found:
            raise ValueError(f"{corpora} has no text of the kind {kind!r}. Run `fetch` first.")
        for passage in chance.sample(found, len(found)):
            if room > 0:
                chosen.append(turns_of(passage) if kind == "meetings" else passage)
                room -= len(passage.split())
    return chance.sample(chosen, len(chosen))


def _passages(corpora: Path, kind: str, held_out: Collection[str]) -> Iterator[str]:
    paths = (
        corpora.glob("tne/train.jsonl") if kind == "tne" else (corpora / "text" / kind).rglob("*")
    )
    for path in sorted(paths):
        if not path.is_file() or path.stem == "LICENSE":
            continue
        for name, text in prose_of(path).items():
            if name in held_out:
                continue
            margin = int(_MARGIN * len(text)) if kind == "novels" else 0
            gap = "\n\n" if kind in _PARAGRAPH_A_LINE else "\n"
            yield from _cut(
                text[margin : len(text) - margin].replace("\n", gap), kind != "meetings"
            )


def _cut(text: str, within_paragraphs: bool) -> Iterator[str]:
    """At paragraph breaks, and at sentence ends inside a paragraph that is too long."""
    passage, size = "", 0
    for paragraph in re.split(r"\n\s*\n", text):
        words = paragraph.split()
        is_long = within_paragraphs and len(words) > _PASSAGE_WORDS
        for part in re.split(r"(?<=[.?!] )", " ".join(words)) if is_long else [" ".join(words)]:
            if size + len(part.split()) > _PASSAGE_WORDS and size:
                yield passage.strip()
                passage, size = "", 0
            passage, size = passage + part, size + len(part.split())
        passage += "\n\n"
    if size:
        yield passage.strip()
