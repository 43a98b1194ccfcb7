"""Write the project's JSONL."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

from ...records import Document, Mention
from ..json_values import json_line
from ..mentions import Span
from ..pruning import surface_mentions
from ..tokenizer import word_spans
from .schema import FIELDS, TAGS, VERSION


def write(documents: Iterable[Document], losses: Counter[str]) -> Iterator[str]:
    for document in documents:
        yield json_line(to_json(surface_mentions(document, losses, discontinuous=True)))


def to_json(document: Document) -> dict[str, Any]:
    """The document as one line of JSONL holds it. Every mention must have words."""
    tokens = word_spans(document)

    def offsets(start: int, end: int) -> list[int]:
        return _offsets(tokens, start, end)

    data: dict[str, Any] = {
        "version": VERSION,
        "id": document.name,
        "text": document.text,
        "entities": {
            entity.id: [offsets(mention.start, mention.end) for mention in entity.mentions]
            for entity in document.entities
        },
        "groups": [
            {
                "entity": group.entity,
                "kind": group.kind,
                "members": list(group.members),
                "anaphor": offsets(group.anaphor.start, group.anaphor.end),
            }
            | ({"speakers": list(group.speakers)} if group.speakers else {})
            for group in document.groups
        ],
        "non_referring": [offsets(n.mention.start, n.mention.end) for n in document.non_referring],
    }
    optional = {
        "partial": document.partial,
        "scheme": {key: False for key, holds in asdict(document.scheme).items() if not holds},
        "genre": document.genre,
        "sentences": [offsets(sentence.start, sentence.end) for sentence in document.sentences],
        "speakers": [
            {"span": offsets(sentence.start, sentence.end), "speaker": sentence.speaker}
            for sentence in document.sentences
            if sentence.speaker
        ],
        "details": list(_details(document, tokens)),
        "tokens": [list(span) for span in tokens],
    }
    data |= {key: value for key, value in optional.items() if value}
    for key, attribute in {**TAGS, "heads": "head"}.items():
        values = [getattr(word, attribute) for word in document.words]
        if any(value not in ("", None) for value in values):
            data[key] = values
    if document.format in ("jsonl", ""):
        data |= {key: value for key, value in document.extra.items() if key not in {*FIELDS, *data}}
    return data


def _offsets(tokens: list[Span], start: int, end: int) -> list[int]:
    if not 0 <= start < end <= len(tokens):
        raise ValueError(f"words {start} to {end} have no character offsets")
    return [tokens[start][0], tokens[end - 1][1]]


def _details(document: Document, tokens: list[Span]) -> Iterator[dict[str, Any]]:
    marked: list[tuple[str | None, Mention, str]] = [
        (entity.id, mention, "") for entity in document.entities for mention in entity.mentions
    ]
    marked += [(None, item.mention, item.kind) for item in document.non_referring]
    for entity, mention, kind in marked:
        detail = {
            "kind": kind if kind != "expletive" else "",
            "label": mention.label,
            "head": mention.head is not None and list(tokens[mention.head]),
            "min": mention.minimum and _offsets(tokens, *mention.minimum),
            "parts": [_offsets(tokens, *part) for part in mention.parts],
        }
        if given := {key: value for key, value in detail.items() if value}:
            yield {"entity": entity, "span": _offsets(tokens, mention.start, mention.end), **given}
