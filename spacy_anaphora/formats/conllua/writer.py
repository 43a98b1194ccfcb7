"""Write CoNLL-UA."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ...records import Document, EmptyNode, Mention
from ..nodes import Nodes
from ..pruning import drop_crossing, map_mentions, marked_mentions
from ..ud_blocks import comment_value, one_line, sentences_of, set_speaker, write_comments
from ..ud_columns import join_cells, space_items, word_cells
from .markables import NAMED_CLOSINGS, read_labels
from .marks import identity_cells, label_cells, markables
from .reader import COLUMNS, other_columns, speaker_after


def write(documents: Iterable[Document], losses: Counter[str]) -> Iterator[str]:
    # The scorer reads a whole file with named closing brackets, or a whole file without.
    fitted = [_fit(document, losses) for document in documents]
    named = any(map(_needs_named_closings, fitted))
    names: list[str] = []
    for document in fitted:
        lines = []
        if not names:
            # The Universal Anaphora scorer finds the standard columns by their position.
            names = [*COLUMNS, *(name for name in _own_columns(document) if name not in COLUMNS)]
            lines.append("# global.columns = " + " ".join(names))
        if not named:
            document = drop_crossing(document, losses, across_entities=True)
        lines += _lines(document, other_columns(names), named, losses)
        yield "".join(line + "\n" for line in lines)


def _fit(document: Document, losses: Counter[str]) -> Document:
    """Only split groups, and only zeros that are mentions alone or that came in this format."""

    def change(_: str | None, mention: Mention) -> Mention:
        return replace(mention, empty_nodes=()) if mention.start < mention.end else mention

    groups = [group for group in document.groups if group.kind == "split" and group.members]
    document = replace(document, groups=groups)
    if not document.empty_nodes:
        return document
    document = map_mentions(document, change, losses)
    places = {place for _, mention in marked_mentions(document) for place in mention.empty_nodes}
    zeros = [n for n in document.empty_nodes if n.place in places or document.format == "conllua"]
    losses["empty nodes"] += len(document.empty_nodes) - len(zeros)
    return replace(document, empty_nodes=zeros)


def _needs_named_closings(document: Document) -> bool:
    """A response keeps its key's brackets, or the scorer could not read the two together."""
    if document.format == "conllua":
        return NAMED_CLOSINGS in document.header
    crossing: Counter[str] = Counter()
    drop_crossing(document, crossing, across_entities=True)
    return bool(+crossing)


def _own_columns(document: Document) -> list[str]:
    native = document.format == "conllua"
    return other_columns(document.header.split() or COLUMNS) if native else []


def _lines(
    document: Document, others: list[str], named: bool, losses: Counter[str]
) -> Iterator[str]:
    found, nodes = markables(document, losses), Nodes(document)
    columns = _other_cells(document, nodes, others, losses)
    if columns["NOM_SEM"]:
        labels = read_labels(columns["NOM_SEM"].values())
        losses["labels of mentions"] += sum(
            mention.label not in ("", labels.get(values["MarkableID"])) for mention, values in found
        )
    else:
        columns["NOM_SEM"] = label_cells(found, nodes, named=named)
    marks = [identity_cells(found, nodes, named=named), *(columns[name] for name in others)]

    def row(cells: Iterable[str], node: int) -> str:
        return join_cells([*cells, *(cell.get(node, "") for cell in marks)], losses, spaces=False)

    def zero_row(zero: EmptyNode) -> str:
        position, rank = zero.place
        return row([f"{position}.{rank + 1}", *zero.columns[1:10]], nodes.of_empty(zero.place))

    yield f"# newdoc id = {one_line(document.name)}"
    speaker = ""
    for number, sentence in enumerate(sentences_of(document), 1):
        comments = write_comments(document, sentence, number)
        if speaker_after(comments, speaker) != sentence.speaker:
            comments = set_speaker(comments, sentence.speaker)
            if comment_value(comments, "turn_id") is None:
                comments.insert(0, f"# turn_id = t{number}")
        speaker = sentence.speaker
        yield from comments
        yield from map(zero_row, nodes.opening(sentence.start))
        for index in range(sentence.start, sentence.end):
            items = space_items(document.words[index].space)
            cells = word_cells(document, index, sentence, sentence.start + 1, items)
            yield row(cells, nodes.of_word(index))
            yield from map(zero_row, nodes.following(index))
        yield ""


def _other_cells(
    document: Document, nodes: Nodes, others: list[str], losses: Counter[str]
) -> dict[str, dict[int, str]]:
    """The filled cells of each column after IDENTITY."""
    columns: dict[str, dict[int, str]] = {name: {} for name in others}
    own = _own_columns(document)
    rows = [(nodes.of_word(index), word.columns) for index, word in enumerate(document.words)]
    rows += [(nodes.of_empty(zero.place), zero.columns[10:]) for zero in document.empty_nodes]
    for node, cells in rows:
        for name, cell in zip(own, cells, strict=False):
            if cell != "_" and name in columns:
                columns[name][node] = cell
            elif cell != "_":
                losses["cells of other columns"] += 1
    return columns
