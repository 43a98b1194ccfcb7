"""Parse the `Entity` and `SplitAnte` values of one document."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from ...records import Document, Group, Mention
from ..errors import FormatError, quote
from ..mentions import Span, collect_entities, extent, indices, overlap, tree_head
from ..nodes import Nodes
from ..ud_columns import is_number

DEFAULT_FIELDS = "eid-etype-head-other"
ID_FIELDS = ("eid", "GRP")
LABEL_FIELDS = ("etype", "entity")

_BRACKET = re.compile(r"\(([^()]+)(\))?|([^()]+)\)")
_PART = re.compile(r"(.+)\[([0-9]{1,6})/([0-9]{1,6})\]")


@dataclass(slots=True)
class _Marked:
    entity: str
    values: dict[str, str]
    line: int
    total: int
    pieces: list[Span] = field(default_factory=list)


class EntityParser:
    """Takes the values node by node, then fills in the document's entities and groups."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._fields = (document.header or DEFAULT_FIELDS).split("-")
        self._marked: list[_Marked] = []
        self._open: dict[str, list[tuple[_Marked, int, int]]] = {}
        self._unfinished: dict[str, list[_Marked]] = {}
        self._splits: list[tuple[int, int, str]] = []

    def add(self, node: int, line: int, misc: dict[str, str]) -> None:
        if "SplitAnte" in misc:
            self._splits.append((node, line, misc["SplitAnte"]))
        value, position = misc.get("Entity", ""), 0
        while position < len(value):
            bracket = _BRACKET.match(value, position)
            if bracket is None:
                raise self._error(line, f"Entity={quote(value)} is not a series of brackets")
            position = bracket.end()
            if bracket[1]:
                name = self._begin(bracket[1], node, line)
                if bracket[2]:
                    self._end(name, node, line)
            else:
                self._end(bracket[3], node, line)

    def finish(self) -> None:
        for name, stack in self._open.items():
            if stack:
                raise self._error(stack[0][2], f"the bracket of entity {name} is never closed")
        nodes = Nodes(self._document)
        mentions = [(marked, self._mention(marked, nodes)) for marked in self._marked]
        self._document.entities = collect_entities((m.entity, found) for m, found in mentions)
        by_entity: dict[str, list[tuple[list[Span], Mention]]] = {}
        for marked, mention in mentions:
            by_entity.setdefault(marked.entity, []).append((marked.pieces, mention))
        for node, line, value in self._splits:
            for entity, members in self._members(value, line, set(by_entity)).items():
                anaphor = _anaphor(by_entity[entity], node)
                self._document.groups.append(Group(entity, tuple(members), anaphor))

    def _begin(self, text: str, node: int, line: int) -> str:
        cells = text.split("-", len(self._fields) - 1)
        values = dict(zip(self._fields, cells, strict=False))
        name = values.pop("eid", "") or values.pop("GRP", "")
        if not name:
            cause = f"{quote(text)} has no eid or GRP; the fields are {'-'.join(self._fields)}"
            raise self._error(line, cause)
        part = _PART.fullmatch(name) if name[-1] == "]" else None
        entity, number, total = (part[1], int(part[2]), int(part[3])) if part else (name, 1, 1)
        if number == 1:
            marked = _Marked(entity, values, line, total)
            self._marked.append(marked)
            if total > 1:
                self._unfinished.setdefault(entity, []).append(marked)
        else:
            waiting = [
                other
                for other in self._unfinished.get(entity, ())
                if other.total == total and len(other.pieces) == number - 1 < total
            ]
            if not waiting:
                raise self._error(line, f"{name} does not follow part {number - 1} of {total}")
            marked = waiting[-1]
            marked.values |= {key: value for key, value in values.items() if value}
        self._open.setdefault(name, []).append((marked, node, line))
        return name

    def _end(self, name: str, node: int, line: int) -> None:
        if not self._open.get(name):
            raise self._error(line, f"a bracket closes entity {name}, which is not open")
        marked, start, _ = self._open[name].pop()
        marked.pieces.append((start, node + 1))

    def _mention(self, marked: _Marked, nodes: Nodes) -> Mention:
        if len(marked.pieces) != marked.total or overlap(marked.pieces):
            cause = f"a mention of entity {marked.entity} lacks its {marked.total} separate parts"
            raise self._error(marked.line, cause)
        values = marked.values
        pieces, empty_nodes = nodes.to_words(marked.pieces)
        covered = indices(marked.pieces)
        label = unquote(values.pop("etype", "") or values.pop("entity", ""))
        if given := values.get("head"):
            if not is_number(given) or not 1 <= int(given) <= len(covered):
                cause = (
                    f"the head of a mention of entity {marked.entity} is {quote(given)}, not a "
                    f"number from 1 to {len(covered)}; check '# global.Entity'"
                )
                raise self._error(marked.line, cause)
            head = nodes.word(covered[int(given) - 1])
            if head is not None:
                del values["head"]
        else:
            head = tree_head(self._document.words, pieces)
        minimum = read_minimum(values.get("minspan", ""), covered, nodes)
        attributes = tuple([pair for pair in values.items() if pair[1]])
        return Mention(*extent(pieces), head, label, minimum, empty_nodes, attributes)

    def _members(self, value: str, line: int, known: set[str]) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for link in value.split(","):
            member, arrow, entity = link.partition("<")
            if not arrow or member == entity:
                raise self._error(line, f"SplitAnte holds {quote(link)}, not MEMBER<GROUP")
            for name in (member, entity):
                if name not in known:
                    raise self._error(line, f"SplitAnte names an unknown entity, {quote(name)}")
            if member not in groups.setdefault(entity, []):
                groups[entity].append(member)
        return groups

    def _error(self, line: int, cause: str) -> FormatError:
        return FormatError(self._document.path, line, cause)


def read_minimum(value: str, covered: list[int], nodes: Nodes) -> Span | None:
    """GUM's minspan lists positions in the mention, from 1."""
    if not value:
        return None
    positions = [int(p) for p in value.split(",") if is_number(p) and 1 <= int(p) <= len(covered)]
    words = [word for p in positions if (word := nodes.word(covered[p - 1])) is not None]
    return (min(words), max(words) + 1) if words else None


def _anaphor(mentions: list[tuple[list[Span], Mention]], node: int) -> Mention:
    """The longest mention that starts at the node; failing that, one around it, or the first."""
    starting = [mention for pieces, mention in mentions if pieces[0][0] == node]
    if starting:
        return max(starting)
    around = [mention for pieces, mention in mentions if pieces[0][0] < node < pieces[-1][1]]
    return around[-1] if around else mentions[0][1]
