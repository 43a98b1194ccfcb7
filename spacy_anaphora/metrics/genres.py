"""A document's genre, for breakdowns."""

import re

from ..records import Document

# OntoGUM and CorefUD's GUM have no genre line, but keep GUM's document names.
_GUM_NAME = re.compile(r"(?:GUM|GENTLE)_([a-z]+)_")


def genre_of(document: Document) -> str:
    named = _GUM_NAME.match(document.name)
    return document.genre or (named[1] if named else "unknown")
