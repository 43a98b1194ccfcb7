"""The `._.` attributes: getters over `doc.spans`."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from spacy.tokens import Doc, Span, Token

from .entities import Entity, PluralEntity
from .view import view_of


def discourse_entities(doc: Doc) -> list[Entity]:
    return view_of(doc).listing()


def plural_entities(doc: Doc) -> list[PluralEntity]:
    return [plural for plural in view_of(doc).plurals if plural.kind != "unsure"]


def _span_entity(span: Span) -> Entity | None:
    return view_of(span.doc).by_bounds.get((span.start, span.end))


def _token_entity(token: Token) -> Entity | None:
    return view_of(token.doc).by_token[token.i]


def _resolved_text(doc: Doc) -> str:
    # Through the package's lazy exports, as rewriting is a layer above this one.
    return str(import_module("spacy_anaphora").resolve_text(doc))


_GETTERS: list[tuple[Any, str, Callable[[Any], Any]]] = [
    (Doc, "discourse_entities", discourse_entities),
    (Doc, "plural_entities", plural_entities),
    (Doc, "resolved_text", _resolved_text),
    (Span, "entity", _span_entity),
    (Token, "entity", _token_entity),
]


def register_extensions() -> None:
    """Register every name that no other package has taken."""
    for owner, name, getter in _GETTERS:
        if not owner.has_extension(name):
            owner.set_extension(name, getter=getter)
