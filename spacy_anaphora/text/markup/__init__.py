"""The prose of Markdown and HTML, with its place in the source. Imports no spaCy."""

from .html import read_html
from .markdown import read_markdown
from .stretches import Collector, Stretch

__all__ = ["MARKUPS", "Stretch", "bare_prose", "prose_stretches"]

MARKUPS = {"markdown": read_markdown, "html": read_html}
MAX_MARKUP = 10_000_000


def prose_stretches(text: str, markup: str) -> list[Stretch]:
    """The stretches of `text` that a reader reads, in order.

    text: The source.
    markup: "markdown" or "html".
    """
    if not isinstance(text, str):
        raise TypeError(f"The text must be a str, not {type(text).__name__}.")
    if markup not in MARKUPS:
        raise ValueError(f'markup must be "markdown" or "html", but is {markup!r:.40}.')
    if len(text) > MAX_MARKUP:
        raise ValueError(f"The text has {len(text):,} characters, and the limit is {MAX_MARKUP:,}.")
    collector = Collector()
    MARKUPS[markup](text, collector)
    return collector.stretches


def bare_prose(text: str, markup: str) -> str:
    """`text` without its `markup`, with a blank line between blocks."""
    return "".join(stretch.before + stretch.text for stretch in prose_stretches(text, markup))
