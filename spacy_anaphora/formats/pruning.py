"""Fit a document's mentions to a format that cannot hold them all."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from operator import attrgetter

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
    entities = []
    changed: dict[tuple[str, Mention], Mention] = {}
    for entity in document.entities:
        kept = [(old, new) for old in entity.mentions if (new := change(entity.id, old))]
        changed |= {(entity.id, old): new for old, new in kept}
        if kept:
            entities.append(Entity(entity.id, sorted(new for _, new in kept)))
    names = {entity.id for entity in entities}
    groups = []
    for group in document.groups:
        members = tuple(member for member in group.members if member in names)
        is_whole = bool(members or group.speakers) or not group.members
        if is_whole and (anaphor := changed.get((group.entity, group.anaphor))):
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


def marked_mentions(document: Document) -> list[tuple[str | None, Mention]]:
    """Every mention with its entity's id, then every non-referring expression with None."""
    return [
        *((entity.id, mention) for entity in document.entities for mention in entity.mentions),
        *((None, item.mention) for item in document.non_referring),
    ]


def drop_crossing(
    document: Document,
    losses: Counter[str],
    *,
    across_entities: bool = False,
    may_touch: bool = True,
    pieces: Callable[[Mention], Iterable[Span]] = attrgetter("pieces"),
) -> Document:
    """Drop mentions that overlap another without nesting, which brackets cannot express.

    With `may_touch`, one may begin on the word where another ends.
    """
    spans: dict[str | None, list[Span]] = {}
    for entity, mention in marked_mentions(document):
        spans.setdefault(None if across_entities else entity, []).extend(pieces(mention))
    dropped = {entity: _crossing(found, int(may_touch)) for entity, found in spans.items()}

    def change(entity: str | None, mention: Mention) -> Mention | None:
        if dropped[None if across_entities else entity].isdisjoint(pieces(mention)):
            return mention
        losses["mentions that cross another"] += 1
        return None

    return map_mentions(document, change, losses)


def _crossing(spans: Iterable[Span], shared: int) -> set[Span]:
    dropped = set()
    ends: list[int] = []
    for start, end in sorted(set(spans), key=lambda span: (span[0], -span[1])):
        if end - start == 1:
            continue
        while ends and ends[-1] <= start + shared:
            ends.pop()
        if ends and end > ends[-1]:
            dropped.add((start, end))
        else:
            ends.append(end)
    return dropped
