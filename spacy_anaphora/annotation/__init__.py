"""Records to and from a Doc, and the Doc extensions."""

from .doc_to_record import from_doc
from .entities import Entity, PluralEntity, Quotation
from .extensions import register_own_names
from .record_to_doc import to_doc

__all__ = ["Entity", "PluralEntity", "Quotation", "from_doc", "to_doc"]

register_own_names()
