"""Refuse to write a document that could not be read back."""

from ..records import Document
from .errors import quote
from .mentions import extent, overlap
from .pruning import marked_mentions


def check_document(document: Document) -> None:
    if cause := _fault_in_words(document) or _fault_in_entities(document):
        raise ValueError(f"document {quote(document.name)} cannot be written: {cause}")


def _fault_in_words(document: Document) -> str:
    for index, word in enumerate(document.words):
        if not word.form.strip() or word.space.strip():
            return f"word {index} is blank, or its space is not whitespace"
        if word.head is not None and not 0 <= word.head < len(document.words):
            return f"the head of word {index} is not a word"
    covered = [index for s in document.sentences for index in range(s.start, s.end) or [-1]]
    if document.sentences and covered != list(range(len(document.words))):
        return "its sentences do not cover its words in order"
    return ""


def _fault_in_entities(document: Document) -> str:
    length = len(document.words)
    places = {node.place for node in document.empty_nodes}
    for _, mention in marked_mentions(document):
        spans = [*mention.parts, *filter(None, [mention.minimum])]
        if mention.start != mention.end or not mention.empty_nodes:
            spans.append((mention.start, mention.end))
        if mention.head is not None:
            spans.append((mention.head, mention.head + 1))
        if (
            not all(0 <= start < end <= length for start, end in spans)
            or not places.issuperset(mention.empty_nodes)
            or overlap(mention.parts)
            or extent(mention.pieces)[:2] != (mention.start, mention.end)
        ):
            return f"the mention from {mention.start} to {mention.end} does not fit its words"
    entities = {entity.id: entity.mentions for entity in document.entities}
    if len(entities) < len(document.entities) or not all(entities.values()):
        return "each entity needs an id of its own, and a mention"
    for group in document.groups:
        if group.anaphor not in entities.get(group.entity, ()):
            return f"the anaphor of group {quote(group.entity)} is not one of its mentions"
        lacks_members = not group.members and not group.speakers and group.kind != "unsure"
        if lacks_members or any(m not in entities or m == group.entity for m in group.members):
            return f"the members of group {quote(group.entity)} must be other entities"
    return ""
