"""The HTML view: one self-contained page, which also displays in a notebook.

The markup holds no element ids, so any number of views can share a page.
"""

from collections.abc import Iterator
from functools import cache
from html import escape
from importlib.resources import files
from typing import Any

from spacy.tokens import Doc

from ..escaping import one_line, visible
from .marks import End, Listed, Mark, Node, Piece, Speaker, list_entities, mark_up

__all__ = ["render"]

PAGE_END = "</body>\n</html>\n"

# As many as view.css defines.
_COLOURS = 10
# The browser lays out only the blocks on screen, which keeps a novel quick.
_BLOCK_LENGTH = 20_000

_LEGEND = (
    '<div class="sa-legend"><span><b>[…]<small>1</small></b> entity 1</span>'
    "<span><b>[…]<small>3=1+2</small></b> a plural and its members</span>"
    '<span><b class="sa-wavy">[…]</b> refers to nothing</span>'
    '<label><input type="checkbox" class="sa-singletons" checked> '
    "<b>[…]</b> mentioned once</label></div>"
)
_HINT = "Point at a mention, or click to keep it lit. Keys: ← → any mention, ↑ ↓ same entity, Esc."


class _Page(str):
    """A page's source, which a notebook shows as the view."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        return _assets() + self.partition("<body>")[2].removesuffix(PAGE_END)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        # A notebook would otherwise store the whole source a second time, as plain text.
        printer.text(f"<HTML page of {len(self):,} characters>")


def render(doc: Doc, *, title: str = "") -> str:
    """Return a self-contained HTML page of the Doc's entities.

    As the last expression of a notebook cell, the result displays as the view.
    """
    if not isinstance(doc, Doc):
        raise TypeError(f"render takes a Doc, not {type(doc).__name__}: call render(nlp(text))")
    return _Page(page_start(title) + format_view(doc, title) + PAGE_END)


def page_start(title: str = "") -> str:
    """Everything before a page's first view."""
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(one_line(title)) or 'Entities'}</title>\n{_assets()}</head>\n<body>\n"
    )


def format_view(doc: Doc, title: str = "") -> str:
    """The markup of one Doc."""
    listed = list_entities(doc)
    names = {entity.id: entity.name for entity in listed}
    heading = f'<h2 class="sa-title">{escape(one_line(title))}</h2>' if title else ""
    blocks = "".join(f'<div class="sa-block">{b}</div>' for b in _blocks(mark_up(doc, listed)))
    rows = "".join(_row(entity, names) for entity in listed)
    side = f"<ol>{rows}</ol>" if rows else "<p>None is mentioned twice.</p>"
    # MathJax would otherwise typeset whatever lies between two dollar signs in a notebook.
    return (
        f'<section class="sa-view tex2jax_ignore mathjax_ignore">{heading}{_LEGEND}'
        f'<div class="sa-columns"><div class="sa-text" role="group" aria-label="Text" '
        f'tabindex="0">{blocks}'
        '</div><nav class="sa-side" aria-label="Entities" tabindex="0">'
        f"<h3>Entities, by mentions</h3>{side}"
        f'</nav></div><div class="sa-status" role="status" data-hint="{_HINT}"></div></section>\n'
    )


@cache
def _assets() -> str:
    style = files(__package__).joinpath("view.css").read_text(encoding="utf-8")
    script = files(__package__).joinpath("view.js").read_text(encoding="utf-8")
    return f'<style>\n{style}</style>\n<script type="text/javascript">\n{script}</script>\n'


def _blocks(nodes: list[Node]) -> Iterator[str]:
    """Runs of whole lines, of about `_BLOCK_LENGTH` characters of markup."""
    parts: list[str] = []
    length = depth = 0
    for node in nodes:
        markup = _markup(node)
        depth += isinstance(node, Piece) - isinstance(node, End)
        # A block ends a line, so a line is cut only if it goes on for pages.
        end = "\n" if length < 10 * _BLOCK_LENGTH else " "
        if length > _BLOCK_LENGTH and not depth and isinstance(node, str) and end in markup:
            before, _, markup = markup.rpartition(end)
            yield "".join(parts) + before + end
            parts, length = [], 0
        parts.append(markup)
        length += len(markup)
    yield "".join(parts)


def _markup(node: Node) -> str:
    if isinstance(node, Speaker):
        return f'<b class="sa-speaker">{escape(node.name)}</b>'
    if isinstance(node, Piece):
        return f"<span {_attributes(node)}>"
    if isinstance(node, End):
        return "</span>"
    return escape(visible(node), quote=False)


def _attributes(piece: Piece) -> str:
    mark = piece.mark
    classes = ["sa-m", _kind(mark)]
    if not piece.first:
        classes.append("sa-continues")
    if not piece.last:
        classes.append("sa-cut")
    attributes = f'class="{" ".join(classes)}"'
    if mark.label:
        attributes += f' data-label="{escape(mark.label)}"'
    if mark.entity:
        attributes += f' data-entity="{mark.entity.id}" data-score="{mark.score:.2f}"'
    return attributes


def _kind(mark: Mark) -> str:
    if mark.entity:
        return _colour(mark.entity)
    return "sa-non-referring" if mark.non_referring else "sa-singleton"


def _colour(entity: Listed) -> str:
    return f"sa-c{(entity.rank + 1) % _COLOURS}"


def _row(entity: Listed, names: dict[int, str]) -> str:
    members = " + ".join(names[member] for member in entity.members)
    return (
        f'<li><button type="button" class="sa-row {_colour(entity)}" tabindex="-1" '
        f'data-entity="{entity.id}" data-members="{" ".join(map(str, entity.members))}">'
        f'<span class="sa-id">{entity.id}</span><span class="sa-name">{escape(entity.name)}'
        + (f"<small> = {escape(members)}</small>" if members else "")
        + f'</span><span class="sa-count">{entity.count:,}</span></button></li>'
    )
