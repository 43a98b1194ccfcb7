"""Turn one document's mentions into the cells of IDENTITY and NOM_SEM."""

from collections import Counter
from collections.abc import Iterator

from ...records import Document, Mention
from ..brackets import Bracket, bracket_cells, entity_ids, escape, fresh_names
from ..mentions import Span
from ..nodes import Nodes
from .markables import ANAPHOR, PSEUDO, implied_head

# A mention with the values of its bracket.
Markable = tuple[Mention, dict[str, str]]

_ORDER = ("EntityID", "MarkableID", "Min", "SemType")


def markables(document: Document, losses: Counter[str]) -> list[Markable]:
    ids = entity_ids(document, r"[\w.]+")
    found = [*_referring(document, ids, losses), *_non_referring(document, ids)]
    # The columns that are passed through may name markables that are gone.
    taken = {values.get("MarkableID", "") for _, values in found}
    kept = document.format == "conllua"
    fresh, seen = fresh_names("markable_new{}" if kept else "markable_{}", taken), {""}
    for mention, values in found:
        if values.get("MarkableID", "") in seen:
            values["MarkableID"] = next(fresh)
        seen.add(values["MarkableID"])
        minimum = mention.minimum
        if minimum is None and mention.head is not None and "Min" not in values:
            minimum = (mention.head, mention.head + 1)
        if minimum:
            first, last = minimum[0] + 1, minimum[1]
            values["Min"] = f"{first},{last}" if last > first else str(first)
        if mention.head is not None:
            implied = implied_head(document.words, mention.pieces, minimum)
            losses["heads of mentions"] += mention.head != implied
    return found


def identity_cells(found: list[Markable], nodes: Nodes, *, named: bool) -> dict[int, str]:
    ordered = [(m, {**{k: v[k] for k in _ORDER if k in v}, **v}) for m, v in found]
    return _cells(ordered, nodes, named)


def label_cells(found: list[Markable], nodes: Nodes, *, named: bool) -> dict[int, str]:
    labelled = [
        (mention, {"MarkableID": v["MarkableID"], "Entity_Type": escape(mention.label, "=")})
        for mention, v in found
        if mention.label
    ]
    return _cells(labelled, nodes, named)


def _cells(found: list[Markable], nodes: Nodes, named: bool) -> dict[int, str]:
    brackets = (
        Bracket(
            start,
            end,
            "(" + "|".join(f"{k}={v}" for k, v in values.items()),
            f"{values['MarkableID']})" if named else ")",
        )
        for mention, values in found
        for start, end in _pieces(mention, nodes)
    )
    # The Universal Anaphora scorer finds closing brackets only at the start of a cell.
    return {row: "".join(cell) for row, cell in bracket_cells(brackets, closing_first=True).items()}


def _pieces(mention: Mention, nodes: Nodes) -> list[Span]:
    """A bracket on a zero must close there."""
    if mention.start < mention.end:
        return nodes.pieces(mention)
    return [(node, node + 1) for node in map(nodes.of_empty, mention.empty_nodes)]


def _attributes(document: Document, mention: Mention) -> dict[str, str]:
    return dict(mention.attributes) if document.format == "conllua" else {}


def _referring(document: Document, ids: dict[str, str], losses: Counter[str]) -> Iterator[Markable]:
    anaphors: dict[str, Mention] = {}
    groups_of: dict[str, dict[str, Mention]] = {}
    for group in document.groups:
        losses["second anaphors of one group"] += group.entity in anaphors
        anaphors.setdefault(group.entity, group.anaphor)
        for member in group.members:
            groups_of.setdefault(member, {})[group.entity] = group.anaphor
    for entity in document.entities:
        rows = [(mention, _attributes(document, mention)) for mention in entity.mentions]
        was_in = [values.pop("ElementOf", "").split(",") for _, values in rows]
        for number, (mention, values) in enumerate(rows):
            values["EntityID"] = ids[entity.id]
            values.setdefault("SemType", "do" if number else "dn")
            if mention == anaphors.get(entity.id) != entity.mentions[0]:
                values[ANAPHOR] = "yes"
        for name, anaphor in groups_of.get(entity.id, {}).items():
            # Where the corpus put the link, or else on the last mention before the anaphor.
            chosen = [row for row, old in zip(rows, was_in, strict=True) if name in old]
            before = [row for row in rows if row[0] < anaphor]
            for _, values in chosen or before[-1:] or rows[:1]:
                values["ElementOf"] = ",".join(filter(None, [values.get("ElementOf"), ids[name]]))
        yield from rows


def _non_referring(document: Document, ids: dict[str, str]) -> Iterator[Markable]:
    rows = [(item, _attributes(document, item.mention)) for item in document.non_referring]
    fresh = fresh_names("{}" + PSEUDO, {values.get("EntityID", "") for _, values in rows})
    for item, values in rows:
        if not values.get("EntityID", "").endswith(PSEUDO):
            values["EntityID"] = next(fresh)
        values["SemType"] = escape(item.kind, "=")
        if groups := [ids[name] for name in values.pop("ElementOf", "").split(",") if name in ids]:
            values["ElementOf"] = ",".join(groups)
        yield item.mention, values
