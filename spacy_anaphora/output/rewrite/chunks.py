"""Pieces of a text that each stand alone."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from spacy.tokens import Doc

from ...annotation import Entity
from ...annotation.detached import DetachedEntity
from ...text.terms import terms_of
from .edit import Edit, apply_edits
from .mentions import Mention
from .options import Options, checked_range
from .outcomes import Rewriting
from .replacements import Replacement, pronoun_person

__all__ = ["Chunk", "resolve_chunks"]


@dataclass(frozen=True, slots=True)
class Chunk:
    """`doc.text[start:end]`, rewritten as `text`.

    An edit's old offsets are in `doc.text`, and its new ones in `text`. `entities` are those that
    `text` mentions, in order. A pickle keeps their ids, types and names, but not their mentions.
    """

    start: int
    end: int
    text: str
    edits: list[Edit]
    entities: list[Entity] = field(default_factory=list, compare=False, repr=False)

    def map_back(self, start: int, end: int) -> tuple[int, int]:
        """The offsets in `doc.text` of characters `start` to `end` of `text`."""
        shift = 0 if self.edits else self.start
        start, end = Edit.map_back(self.edits, start, end)
        return start + shift, end + shift

    def __reduce__(self) -> tuple[Any, ...]:
        entities = [DetachedEntity(entity) for entity in self.entities]
        return Chunk, (self.start, self.end, self.text, self.edits, entities)

    def __copy__(self) -> "Chunk":
        return replace(self)


def resolve_chunks(doc: Doc, bounds: Iterable[tuple[int, int]], **options: Any) -> list[Chunk]:
    """Rewrite pieces of a Doc with the fewest edits that let each stand alone.

    Unless the chunk names it, an entity is named at its first pronoun or description that can be
    replaced. The work on the whole Doc is done once, however many calls ask for its chunks.

    doc: A resolved Doc.
    bounds: Each chunk's (start, end) in the characters of `doc.text`. They may overlap.
    options: Those of `resolve_text`.
    """
    rewriting = Rewriting(doc, Options(**options), keep=True)
    ranges = (checked_range(pair, len(rewriting.source), "bounds") for pair in bounds)
    return [_chunk(rewriting, start, end) for start, end in ranges]


def _chunk(rewriting: Rewriting, start: int, end: int) -> Chunk:
    """Characters `start` to `end`, with the replacements that they need."""
    mentions, words = rewriting.mentions, rewriting.analysis.words_within(start, end)
    inside = list(mentions.in_text_order(words))
    needed = list(_needed(rewriting, words, inside))
    edits = rewriting.edits(needed, origin=start, limit=end)
    named = {own.mention: sorted(own.phrase.entities) for own in needed}
    ids = (i for own in inside for i in (own.entity, *named.get(own, ())))
    entities = [mentions.entities[i] for i in dict.fromkeys(ids)]
    return Chunk(start, end, apply_edits(rewriting.source, edits, start, end), edits, entities)


def _needed(rewriting: Rewriting, words: range, inside: list[Mention]) -> Iterator[Replacement]:
    text, mentions = rewriting.text, rewriting.mentions
    covered = [mention for mention in inside if rewriting.covers(mention)]
    if not covered:
        return
    members_of = {
        own.entity: {member for member, _ in mentions.members.get(own.entity, ())}
        for own in covered
    }
    # Finding an entity's name takes time, and most entities have nothing to replace.
    wanted = set(members_of).union(*members_of.values())
    named: set[int] = set()
    for mention in inside:
        if (
            mention.entity in wanted
            and mention.entity not in named
            and rewriting.antecedents.is_naming(mention, words.stop)
            and not rewriting.description(mention)
        ):
            named.add(mention.entity)
    said, free = terms_of(text.join(words.start, words.stop)), set(words)
    for mention in covered:
        members = members_of[mention.entity]
        is_named = mention.entity in named or (members and members <= named)
        # "He" can take up a name, but "I" and "you" cannot.
        if is_named and pronoun_person(text, mention) not in (1, 2):
            continue
        result = rewriting.decide(mention, said)
        if isinstance(result, Replacement) and free.issuperset(result.words):
            free.difference_update(result.words)
            named |= result.phrase.entities
            said |= terms_of(result.changes[0].text)
            yield result
