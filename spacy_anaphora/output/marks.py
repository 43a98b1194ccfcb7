"""What the HTML and terminal views both show: a Doc's text, cut at the edges of its marks."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from spacy.tokens import Doc

from .. import annotation  # noqa: F401  (registers the extensions)
from ..escaping import one_line

# Mentions that all cross one another need a number of cuts that is the square of theirs.
MAX_CUTS = 500_000

_NAME_LENGTH = 60


@dataclass(frozen=True, slots=True)
class Listed:
    """An entity that a reader needs a number for: repeated, plural, or a member of a plural."""

    id: int
    # By frequency, from 0. Colours follow it, so that the main entities all differ.
    rank: int
    name: str
    count: int
    members: tuple[int, ...]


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
    # Whether this mention formed its plural entity.
    is_anaphor: bool = False

    @property
    def label(self) -> str:
        """What follows the closing bracket: `3`, `4=1+2` or `expletive`."""
        if self.entity is None:
            return one_line(self.non_referring)
        if self.is_anaphor:
            return f"{self.entity.id}={'+'.join(map(str, self.entity.members))}"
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


def list_entities(doc: Doc) -> list[Listed]:
    """The entities that get a number, most frequent first."""
    members = {
        plural.entity.id: tuple(member.id for member in plural.members)
        for plural in doc._.plural_entities
    }
    in_plurals = set(members).union(*members.values())
    entities = [e for e in doc._.discourse_entities if len(e.mentions) > 1 or e.id in in_plurals]
    entities.sort(key=lambda entity: (-len(entity.mentions), entity.id))
    return [
        Listed(
            entity.id,
            rank,
            one_line(entity.name or entity.main.text, _NAME_LENGTH),
            len(entity.mentions),
            members.get(entity.id, ()),
        )
        for rank, entity in enumerate(entities)
    ]


def mark_up(doc: Doc, listed: list[Listed]) -> list[Node]:
    """The whole text in order, with properly nested pieces. Its strings join to `doc.text`."""
    text = doc.text
    speakers = _speakers(doc, text)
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
        (plural.entity.id, plural.anaphor.start, plural.anaphor.end)
        for plural in doc._.plural_entities
    }
    for entity in doc._.discourse_entities:
        for span, score in zip(entity.mentions, entity.scores, strict=True):
            if len(span):
                is_anaphor = (entity.id, span.start, span.end) in anaphors
                yield Mark(
                    span.start_char, span.end_char, by_id.get(entity.id), score, "", is_anaphor
                )
    for span in doc.spans.get("non_referring", ()):
        if len(span):
            yield Mark(span.start_char, span.end_char, non_referring=span.label_ or "non-referring")


def _speakers(doc: Doc, text: str) -> dict[int, str]:
    """Where the speaker changes, unless the text itself names the speaker there."""
    changes = {}
    previous, previous_end = None, 0
    for turn in sorted(doc.spans.get("speakers", ()), key=lambda turn: turn.start):
        name = turn.label_
        before = text[previous_end : turn.start_char]
        named = name in before or text.startswith(f"{name}:", turn.start_char)
        if name != previous and not named:
            changes[turn.start_char] = one_line(name)
        previous, previous_end = name, turn.end_char
    return changes
