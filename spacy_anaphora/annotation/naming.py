"""What an entity is called, from its spans."""

from collections.abc import Sequence
from dataclasses import replace

from spacy.tokens import Doc, Span

from ..text.grammar.naming import Naming, naming_of
from ..text.grammar.prose import Prose


def name_entity(mentions: Sequence[Span]) -> Naming:
    """`Naming.main` is an index in `mentions`."""
    text = _prose_of(mentions[0].doc)
    worded = {i: bounds for i, span in enumerate(mentions) if (bounds := text.reading.bounds(span))}
    if not worded:
        return Naming(0, None, [], None)
    naming = naming_of(text, list(worded.values()))
    return replace(naming, main=list(worded)[naming.main])


def _prose_of(doc: Doc) -> Prose:
    """Read once for all of a Doc's entities. `doc.spans` dies with the Doc, and stores no more."""
    if "_anaphora_prose" not in vars(doc.spans):
        vars(doc.spans)["_anaphora_prose"] = Prose(doc)
    prose: Prose = vars(doc.spans)["_anaphora_prose"]
    return prose


def forget_prose(doc: Doc) -> None:
    vars(doc.spans).pop("_anaphora_prose", None)
