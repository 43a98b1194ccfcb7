"""What the ranker records of an entity's mentions for the rewriter, beside their scores."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc

from .entities import Entity
from .stamps import cluster_key


class Details(NamedTuple):
    """In the order of `Entity.mentions`. Other packages' and edited clusters have no links."""

    types: Sequence[str]
    plural: Sequence[bool | None]
    links: Sequence[Any] = ()
    path_fit: Sequence[float] = ()


def cluster_details(doc: Doc, entity: Entity) -> Details:
    size, key = len(entity.mentions), cluster_key(entity.id)
    unknown = Details([entity.label or ""] * size, [None] * size)
    if key not in doc.spans:
        return unknown
    attrs = doc.spans[key].attrs
    if len(attrs.get("scores", ())) != size or list(doc.spans[key]) != entity.mentions:
        return unknown
    return Details(*(attrs.get(name, own) for name, own in unknown._asdict().items()))
