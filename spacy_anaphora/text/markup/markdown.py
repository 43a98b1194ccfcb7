"""The prose of Markdown, by markdown-it-py: CommonMark with tables and strikethrough."""

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.utils import EnvType

from .html import read_html
from .stretches import Collector

MAX_DEPTH = 64
# The inline parser is quadratic in the length of a paragraph, so a longer one is read in parts.
_LONGEST_PART = 20_000
# Takes the place of what is no Markdown, and is no prose either.
_BLANK = "\ue000"
_FRONT_MATTER = re.compile(
    r"\A\ufeff?(?:(---|\+\+\+) *\n(?=\s*#?[^\n]*[:=])(?s:.*?)^(?:\1|\.\.\.) *$)?", re.MULTILINE
)
# A site generator's tags, and an escaped "|", which a table's cell would lose.
_TEMPLATE = re.compile(r"\{\{[^{}]{0,2000}\}\}|\{%[^{}]{0,2000}%\}|\{[:#][^{}\n]{1,200}\}|\\\||\0")
_HIGHLIGHT = re.compile(r"^ *\{%-? *(?:end)?highlight\b[^{}\n]{0,200}%\}", re.MULTILINE)
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)")
_TEXT = re.compile(f"[^{_BLANK}]+")


def read_markdown(text: str, collector: Collector) -> None:
    source = _commonmark(text)
    lines = [0, *(end.end() for end in re.finditer("\n", source)), len(source)]
    links: EnvType = {}
    done = 0
    for token in _block_parser().parse(source, links):
        if token.level >= MAX_DEPTH - 1:
            raise ValueError(f"The Markdown nests more than {MAX_DEPTH - 2} blocks deep.")
        if token.type not in ("inline", "html_block") or token.map is None:
            collector.boundary(token.tag)
            continue
        start, content = _in_place(token.content, source, max(done, lines[token.map[0]]))
        done = start + len(content)
        if token.type == "html_block":
            collector.boundary("div")
            read_html(content.replace(_BLANK, " "), collector, start)
            continue
        depth = len(collector.open)
        for offset, part in _parts(content):
            _read_inline(part, start + offset, links, collector)
        del collector.open[depth:]  # An inline tag that is never closed ends with its block.


def _commonmark(text: str) -> str:
    """The text at the same offsets, without what the parser would change or misread."""
    text = re.sub(r"\r+\n?", lambda end: _line_ends(end[0]), text)
    text = _FRONT_MATTER.sub(lambda matter: "\n" * len(matter[0]), text)
    text = _HIGHLIGHT.sub(lambda tag: "~~~".ljust(len(tag[0])), text)
    return _TEMPLATE.sub(lambda tag: _BLANK * len(tag[0]), text)


def _line_ends(ends: str) -> str:
    return "\n".rjust(len(ends)) if ends[-1] == "\n" else "\n" * len(ends)


def _in_place(content: str, source: str, offset: int) -> tuple[int, str]:
    """Where a block's content starts, and the content with spaces for the marks between lines."""
    lines = [line for line in map(str.strip, content.split("\n")) if line]
    start = offset = source.index(lines[0], offset) if lines else offset
    placed: list[str] = []
    for line in lines:
        found = source.index(line, offset)
        placed.append("\n".ljust(found - offset) + line if placed else line)
        offset = found + len(line)
    return start, "".join(placed)


def _parts(content: str) -> Iterator[tuple[int, str]]:
    start = 0
    while start < len(content):
        end = start + _LONGEST_PART
        if end < len(content):
            cuts = (content.rfind(gap, end - _LONGEST_PART // 2, end) for gap in ("\n", ". ", " "))
            end = next((cut + 1 for cut in cuts if cut > 0), end)
        yield start, content[start:end]
        start = end


def _read_inline(content: str, offset: int, links: EnvType, collector: Collector) -> None:
    parser = _inline_parser()
    tokens: list[Token] = parser.inline.parse(content, parser, links, [])
    at = offset
    for token in tokens:
        if token.type == "position":
            at = offset + token.meta["at"]
        elif token.type == "text":
            for text in _TEXT.finditer(token.content):
                collector.add(at + text.start(), at + text.end(), text[0])
            at += len(token.content)
        elif token.type == "text_special":
            collector.add(at, at + len(token.markup), token.content)
        elif token.type in ("softbreak", "hardbreak"):
            collector.add(at, at + 1, "\n")
        elif token.type == "code_inline":
            at += len(token.markup)
            at += not content.startswith(token.content[0], at - offset)
            collector.add(
                at, at + len(token.content), token.content.replace(_BLANK, " "), is_code=True
            )
        elif token.type == "html_inline" and (tag := _TAG.match(token.content)):
            if not tag[1]:
                collector.start_tag(tag[2].lower())
            if tag[1] or token.content.endswith("/>"):
                collector.end_tag(tag[2].lower())
        elif token.markup == "autolink":
            at += 1  # After the "<", it is an address like any other.


def _note_position(state: StateInline, silent: bool) -> bool:
    """The parser keeps no offsets, so this rule, which matches nothing, records each step's."""
    if not silent:
        state.push("position", "", 0).meta["at"] = state.pos
    return False


@cache
def _block_parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"maxNesting": MAX_DEPTH}).enable("table").disable("inline")


@cache
def _inline_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable("strikethrough").disable("fragments_join")
    parser.inline.ruler.before("text", "position", _note_position)
    return parser
