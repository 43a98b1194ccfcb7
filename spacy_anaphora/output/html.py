"""The HTML view: one self-contained page, which also displays in a notebook.

The markup holds no element ids, so any number of views can share a page.
"""

from functools import cache
from html import escape
from importlib.resources import files
from typing import Any

from spacy.tokens import Doc

from ..escaping import one_line
from .html_list import format_list
from .html_text import format_text
from .marks import list_entities

__all__ = ["render"]

PAGE_END = "</body>\n</html>\n"

_LEGEND = (
    '<div class="sa-legend"><span><b>[…]<small>1</small></b> entity 1</span>'
    "<span><b>[…]<small>3=1+2</small></b> a plural and its members</span>"
    '<span><b class="sa-wavy">[…]</b> refers to nothing</span>'
    '<label><input type="checkbox" class="sa-singletons" checked> '
    "<b>[…]</b> mentioned once</label></div>"
)
_HINT = "Point at a mention, or choose it to keep it lit. ← → any mention, ↑ ↓ same entity."
# Each button does what its key does, so it needs no Tab stop.
_STEPS = "".join(
    f'<button type="button" class="sa-step" data-key="Arrow{key}" tabindex="-1" '
    f'title="{name}" aria-label="{name}">{arrow}</button>'
    for key, arrow, name in (
        ("Left", "←", "Previous mention"),
        ("Right", "→", "Next mention"),
        ("Up", "↑", "Previous mention of this entity"),
        ("Down", "↓", "Next mention of this entity"),
    )
)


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

    doc: A resolved Doc, or any with `coref_clusters_N` span groups.
    title: The page's title, and a heading above the text.
    """
    if not isinstance(doc, Doc):
        raise TypeError(f"render takes a Doc, not {type(doc).__name__}: call render(nlp(text))")
    return _Page(page_start(title) + format_view(doc, title) + PAGE_END)


def page_start(title: str = "") -> str:
    """Everything before a page's first view."""
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        '<meta name="color-scheme" content="light dark">\n'
        f"<title>{escape(one_line(title)) or 'Entities'}</title>\n{_assets()}</head>\n<body>\n"
    )


def format_view(doc: Doc, title: str = "") -> str:
    """The markup of one Doc."""
    listed = list_entities(doc, all_speakers=True)
    heading = f'<h2 class="sa-title">{escape(one_line(title))}</h2>' if title else ""
    # MathJax would otherwise typeset whatever lies between two dollar signs in a notebook.
    return (
        f'<section class="sa-view tex2jax_ignore mathjax_ignore">{heading}{_LEGEND}'
        '<div class="sa-columns"><div class="sa-text" role="group" aria-label="Text" '
        f'tabindex="0">{format_text(doc, listed)}</div>{format_list(listed)}</div>'
        f'<div class="sa-bar"><div class="sa-status" role="status" data-hint="{_HINT}"></div>'
        f'<div class="sa-steps">{_STEPS}</div></div></section>\n'
    )


@cache
def _assets() -> str:
    style = files(__package__).joinpath("view.css").read_text(encoding="utf-8")
    script = files(__package__).joinpath("view.js").read_text(encoding="utf-8")
    return f'<style>\n{style}</style>\n<script type="text/javascript">\n{script}</script>\n'
