"""What the ranker records of an entity's mentions for the rewriter, beside their scores."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc

from .entities import Entity
from .stamps import MENTIONS, NON_REFERRING, cluster_key

_COLUMNS = ("types", "plural", "heads")


class Details(NamedTuple):
    """In the order of `Entity.mentions`. Other packages' and edited clusters have no links."""

    types: Sequence[str]
    plural: Sequence[bool | None]
    # Counted in words from each mention's first.
    heads: Sequence[int | None]
    links: Sequence[Any] = ()
    path_fit: Sequence[float] = ()


def entity_details(doc: Doc, entities: Sequence[Entity]) -> Iterator[Details]:
    """For each of the Doc's entities."""
    group = doc.spans.get(MENTIONS, ())
    has_rows = bool(group) and len(group.attrs.get("scores", ())) == len(group)
    rows = {(span.start, span.end): i for i, span in enumerate(group)} if has_rows else {}
    columns = {name: group.attrs[name] for name in _COLUMNS if has_rows and name in group.attrs}
    for entity in entities:
        size, key, first = len(entity.mentions), cluster_key(entity.id), entity.mentions[0]
        known: Mapping[str, Any] = {}
        if key in doc.spans:
            attrs = doc.spans[key].attrs
            if len(attrs.get("scores", ())) == size and list(doc.spans[key]) == entity.mentions:
                known = attrs
        elif (i := rows.get((first.start, first.end))) is not None:
            known = {name: [column[i]] for name, column in columns.items()}
        yield Details(
            known.get("types", [entity.label or ""] * size),
            known.get("plural", [None] * size),
            known.get("heads", [None] * size),
            known.get("links", ()),
            known.get("path_fit", ()),
        )


def replacement_fit(doc: Doc) -> Mapping[str, float]:
    """The weight of each piece of evidence on a replacement, if the Doc's model has learnt them."""
    groups = (doc.spans[key] for key in (MENTIONS, NON_REFERRING) if key in doc.spans)
    return next(filter(None, (group.attrs.get("replacement_fit") for group in groups)), {})
