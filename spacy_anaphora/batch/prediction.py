"""A resolved Doc as a corpus record, and as a JSON object."""

from itertools import pairwise
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..annotation import from_doc
from ..annotation.characters import characters_of
from ..annotation.view import prose_of, view_of
from ..formats import jsonl, with_predictions
from ..output.rewrite import resolve_edits
from ..output.rewrite.edit import apply_edits
from ..records import Document
from ..text.reading import Reading, read_any_length
from .item import Item


def to_document(item: Item, doc: Doc, reading: Reading | None = None) -> Document:
    """The prediction. For a corpus, it lies over the corpus's own words and columns."""
    if isinstance(item.content, Document):
        return with_predictions(item.content, from_doc(doc, item.name))
    if not doc.has_annotation("SENT_START"):
        _add_sentences(doc, reading or read_any_length(doc))
    return from_doc(doc, item.name)


def to_json(item: Item, doc: Doc, rewriting: dict[str, Any]) -> dict[str, Any]:
    """The project's JSONL, with what search and extraction need besides."""
    # Before the Doc gets sentences, so that edits and names are those of the other formats.
    reading = prose_of(doc, keep=True).reading
    edits = resolve_edits(doc, **rewriting)
    document = to_document(item, doc, reading)
    data = {k: v for k, v in jsonl.to_json(document).items() if k not in document.extra}
    scores = {str(plural.entity.id): plural.scores for plural in doc._.plural_entities}
    for group in data["groups"]:
        own, count = list(map(_rounded, scores[group["entity"]])), len(group["members"])
        group |= {"scores": own[:count]} | ({"speaker_scores": own[count:]} if own[count:] else {})
    data["main"], data["scores"] = {}, {}
    for entity in doc._.discourse_entities:
        main = entity.main
        data["main"][str(entity.id)] = {"text": main.text, "span": [main.start_char, main.end_char]}
        scored = zip(entity.mentions, entity.scores, strict=True)
        in_order = sorted(scored, key=lambda pair: (pair[0].start, pair[0].end))
        data["scores"][str(entity.id)] = [_rounded(score) for _, score in in_order]
    view = view_of(doc)
    data["characters"] = [
        {"entity": str(entity.id), "name": entity.name, "aliases": entity.aliases}
        for entity in characters_of(view)
    ]
    data["quotations"] = [
        {
            "span": [quotation.span.start_char, quotation.span.end_char],
            "speaker": quotation.speaker and str(quotation.speaker.id),
            "score": _rounded(quotation.score),
            "addressee": quotation.addressee and str(quotation.addressee.id),
        }
        for quotation in view.quotations
    ]
    data["resolved_text"] = apply_edits(reading.surface.source, edits)
    data["edits"] = [
        {
            "old": [edit.old_start, edit.old_end],
            "new": [edit.new_start, edit.new_end],
            "entity": str(edit.entity_id),
            "confidence": _rounded(edit.confidence),
        }
        for edit in edits
    ]
    return data


def with_fields(data: dict[str, Any], item: Item) -> tuple[dict[str, Any], dict[str, str]]:
    """The result after the user's own fields, and the new names of those that were in its way."""
    fields = item.content.extra if isinstance(item.content, Document) else item.fields
    if fields.get("id") not in (None, ""):
        data = {**data, "id": fields["id"]}
    merged, renamed = {}, {}
    for key, value in fields.items():
        name = key
        if key in data and value != data[key]:
            while name in data or name in fields or name in merged:
                name = f"input_{name}"
            renamed[key] = name
        merged[name] = value
    return merged | data, renamed


def _rounded(score: float) -> float:
    return round(float(score), 4)


def _add_sentences(doc: Doc, reading: Reading) -> None:
    """Corpus formats need sentences: those that the pipes read, but none ends in a mention."""
    starts = [i == 0 for i in range(len(doc))]
    for token, (before, own) in zip(
        reading.tokens[1:], pairwise(reading.text.sentences), strict=True
    ):
        starts[token] |= own != before
    for entity in doc._.discourse_entities:
        for span in entity.mentions:
            starts[span.start + 1 : span.end] = [False] * (len(span) - 1)
    # Token.is_sent_start scans the whole Doc on each assignment.
    column: Any = np.where(starts, 1, -1).astype("uint64")
    doc.from_array(["SENT_START"], column)
