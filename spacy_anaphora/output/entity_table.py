"""A Doc's entities as rows of plain data."""

from typing import Any

from spacy.tokens import Doc

from .. import annotation  # noqa: F401  (registers the extensions)
from ..annotation.view import view_of

__all__ = ["entity_table"]


def entity_table(doc: Doc) -> list[dict[str, Any]]:
    """Return a dict for each entity, singletons too, ready for `pandas.DataFrame`.

    Its keys are id, name, label, aliases, roles, mentions (each with text, start, end and score, in
    characters of `doc.text`) and members (the ids of a group's entities). A member who speaks and
    is never mentioned has a row too, with a negative id and no mentions.

    doc: A resolved Doc.
    """
    if not isinstance(doc, Doc):
        raise TypeError(f"Expected a Doc, not {type(doc).__name__}. Pass the result of nlp(text).")
    members = {
        plural.entity.id: [member.id for member in plural.members]
        for plural in doc._.plural_entities
    }
    rows = []
    for entity in (*doc._.discourse_entities, *view_of(doc).unmentioned):
        mentions = [
            {
                "text": span.text,
                "start": span.start_char,
                "end": span.end_char,
                "score": float(score),
            }
            for span, score in zip(entity.mentions, entity.scores, strict=True)
            if entity.id >= 0
        ]
        rows.append(
            {
                "id": entity.id,
                "name": entity.name,
                "label": entity.label,
                "aliases": entity.aliases,
                "roles": entity.roles,
                "mentions": mentions,
                "members": members.get(entity.id, []),
            }
        )
    return rows
