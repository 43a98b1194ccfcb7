"""What both parsers report to: which elements hold prose, and which end a sentence."""

from typing import NamedTuple

from ..english import word_set

# What is read between two blocks, and between two cells of a row.
BLOCK, CELL = "\n\n", "\u2029"
MAX_DEPTH = 1000

_INLINE = word_set(
    """a abbr b bdi bdo big cite code data del dfn em font i img ins kbd label mark nobr q s samp
    small span strike strong sub sup time tt u var wbr"""
)
_CODE = word_set("code kbd samp tt var")
_NO_PROSE = word_set("iframe math noscript pre rt script select style svg template textarea")
# These need no end tag, so they say nothing of depth.
_UNCLOSED = word_set(
    """area base body br caption col colgroup dd dt embed head hr html img input li link meta
    optgroup option p param source tbody td tfoot th thead tr track wbr"""
)
_ORDINAL_ENDINGS = word_set("st nd rd th")


class Stretch(NamedTuple):
    """Characters `start` to `end` of the source, which are read as `text`, after `before`."""

    start: int
    end: int
    text: str
    before: str = ""
    # Inline code is a word of its sentence, and no prose to change or copy.
    is_code: bool = False


class Collector:
    def __init__(self) -> None:
        self.stretches: list[Stretch] = []
        # Each open element, with the outermost one around its text that changes how that is read.
        self.open: list[tuple[str, str]] = []
        self._before = ""
        self._starts_row = False

    def start_tag(self, name: str) -> None:
        self.boundary(name)
        if name in _UNCLOSED:
            return
        if len(self.open) == MAX_DEPTH:
            raise ValueError(f"The markup nests more than {MAX_DEPTH:,} elements deep.")
        is_special = name in _NO_PROSE or name in _CODE or name == "sup"
        self.open.append((name, self._context() or name * is_special))

    def end_tag(self, name: str) -> None:
        self.boundary(name)
        for depth in reversed(range(0 if name in _UNCLOSED else len(self.open))):
            if self.open[depth][0] == name:
                del self.open[depth:]
                break

    def boundary(self, name: str) -> None:
        """An edge of this element."""
        if self._context() in _NO_PROSE:
            return
        if name == "tr":
            self._before, self._starts_row = BLOCK, True
        elif name in ("td", "th") and not self._starts_row:
            self._before = CELL
        elif name == "br" and not self._before:
            self._before = "\n"
        # An icon or a formula may stand in a sentence.
        elif name not in _INLINE | {"svg", "math", "rt", "ruby"} and self._before != CELL:
            self._before = BLOCK

    def add(self, start: int, end: int, text: str, *, is_code: bool = False) -> None:
        context = self._context()
        # What is raised is a footnote mark or a power.
        if context in _NO_PROSE or (context == "sup" and text not in _ORDINAL_ENDINGS):
            return
        if text.strip() or (text and self.stretches and not self._before):
            before = self._before if self.stretches else ""
            self.stretches.append(Stretch(start, end, text, before, is_code or context in _CODE))
            self._before, self._starts_row = "", False

    def _context(self) -> str:
        return self.open[-1][1] if self.open else ""
