"""Write CoNLL-2012."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ...records import Document, Word
from ..brackets import Bracket, bracket_cells, entity_ids
from ..pruning import drop_crossing, surface_mentions
from ..ud_blocks import one_line, sentences_of
from ..ud_columns import join_cells
from .names import parse_header, split_doc_key, split_name
from .reader import BLANK, FORM, LEMMA, PARSE, SPEAKER, XPOS


def write(documents: Iterable[Document], losses: Counter[str]) -> Iterator[str]:
    for document in documents:
        document = replace(document, groups=[], non_referring=[])
        document = surface_mentions(document, losses, discontinuous=False)
        # The reference scorer opens a word's brackets before it closes any.
        document = drop_crossing(document, losses, may_touch=False)
        yield "".join(line + "\n" for line in _lines(document, losses))


def _lines(document: Document, losses: Counter[str]) -> Iterator[str]:
    native = document.format == "conll2012"
    split = split_doc_key if document.format == "jsonlines" else split_name
    name, part = split(one_line(document.name))
    # The reference scorer pairs documents by the exact header, so a corpus keeps its own.
    keep = native and parse_header(document.header) == document.name
    yield "#begin document " + (document.header if keep else f"({name}); part {part:03d}")
    yield from document.comments if native else ()
    ids = entity_ids(document, "0|[1-9][0-9]*")
    marks = bracket_cells(
        Bracket(mention.start, mention.end, f"({ids[entity.id]}", f"{ids[entity.id]})")
        for entity in document.entities
        for mention in entity.mentions
    )
    # A row that began with "#" would be a comment.
    label = name.replace(" ", "_").lstrip("#") or "_"
    for sentence in sentences_of(document):
        for index in range(sentence.start, sentence.end):
            word = document.words[index]
            if native and word.columns:
                cells = list(word.columns)
            else:
                cells = [label, str(part), str(index - sentence.start), *"-" * 7, "*"]
            _overlay(cells, word, sentence.speaker, losses)
            cells.append("|".join(marks.get(index, "-")))
            yield join_cells(cells, losses, spaces=False)
        if document.sentences:
            yield ""
    yield "#end document"


def _overlay(cells: list[str], word: Word, speaker: str, losses: Counter[str]) -> None:
    cells[min(FORM, len(cells) - 1)] = word.form
    if len(cells) > SPEAKER and speaker and word.columns and cells[SPEAKER] not in BLANK:
        # The file may change speaker within a sentence, which a record cannot say.
        speaker = ""
    for index, value in {
        XPOS: word.xpos,
        PARSE: word.parse,
        LEMMA: word.lemma,
        SPEAKER: speaker,
    }.items():
        if value and index < len(cells):
            cells[index] = value
        elif value:
            losses["cells beyond the file's columns"] += 1
