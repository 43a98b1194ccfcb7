"""Records to and from a Doc, and the Doc extensions, which importing this registers."""

from .entities import Entity, PluralEntity
from .extensions import register_extensions
from .from_doc import from_doc
from .to_doc import to_doc

__all__ = ["Entity", "PluralEntity", "from_doc", "to_doc"]

register_extensions()
