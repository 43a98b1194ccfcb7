"""Write CoNLL-UA."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ...records import Document
from ..pruning import drop_crossing, surface_mentions
from ..ud_blocks import comment_value, one_line, sentences_of, set_speaker, write_comments
from ..ud_columns import join_cells, space_items, word_cells
from .markables import read_labels
from .marks import Markable, identity_cells, label_cells, markables
from .reader import COLUMNS, other_columns, speaker_after


def write(documents: Iterable[Document], losses: Counter[str]) -> Iterator[str]:
    names: list[str] = []
    for document in documents:
        lines = []
        if not names:
            # The Universal Anaphora scorer finds the standard columns by their position.
            names = [*COLUMNS, *(name for name in _own_columns(document) if name not in COLUMNS)]
            lines.append("# global.columns = " + " ".join(names))
        document = replace(document, groups=[g for g in document.groups if g.kind == "split"])
        document = surface_mentions(document, losses, discontinuous=True)
        document = drop_crossing(document, losses, across_entities=True)
        lines += _lines(document, other_columns(names), losses)
        yield "".join(line + "\n" for line in lines)


def _own_columns(document: Document) -> list[str]:
    native = document.format == "conllua"
    return other_columns(document.header.split() or COLUMNS) if native else []


def _lines(document: Document, others: list[str], losses: Counter[str]) -> Iterator[str]:
    found = markables(document, losses)
    identity = identity_cells(found)
    columns = _other_cells(document, others, found, losses)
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
        for index in range(sentence.start, sentence.end):
            items = space_items(document.words[index].space)
            cells = word_cells(document, index, sentence, sentence.start + 1, items)
            cells += [identity.get(index, ""), *(columns[name].get(index, "") for name in others)]
            yield join_cells(cells, losses, spaces=False)
        yield ""


def _other_cells(
    document: Document, others: list[str], found: list[Markable], losses: Counter[str]
) -> dict[str, dict[int, str]]:
    """The filled cells of each column after IDENTITY."""
    columns: dict[str, dict[int, str]] = {name: {} for name in others}
    own = _own_columns(document)
    for index, word in enumerate(document.words):
        for name, cell in zip(own, word.columns, strict=False):
            if cell != "_" and name in columns:
                columns[name][index] = cell
            elif cell != "_":
                losses["cells of other columns"] += 1
    if columns["NOM_SEM"]:
        labels = read_labels(columns["NOM_SEM"].values())
        losses["labels of mentions"] += sum(
            mention.label not in ("", labels.get(values["MarkableID"])) for mention, values in found
        )
    else:
        columns["NOM_SEM"] = label_cells(found)
    return columns
