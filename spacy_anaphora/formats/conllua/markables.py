"""Parse the markables of one document."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import unquote

from ...records import Document, Group, Mention, NonReferring, Word
from ..errors import FormatError, quote, warn
from ..mentions import Span, collect_entities, extent, overlap, tree_head
from ..nodes import Nodes
from ..ud_columns import is_number

PSEUDO = "-Pseudo"
# ElementOf names an entity, not a mention, so this marks an anaphor that is not its first.
ANAPHOR = "SplitAnaphor"
# Ends the header of a document whose closing brackets name their markables, as in "m1)".
NAMED_CLOSINGS = "(named-closings)"

_BRACKET = re.compile(r"\(([^()]*)|([^()]*)\)")


class Row(NamedTuple):
    """The IDENTITY and NOM_SEM cells of a word or a zero."""

    line: int
    identity: str
    semantics: str


@dataclass(slots=True)
class _Markable:
    values: dict[str, str]
    line: int
    pieces: list[Span] = field(default_factory=list)


def annotate(document: Document, rows: Sequence[Row]) -> bool:
    """Fill in the document's annotation, and say whether its closing brackets are named."""
    labels, nodes = read_labels(row.semantics for row in rows), Nodes(document)
    referring, anaphors, links = [], {}, []
    markables, has_names = _markables(document.path, rows)
    for markable in markables:
        values = markable.values
        entity = values["EntityID"]
        # Left among the attributes, so that it is written back on the same mention.
        groups = values.get("ElementOf", "")
        is_anaphor = values.pop(ANAPHOR, "")
        kind = values.pop("SemType", "") if entity.endswith(PSEUDO) else None
        mention = _mention(document, nodes, markable, labels.get(values.get("MarkableID", ""), ""))
        if kind is not None:
            document.non_referring.append(NonReferring(mention, unquote(kind) or "unknown"))
        else:
            referring.append((entity, mention))
        if is_anaphor:
            anaphors[entity] = mention
        links += [(entity, group, markable.line) for group in groups.split(",") if group]
    document.entities = collect_entities(referring)
    document.non_referring.sort(key=lambda item: item.mention)
    _add_groups(document, links, anaphors)
    return has_names


def read_labels(cells: Iterable[str]) -> dict[str, str]:
    """The Entity_Type of each MarkableID in the NOM_SEM cells."""
    return {
        values["MarkableID"]: unquote(values.get("Entity_Type", ""))
        for cell in cells
        for values in (_values(opening) for opening, _ in _BRACKET.findall(cell))
        if "MarkableID" in values
    }


def implied_head(words: Sequence[Word], pieces: Sequence[Span], minimum: Span | None) -> int | None:
    """The format has no heads: take the tree's, or else the last word of Min."""
    head = tree_head(words, pieces)
    if head is None and minimum and any(start < minimum[1] <= end for start, end in pieces):
        return minimum[1] - 1
    return head


def _values(text: str) -> dict[str, str]:
    return {key: value for key, _, value in (item.partition("=") for item in text.split("|"))}


def _markables(path: str, rows: Sequence[Row]) -> tuple[Iterable[_Markable], bool]:
    markables: dict[str | int, _Markable] = {}
    stack: list[tuple[_Markable, int]] = []
    has_names = False
    for index, (line, cell, _) in enumerate(rows):
        if cell == "_":
            continue
        if _BRACKET.sub("", cell):
            raise FormatError(path, line, f"IDENTITY is {quote(cell)}, not a series of brackets")
        for bracket in _BRACKET.finditer(cell):
            if bracket[1] is None:
                has_names |= bool(bracket[2])
                candidates = (
                    place
                    for place in reversed(range(len(stack)))
                    if bracket[2] in ("", stack[place][0].values.get("MarkableID"))
                )
                if (place := next(candidates, None)) is None:
                    cause = f"{quote(bracket[0])} closes a markable that is not open"
                    raise FormatError(path, line, cause)
                markable, start = stack.pop(place)
                markable.pieces.append((start, index + 1))
                continue
            values = _values(bracket[1])
            if not values.get("EntityID"):
                raise FormatError(path, line, f"the markable {quote(bracket[0])} has no EntityID")
            # The pieces of a discontinuous markable share its id.
            name = values.get("MarkableID") or len(markables)
            markable = markables.setdefault(name, _Markable(values, line))
            if markable.values["EntityID"] != values["EntityID"]:
                cause = f"{name} is in another entity on line {markable.line}"
                raise FormatError(path, line, cause)
            markable.values = values | markable.values
            stack.append((markable, index))
    if stack:
        markable, start = stack[0]
        cause = f"the bracket of entity {markable.values['EntityID']} is never closed"
        raise FormatError(path, rows[start].line, cause)
    return markables.values(), has_names


def _mention(document: Document, nodes: Nodes, markable: _Markable, label: str) -> Mention:
    values, pieces = markable.values, sorted(markable.pieces)
    if overlap(pieces):
        cause = f"two overlapping markables have the id {values['MarkableID']}"
        raise FormatError(document.path, markable.line, cause)
    pieces, zeros = nodes.to_words(pieces)
    minimum = None
    ends = values.get("Min", "").split(",")
    if len(ends) <= 2 and all(map(is_number, ends)):
        first, last = int(ends[0]), int(ends[-1])
        if 1 <= first <= last <= len(document.words):
            minimum = (first - 1, last)
            del values["Min"]
    head = implied_head(document.words, pieces, minimum)
    return Mention(*extent(pieces), head, label, minimum, zeros, tuple(values.items()))


def _add_groups(
    document: Document, links: list[tuple[str, str, int]], anaphors: dict[str, Mention]
) -> None:
    firsts = {entity.id: entity.mentions[0] for entity in document.entities}
    members: dict[str, dict[str, None]] = {}
    ignored = []
    for member, group, line in links:
        if group not in firsts:
            cause = f"ElementOf names an unknown entity, {quote(group)}"
            raise FormatError(document.path, line, cause)
        if member in firsts and member != group:
            members.setdefault(group, {})[member] = None
        else:
            ignored.append(line)
    if ignored:
        warn(
            "%s, line %d: ElementOf makes no member of a non-referring markable or of the group "
            "itself (%d in this document)",
            *(document.path, ignored[0], len(ignored)),
        )
    groups = [Group(g, tuple(found), anaphors.get(g, firsts[g])) for g, found in members.items()]
    document.groups = sorted(groups, key=lambda group: group.anaphor)
