"""Turn documents' entities and groups into `Entity` and `SplitAnte` values."""

import re
from collections import Counter
from collections.abc import Iterator

from ...records import Document, Mention
from ..brackets import Bracket, bracket_cells, escape, fresh_names
from ..mentions import Span, indices, tree_head
from ..nodes import Nodes
from ..pruning import drop_crossing, map_mentions
from ..ud_blocks import sentences_of
from .entities import DEFAULT_FIELDS, ID_FIELDS, LABEL_FIELDS, read_minimum


class Marker:
    """Marks the documents of one file, which has one order of fields: its first document's."""

    def __init__(self, first: Document, losses: Counter[str]) -> None:
        self.header = first.header if first.format == "conllu" else ""
        if set(self.header.split("-")).isdisjoint(ID_FIELDS):
            has_minimum = any(m.minimum for entity in first.entities for m in entity.mentions)
            self.header = DEFAULT_FIELDS + ("-minspan" if has_minimum else "")
        self._fields = self.header.split("-")
        self._losses = losses
        # An eid holds for the whole file. Each maps to the file that may use it again, if any.
        self._used: dict[str, str] = {}
        self._own: set[str] = set()
        self._fresh = fresh_names("e{}", self._used, self._own)

    def mark(self, document: Document, nodes: Nodes) -> tuple[dict[int, list[str]], dict[str, str]]:
        """The MISC items of each node, and the id that each entity is written with."""
        document = self._writable(document, nodes)
        ids = self._ids(document)
        cells = bracket_cells(
            bracket
            for entity in document.entities
            for mention in entity.mentions
            for bracket in self._brackets(document, nodes, ids[entity.id], mention)
        )
        items = {node: ["Entity=" + "".join(cell)] for node, cell in cells.items()}
        mentions = {entity.id: entity.mentions for entity in document.entities}
        links: dict[int, list[str]] = {}
        for group in document.groups:
            node = nodes.pieces(group.anaphor)[0][0]
            rivals = [m for m in mentions[group.entity] if nodes.pieces(m)[0][0] == node]
            self._losses["exact anaphors of groups"] += max(rivals) != group.anaphor
            links.setdefault(node, []).extend(
                f"{ids[member]}<{ids[group.entity]}" for member in group.members
            )
        for node, found in links.items():
            items[node].append("SplitAnte=" + ",".join(found))
        return items, ids

    def _writable(self, document: Document, nodes: Nodes) -> Document:
        numbers = [n for n, s in enumerate(sentences_of(document)) for _ in range(s.start, s.end)]
        gapped: dict[str | None, list[list[Span]]] = {}

        def change(entity: str | None, mention: Mention) -> Mention | None:
            if mention.start < mention.end and numbers[mention.start] != numbers[mention.end - 1]:
                self._losses["mentions that run across sentences"] += 1
                return None
            if len(pieces := nodes.pieces(mention)) > 1:
                if not all(_separable(pieces, other) for other in gapped.get(entity, ())):
                    self._losses["mentions that cross another"] += 1
                    return None
                gapped.setdefault(entity, []).append(pieces)
            return mention

        document = map_mentions(document, change, self._losses)
        return drop_crossing(document, self._losses, pieces=nodes.pieces)

    def _ids(self, document: Document) -> dict[str, str]:
        if "eid" not in self._fields:
            self._used.clear()
        native = document.format == "conllu" and "eid" in document.header.split("-")
        source = document.path if native else ""
        self._own.clear()
        self._own.update(entity.id for entity in document.entities)
        ids = {}
        for entity in document.entities:
            free = entity.id not in self._used or (source and self._used[entity.id] == source)
            if free and re.fullmatch(r"[\w.]+", entity.id):
                ids[entity.id], self._used[entity.id] = entity.id, source
            else:
                ids[entity.id] = next(self._fresh)
                self._used[ids[entity.id]] = ""
        return ids

    def _brackets(
        self, document: Document, nodes: Nodes, name: str, mention: Mention
    ) -> Iterator[Bracket]:
        pieces = nodes.pieces(mention)
        values = self._values(document, nodes, mention, indices(pieces))
        cells = [values.get(key, "") for key in self._fields]
        if "head" in self._fields and "head" not in values:
            place = self._fields.index("head")
            # udapi needs a number here, unless the field can be left off the end.
            if len(pieces) > 1 or any(cells[place:]) or set(self._fields[place:]) & {*ID_FIELDS}:
                cells[place] = "1"
        for number, (start, end) in enumerate(pieces, 1):
            part = f"{name}[{number}/{len(pieces)}]" if len(pieces) > 1 else name
            row = [part if k in ID_FIELDS else c for k, c in zip(self._fields, cells, strict=True)]
            yield Bracket(start, end, "(" + "-".join(row).rstrip("-"), part + ")")

    def _values(
        self, document: Document, nodes: Nodes, mention: Mention, covered: list[int]
    ) -> dict[str, str]:
        values = dict(mention.attributes) if document.format == "conllu" else {}
        self._losses["attributes of mentions"] += len(values.keys() - {*self._fields, "minspan"})
        if mention.label:
            values |= dict.fromkeys(LABEL_FIELDS, escape(mention.label, "=-"))
            self._losses["labels of mentions"] += set(LABEL_FIELDS).isdisjoint(self._fields)
        if mention.head is not None:
            inside = nodes.of_word(mention.head) in covered
            if "head" in self._fields and inside:
                values["head"] = str(covered.index(nodes.of_word(mention.head)) + 1)
            elif mention.head != tree_head(document.words, mention.pieces):
                self._losses["heads of mentions"] += 1
        if read_minimum(values.get("minspan", ""), covered, nodes) != mention.minimum:
            words = range(*mention.minimum or (0, 0))
            found = [str(n) for n, node in enumerate(covered, 1) if nodes.word(node) in words]
            exact = read_minimum(",".join(found), covered, nodes) == mention.minimum
            values["minspan"] = ",".join(found) if exact else ""
        if mention.minimum and not ("minspan" in self._fields and values["minspan"]):
            self._losses["Min spans"] += 1
        return values


def _separable(first: list[Span], second: list[Span]) -> bool:
    """Parts carry no mention's id, so one mention must not reach over an edge of the other."""

    def clear_of(inner: list[Span], outer: list[Span]) -> bool:
        return not any(inner[0][0] < edge < inner[-1][1] for piece in outer for edge in piece)

    return clear_of(first, second) or clear_of(second, first)
