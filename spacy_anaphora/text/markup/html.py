"""The prose of HTML, by the standard library's parser."""

import re
from html import unescape
from html.parser import HTMLParser

from .stretches import Collector

_REFERENCE_OR_TEXT = re.compile(r"(&#?\w{1,32};?)|[^&]+|&")
_SPACES = str.maketrans("\n\r\t\f", "    ")


def read_html(text: str, collector: Collector, offset: int = 0) -> None:
    """`text` stands at `offset` in the source."""
    # Without "&", each text keeps its length. "<![" opens a comment, which the parser fails on.
    literal = text.replace("&", "_").replace("<![", "<! ")
    # The tag makes the parser give up its last text. `close` is quadratic in unfinished tags.
    _Parser(text, collector, offset).feed(literal + "<wbr>")


class _Parser(HTMLParser):
    def __init__(self, source: str, collector: Collector, offset: int) -> None:
        super().__init__()
        self._source = source
        self._collector = collector
        self._offset = offset
        self._lines = [0, *(end.end() for end in re.finditer("\n", source))]

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._collector.start_tag(tag)

    def handle_endtag(self, tag: str) -> None:
        self._collector.end_tag(tag)

    def handle_data(self, data: str) -> None:
        line, column = self.getpos()
        start = self._lines[line - 1] + column
        for part in _REFERENCE_OR_TEXT.finditer(self._source, start, start + len(data)):
            text = unescape(part[0]) if part[1] else part[0]
            start, end = (self._offset + edge for edge in part.span())
            self._collector.add(start, end, text.translate(_SPACES))
