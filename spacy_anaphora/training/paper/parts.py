"""The corpora that the tables cover, apart and pooled."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ...records import Document


@dataclass
class Part:
    """A corpus, and each system's responses to it: alone, and given the anaphors."""

    keys: list[Document]
    resolved: dict[str, list[Document]] = field(default_factory=dict)
    given: dict[str, list[Document]] = field(default_factory=dict)


def pooled(parts: Sequence[Part]) -> Part:
    def joined(tables: list[dict[str, list[Document]]]) -> dict[str, list[Document]]:
        return {name: [own for table in tables for own in table[name]] for name in tables[0]}

    keys = [key for part in parts for key in part.keys]
    return Part(keys, joined([p.resolved for p in parts]), joined([p.given for p in parts]))
