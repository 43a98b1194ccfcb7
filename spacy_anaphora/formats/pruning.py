"""Fit a document's mentions to a format that cannot hold them all."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace

from ..records import Document, Entity, Mention
from .mentions import Span


def map_mentions(
    document: Document,
    change: Callable[[str | None, Mention], Mention | None],
    losses: Counter[str],
) -> Document:
    """Replace each mention by `change(entity id, mention)`, or drop it for None.

    A non-referring expression has no entity id. Groups go with their anaphor or last member.
    """
    entities, changed = [], {}
    for entity in document.entities:
        kept = [(old, new) for old in entity.mentions if (new := change(entity.id, old))]
        changed |= {(entity.id, old): new for old, new in kept}
        if kept:
            entities.append(Entity(entity.id, sorted(new for _, new in kept)))
    names = {entity.id for entity in entities}
    groups = []
    for group in document.groups:
        members = tuple(member for member in group.members if member in names)
        if members and (anaphor := changed.get((group.entity, group.anaphor))):
            groups.append(replace(group, members=members, anaphor=anaphor))
            losses["members of groups"] += len(group.members) - len(members)
        else:
            losses["groups"] += 1
    non_referring = [
        replace(item, mention=new)
        for item in document.non_referring
        if (new := change(None, item.mention))
    ]
    return replace(document, entities=entities, groups=groups, non_referring=non_referring)


def surface_mentions(document: Document, losses: Counter[str], *, discontinuous: bool) -> Document:
    """Leave out empty nodes and, unless `discontinuous`, the gaps in mentions."""

    def change(_: str | None, mention: Mention) -> Mention | None:
        if mention.start == mention.end:
            losses["mentions without words"] += 1
            return None
        if mention.parts and not discontinuous:
            losses["gaps in discontinuous mentions"] += 1
            mention = replace(mention, parts=())
        return replace(mention, empty_nodes=()) if mention.empty_nodes else mention

    return map_mentions(document, change, losses)


def crossing(spans: Iterable[Span]) -> set[Span]:
    """Spans to leave out so that the others nest, as brackets must."""
    dropped = set()
    ends: list[int] = []
    for start, end in sorted(set(spans), key=lambda span: (span[0], -span[1])):
        while ends and ends[-1] <= start:
            ends.pop()
        if ends and end > ends[-1]:
            dropped.add((start, end))
        else:
            ends.append(end)
    return dropped


def drop_crossing(document: Document, losses: Counter[str], *, across_entities: bool) -> Document:
    """Drop mentions that overlap without nesting: within an entity, or anywhere."""
    spans: dict[str | None, list[Span]] = {}
    marked: list[tuple[str | None, Mention]] = [(None, n.mention) for n in document.non_referring]
    marked += [(entity.id, mention) for entity in document.entities for mention in entity.mentions]
    for entity, mention in marked:
        spans.setdefault(None if across_entities else entity, []).extend(mention.pieces)
    dropped = {entity: crossing(found) for entity, found in spans.items()}

    def change(entity: str | None, mention: Mention) -> Mention | None:
        if dropped[None if across_entities else entity].isdisjoint(mention.pieces):
            return mention
        losses["mentions that cross another"] += 1
        return None

    return map_mentions(document, change, losses)
