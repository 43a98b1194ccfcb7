"""A document's name, and the header that holds it."""

import re

_HEADER = re.compile(r"(?:\((.*)\)|(.*?));?(?: *part +([0-9]{1,9}))?")
_ONTONOTES = re.compile(r"((bc|bn|mz|nw|pt|tc|wb)/\S+_[0-9]{4})(?:_(0|[1-9][0-9]{0,2}))?")


def parse_header(header: str) -> str:
    """Parts are separate documents, named NAME_PART as e2e-coref names those of OntoNotes."""
    found = _HEADER.fullmatch(header)
    if found is None:
        return header
    name, part = found[1] or found[2] or "", int(found[3] or 0)
    ontonotes = _ONTONOTES.fullmatch(name)
    return f"{name}_{part}" if part or (found[3] and ontonotes and not ontonotes[3]) else name


def name_with_part(name: str, header: str) -> str:
    """e2e-coref's name for a document, which has "_0" for part 0 in any corpus."""
    found = _HEADER.fullmatch(header)
    return (
        f"{name}_0"
        if found and found[3] and name == (found[1] or found[2]) and not int(found[3])
        else name
    )


def split_doc_key(doc_key: str) -> tuple[str, int]:
    """The name and the part that e2e-coref joined."""
    found = re.fullmatch(r"(.+)_(0|[1-9][0-9]{0,2})", doc_key)
    return (found[1], int(found[2])) if found else (doc_key, 0)


def split_name(name: str) -> tuple[str, int]:
    """The name and the part to write."""
    found = _ONTONOTES.fullmatch(name)
    return (found[1], int(found[3])) if found and found[3] else (name, 0)


def genre_of(name: str) -> str:
    """OntoNotes' names begin with their genre."""
    found = _ONTONOTES.fullmatch(name)
    return found[2] if found else ""
