"""Pieces of a text that each stand alone."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc

from .edit import Edit, apply_edits
from .outcomes import Rewriting, checked_range
from .replacements import Replacement, pronoun_person

__all__ = ["Chunk", "resolve_chunks"]


@dataclass(frozen=True, slots=True)
class Chunk:
    """`doc.text[start:end]`, rewritten as `text`.

    An edit's old offsets are in `doc.text`, and its new ones in `text`.
    """

    start: int
    end: int
    text: str
    edits: list[Edit]

    def map_back(self, start: int, end: int) -> tuple[int, int]:
        """The offsets in `doc.text` of characters `start` to `end` of `text`."""
        shift = 0 if self.edits else self.start
        start, end = Edit.map_back(self.edits, start, end)
        return start + shift, end + shift


def resolve_chunks(doc: Doc, bounds: Iterable[tuple[int, int]], **options: Any) -> list[Chunk]:
    """Rewrite pieces of a Doc with the fewest edits that let each stand alone.

    An entity is named at its first pronoun that can be replaced, unless the chunk names it.

    doc: A resolved Doc.
    bounds: Each chunk's (start, end) in the characters of `doc.text`. They may overlap.
    options: Those of `resolve_text`.
    """
    return chunks_of(Rewriting(doc, **options), bounds)


def chunks_of(rewriting: Rewriting, bounds: Iterable[tuple[int, int]]) -> list[Chunk]:
    text, source = rewriting.text, rewriting.source
    chunks = []
    for pair in bounds:
        start, end = checked_range(pair, len(source), "bounds")
        first = bisect_left(text.words, start, key=lambda word: word.start)
        last = bisect_left(text.words, end + 1, key=lambda word: word.end)
        edits = rewriting.edits(_needed(rewriting, first, last), origin=start)
        chunks.append(Chunk(start, end, apply_edits(source, edits, start, end), edits))
    return chunks


def _needed(rewriting: Rewriting, start: int, end: int) -> list[Replacement]:
    """For words `start` to `end`."""
    mentions, replacements = rewriting.mentions, rewriting.replacements
    named = {
        mention.entity
        for i in range(start, end)
        for mention in mentions.starting_at(i)
        if rewriting.antecedents.is_naming(mention, end)
    }
    left, right = (
        bisect_left(replacements, i, key=lambda r: r.mention.start) for i in (start, end)
    )
    needed = []
    for replacement in replacements[left:right]:
        entity = replacement.mention.entity
        members = {member for member, _ in mentions.members.get(entity, ())}
        is_named = entity in named or (members and members <= named)
        # "He" can take up a name, but "I" and "you" cannot.
        is_speaker = pronoun_person(rewriting.text, replacement.mention) in (1, 2)
        is_inside = all(start <= c.start and c.end <= end for c in replacement.changes)
        if is_inside and (is_speaker or not is_named):
            needed.append(replacement)
            named |= replacement.phrase.entities
    return needed
