"""What the HTML and terminal views both show: a Doc's text, cut at the edges of its marks."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from spacy.tokens import Doc

from .. import annotation  # noqa: F401  (registers the extensions)
from ..annotation.characters import characters_of
from ..annotation.view import view_of
from ..escaping import one_line
from ..text.reading import SPEAKERS
from .turns import shown_turns

# Mentions that all cross one another need a number of cuts that is the square of theirs.
MAX_CUTS = 500_000

_NAME_LENGTH = 60
# As many as view.css defines.
_COLOURS = 10


@dataclass(frozen=True, slots=True)
class Listed:
    """An entity that a reader needs a number for: repeated, plural, or a member of a plural."""

    # Negative for a speaker whom nothing in the text refers to.
    id: int
    # By frequency, from 0. Colours follow it, so that the main entities all differ.
    rank: int
    name: str
    count: int
    members: tuple[int, ...]
    aliases: tuple[str, ...]
    # Its type, such as "place", and its label in `doc.spans["speakers"]`. Each may be empty.
    label: str
    speaker: str
    # Whether it speaks or is a named person.
    is_character: bool

    @property
    def colour(self) -> str:
        """Its class on the page."""
        return f"sa-c{(self.rank + 1) % _COLOURS}"


@dataclass(frozen=True, slots=True)
class Mark:
    """A mention or a non-referring expression, in characters."""

    start: int
    end: int
    # None for a singleton that is not listed, and for a non-referring expression.
    entity: Listed | None = None
    score: float = 1.0
    # The kind of a non-referring expression.
    non_referring: str = ""
    # If it formed its plural entity: each member's number, or the label of one who only speaks.
    members: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        """What follows the closing bracket: `3`, `4=1+2` or `expletive`."""
        if self.entity is None:
            return one_line(self.non_referring)
        if self.members:
            return f"{self.entity.id}={'+'.join(self.members)}"
        return str(self.entity.id)


@dataclass(slots=True)
class Piece:
    """The start of a mark. A mark that crosses an earlier one is cut into several pieces."""

    mark: Mark
    first: bool
    last: bool = False


@dataclass(frozen=True, slots=True)
class End:
    """The end of the innermost open piece."""

    piece: Piece


@dataclass(frozen=True, slots=True)
class Speaker:
    """The start of a turn."""

    name: str


Node = str | Piece | End | Speaker


def list_entities(doc: Doc, *, all_speakers: bool = False) -> list[Listed]:
    """The entities that get a number, most frequent first.

    With `all_speakers`, whoever speaks or is spoken to is listed, however seldom mentioned.
    """
    members = {
        plural.entity.id: tuple(member.id for member in plural.members)
        for plural in doc._.plural_entities
    }
    # Another package may own `doc._.characters` and `doc._.quotations`.
    view = view_of(doc)
    characters = {entity.id for entity in characters_of(view)}
    needed = set(members).union(*members.values())
    labels, unmentioned = _speakers(doc) if all_speakers else ({}, [])
    if all_speakers:
        said = (entity for own in view.quotations for entity in (own.speaker, own.addressee))
        needed.update(labels, (entity.id for entity in said if entity))
    entities = [e for e in view.entities if len(e.mentions) > 1 or e.id in needed]
    entities.sort(key=lambda entity: (-len(entity.mentions), entity.id))
    listed = [
        Listed(
            entity.id,
            rank,
            one_line(entity.name or entity.main.text, _NAME_LENGTH),
            len(entity.mentions),
            members.get(entity.id, ()),
            tuple(entity.aliases),
            entity.label or "",
            labels.get(entity.id, ""),
            is_character=entity.id in characters or entity.id in labels,
        )
        for rank, entity in enumerate(entities)
    ]
    shown = {*unmentioned, *(own.speaker for own in view.unmentioned)}
    speakers = [(own.id, label) for label, own in view.speakers.items() if label in shown]
    return listed + [
        Listed(id, rank, one_line(label, _NAME_LENGTH), 0, (), (), "", label, True)
        for rank, (id, label) in enumerate(speakers, len(listed))
    ]


def _speakers(doc: Doc) -> tuple[dict[int, str], list[str]]:
    """The label of each entity that has turns, and the labels that no entity has."""
    left = dict.fromkeys(" ".join(turn.label_.split()) for turn in doc.spans.get(SPEAKERS, ()))
    entities = view_of(doc).entities if left else []
    labels = {entity.id: entity.speaker for entity in entities if entity.speaker}
    for label in ("", *labels.values()):
        left.pop(label, None)
    # Others may name someone who never says "I".
    for entity in entities:
        if entity.id not in labels and (name := next((a for a in entity.aliases if a in left), "")):
            labels[entity.id] = name
            del left[name]
    return labels, list(left)


def mark_up(doc: Doc, listed: list[Listed]) -> list[Node]:
    """The whole text in order, with properly nested pieces. Its strings join to `doc.text`."""
    text = doc.text
    speakers = {
        turn.start: one_line(turn.speaker)
        for turn in shown_turns(doc, text)
        if turn.is_change and not turn.label
    }
    starting: defaultdict[int, list[Mark]] = defaultdict(list)
    ending: Counter[int] = Counter()
    edges = {0, len(text), *speakers}
    for mark in sorted(_marks(doc, listed), key=lambda mark: -mark.end):
        starting[mark.start].append(mark)
        ending[mark.end] += 1
        edges.update((mark.start, mark.end))

    nodes: list[Node] = []
    stack: list[Piece] = []
    previous = cuts = 0
    for edge in sorted(edges):
        if edge > previous:
            nodes.append(text[previous:edge])
        previous = edge
        cut = []
        while ending[edge]:
            piece = stack.pop()
            piece.last = piece.mark.end == edge
            nodes.append(End(piece))
            if piece.last:
                ending[edge] -= 1
            else:
                cut.append(Piece(piece.mark, first=False))
        if (cuts := cuts + len(cut)) > MAX_CUTS:
            raise ValueError(f"a view can show {MAX_CUTS:,} crossings of mentions at most")
        opened = [Piece(mark, first=True) for mark in starting.get(edge, ())]
        speaker = [Speaker(speakers[edge])] if edge in speakers else []
        nodes += [*reversed(cut), *speaker, *opened]
        stack += [*reversed(cut), *opened]
    return nodes


def brackets(piece: Piece) -> tuple[str, str]:
    """Square brackets, or braces for a mention that crosses another and so cannot nest."""
    if piece.first and piece.last:
        return "[", "]"
    return "{" if piece.first else "", "}" if piece.last else ""


def _marks(doc: Doc, listed: list[Listed]) -> Iterator[Mark]:
    by_id = {entity.id: entity for entity in listed}
    anaphors = {
        (plural.entity.id, plural.anaphor.start, plural.anaphor.end): tuple(
            str(own.id) if own.id >= 0 else by_id[own.id].name for own in plural.members
        )
        for plural in doc._.plural_entities
    }
    for entity in doc._.discourse_entities:
        for span, score in zip(entity.mentions, entity.scores, strict=True):
            if len(span):
                members = anaphors.get((entity.id, span.start, span.end), ())
                yield Mark(span.start_char, span.end_char, by_id.get(entity.id), score, "", members)
    for span in doc.spans.get("non_referring", ()):
        if len(span):
            yield Mark(span.start_char, span.end_char, non_referring=span.label_ or "non-referring")
