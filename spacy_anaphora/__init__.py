"""Anaphora resolution for spaCy.

The names in `__all__` are public, as are those of `corpus`, `formats`, `metrics` and `records`.
They are imported on first use, so that scoring and converting never wait for spaCy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .annotation import Entity, PluralEntity, from_doc, to_doc
    from .batch.shards.api import resolve_files
    from .dialogue import doc_from_transcript, doc_from_turns
    from .output.html import render
    from .output.rewrite import Edit, resolve_edits, resolve_text

__version__ = "0.1.0"

__all__ = [
    "Edit",
    "Entity",
    "PluralEntity",
    "doc_from_transcript",
    "doc_from_turns",
    "from_doc",
    "render",
    "resolve_edits",
    "resolve_files",
    "resolve_text",
    "to_doc",
]

_MODULES = {
    **dict.fromkeys(("Entity", "PluralEntity", "from_doc", "to_doc"), "annotation"),
    **dict.fromkeys(("doc_from_transcript", "doc_from_turns"), "dialogue"),
    **dict.fromkeys(("Edit", "resolve_edits", "resolve_text"), "output.rewrite"),
    "render": "output.html",
    "resolve_files": "batch.shards.api",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    import_module(f"{__name__}.annotation.extensions").register_common_names()
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
