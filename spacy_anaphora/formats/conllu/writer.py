"""Write CoNLL-U."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ...records import Document, EmptyNode, Sentence
from ..nodes import Nodes
from ..ud_blocks import one_line, sentences_of, set_speaker, write_comments
from ..ud_columns import join_cells, join_misc, space_items, word_cells
from .marks import Marker

_BRIDGE = re.compile(r"(?:^|(?<=\|))Bridge=([^|]*)")
_LINK = re.compile(r"([^,<]+)<([^,:]+)")


def write(documents: Iterable[Document], losses: Counter[str]) -> Iterator[str]:
    marker = None
    for document in documents:
        if not document.words:
            losses["documents without words"] += 1
            continue
        marker = marker or Marker(document, losses)
        groups = [group for group in document.groups if group.kind == "split" and group.members]
        rows = _Rows(replace(document, groups=groups, non_referring=[]), marker)
        lines = [f"# newdoc id = {one_line(document.name)}", f"# global.Entity = {marker.header}"]
        for number, sentence in enumerate(sentences_of(document), 1):
            lines += set_speaker(write_comments(document, sentence, number), sentence.speaker)
            lines += [join_cells(cells, losses, spaces=True) for cells in rows.of(sentence)]
            lines.append("")
        yield "".join(line + "\n" for line in lines)


class _Rows:
    """The cells of one document's words, multiword tokens and empty nodes."""

    def __init__(self, document: Document, marker: Marker) -> None:
        self._document = document
        self._nodes = Nodes(document)
        self._marks, self._ids = marker.mark(document, self._nodes)
        self._tokens = {token.start: token for token in document.multiword_tokens}

    def of(self, sentence: Sentence) -> Iterator[list[str]]:
        document, first = self._document, sentence.start
        yield from map(self._empty_cells, self._nodes.opening(first))
        token_end = 0
        for index in range(first, sentence.end):
            if token := self._tokens.get(index):
                token_end = token.end
                misc = join_misc(token.misc, space_items(document.words[token.end - 1].space))
                numbers = f"{index - first + 1}-{token.end - first}"
                yield [numbers, token.form, "", "", "", token.feats, "", "", "", misc]
            items = self._marks.get(self._nodes.of_word(index), [])
            if index >= token_end:
                items = items + space_items(document.words[index].space)
            cells = word_cells(document, index, sentence, 1, items)
            yield [*cells[:9], self._rename_bridges(cells[9])]
            yield from map(self._empty_cells, self._nodes.following(index))

    def _empty_cells(self, node: EmptyNode) -> list[str]:
        items = self._marks.get(self._nodes.of_empty(node.place), [])
        return [*node.columns[:9], self._rename_bridges(join_misc(node.columns[9], items))]

    def _rename_bridges(self, misc: str) -> str:
        """Bridge is passed through as text, but it names entities, whose ids may have changed."""
        if "Bridge=" not in misc:
            return misc

        def rename(link: re.Match[str]) -> str:
            return "<".join(self._ids.get(name, name) for name in link.groups())

        return _BRIDGE.sub(lambda item: "Bridge=" + _LINK.sub(rename, item[1]), misc)
