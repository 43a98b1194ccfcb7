"""Read the project's JSONL."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from itertools import pairwise
from typing import Any

from ...records import Document, Entity, Group, Mention, NonReferring, Scheme, Sentence
from ..errors import quote, warn
from ..json_values import FieldError, character_span, expect, identifier, optional, read_objects
from ..mentions import Span, extent, overlap
from .offsets import Offsets
from .schema import FIELDS, GROUP_KINDS, TAGS, VERSION


@dataclass(slots=True)
class _Marked:
    """A mention in character offsets. One that is non-referring has no entity."""

    entity: str | None
    span: Span
    parts: list[Span] = field(default_factory=list)
    head: Span | None = None
    minimum: Span | None = None
    label: str = ""
    kind: str = "expletive"


def read(text: str, path: str) -> Iterator[Document]:
    return read_objects(text, path, "jsonl", _fill)


def _fill(document: Document, data: dict[str, Any], line: int) -> None:
    text = _read_header(document, data)
    marked = _read_mentions(data, text)
    _read_details(data, text, marked, f"{document.path}, line {line}")
    sentences = [character_span(s, text, "a sentence") for s in optional(data, "sentences", list)]
    turns = [_read_turn(turn, text) for turn in optional(data, "speakers", list)]
    spans = [*sentences, *(span for span, _ in turns)]
    spans += [span for m in marked for span in (m.span, m.head, m.minimum, *m.parts) if span]
    offsets = Offsets(document, text, optional(data, "tokens", list), spans, line)
    _read_tags(document, data)
    _set_sentences(
        document,
        [offsets.words(span) for span in sentences],
        [(offsets.words(span), speaker) for span, speaker in turns],
    )
    entities: dict[str, list[Mention]] = {}
    for item in marked:
        mention = _mention(item, offsets)
        if item.entity is None:
            document.non_referring.append(NonReferring(mention, item.kind))
        else:
            entities.setdefault(item.entity, []).append(mention)
    document.entities = [Entity(name, sorted(found)) for name, found in entities.items()]
    groups = optional(data, "groups", list)
    document.groups = [_read_group(group, text, entities, offsets) for group in groups]
    labels = {" ".join(speaker.split()) for _, speaker in turns}
    for label in (own for group in document.groups for own in group.speakers if own not in labels):
        raise FieldError(f"a group names the speaker {quote(label)}, who has no turn")


def _read_header(document: Document, data: dict[str, Any]) -> str:
    if data.get("version") not in (None, VERSION):
        raise FieldError(f'"version" is {quote(data["version"])}; this release reads {VERSION}')
    if "text" not in data:
        raise FieldError('the document has no "text"')
    if data.get("id") not in (None, ""):
        document.name = identifier(data["id"], '"id"')
    document.header = "entities" if data.get("entities") is not None else ""
    document.genre = optional(data, "genre", str)
    document.partial = optional(data, "partial", bool)
    document.extra = {key: value for key, value in data.items() if key not in FIELDS}
    scheme, names = data.get("scheme"), {field.name for field in fields(Scheme)}
    # Any other "scheme" is a field of the user's own.
    if isinstance(scheme, dict) and scheme and names.issuperset(scheme):
        document.scheme = Scheme(**{key: expect(scheme[key], bool, quote(key)) for key in scheme})
        del document.extra["scheme"]
    # Unknown fields are allowed, so a slip of the pen would otherwise lose annotation unseen.
    missing = [key for key in ("entities", "groups", "non_referring") if key not in data]
    for key in document.extra:
        for meant in get_close_matches(key.strip().lower(), missing, cutoff=0.85):
            raise FieldError(f'{quote(key)} is not a field; rename it to "{meant}"')
    return expect(data["text"], str, '"text"')


def _read_mentions(data: dict[str, Any], text: str) -> list[_Marked]:
    marked = []
    for name, spans in optional(data, "entities", dict).items():
        if not expect(spans, list, f"entity {quote(name)}"):
            raise FieldError(f"entity {quote(name)} has no mentions")
        what = f"a mention of entity {quote(name)}"
        marked += [_Marked(name, character_span(span, text, what)) for span in spans]
    for span in optional(data, "non_referring", list):
        marked.append(_Marked(None, character_span(span, text, "a non-referring expression")))
    return marked


def _read_details(data: dict[str, Any], text: str, marked: list[_Marked], place: str) -> None:
    waiting: dict[tuple[str | None, Span], list[_Marked]] = {}
    for item in marked:
        waiting.setdefault((item.entity, item.span), []).append(item)
    unused = 0
    for detail in optional(data, "details", list):
        entity = expect(detail, dict, "a detail").get("entity")
        entity = None if entity is None else identifier(entity, "a detail's entity")
        span = character_span(detail.get("span"), text, "a detail's span")
        if not waiting.get((entity, span)):
            unused += 1
            continue
        item = waiting[entity, span].pop(0)
        item.label = optional(detail, "label", str)
        item.kind = optional(detail, "kind", str) or item.kind
        item.parts = [character_span(p, text, "a part") for p in optional(detail, "parts", list)]
        if item.parts and (overlap(item.parts) or extent(item.parts)[:2] != span):
            raise FieldError(f"the parts of {list(span)} must be in order, from its start to end")
        if detail.get("head") is not None:
            item.head = character_span(detail["head"], text, "a head")
            if not any(a <= item.head[0] < item.head[1] <= b for a, b in item.parts or [span]):
                raise FieldError(f"the head of {list(span)} lies outside it")
        if detail.get("min") is not None:
            item.minimum = character_span(detail["min"], text, "a min")
    if unused:
        warn('%s: ignored %d "details" that describe no listed mention', place, unused)


def _mention(item: _Marked, offsets: Offsets) -> Mention:
    return Mention(
        *extent([offsets.words(span) for span in item.parts or [item.span]]),
        head=offsets.words(item.head)[1] - 1 if item.head else None,
        label=item.label,
        minimum=offsets.words(item.minimum) if item.minimum else None,
    )


def _read_turn(turn: Any, text: str) -> tuple[Span, str]:
    span = character_span(expect(turn, dict, "a speaker's turn").get("span"), text, "a turn's span")
    return span, identifier(turn.get("speaker"), "a turn's speaker")


def _read_tags(document: Document, data: dict[str, Any]) -> None:
    words = document.words
    for key in (*TAGS, "heads"):
        if not (values := optional(data, key, list)):
            continue
        if not data.get("tokens") or len(values) != len(words):
            raise FieldError(f'"{key}" needs "tokens", and one value for each of them')
        for word, value in zip(words, values, strict=True):
            if value is None:
                continue
            if key != "heads":
                setattr(word, TAGS[key], expect(value, str, f'a value of "{key}"'))
            elif type(value) is int and 0 <= value < len(words):
                word.head = value
            else:
                raise FieldError(f'"heads" holds {quote(value)}, which is not a token\'s index')


def _set_sentences(document: Document, spans: list[Span], turns: list[tuple[Span, str]]) -> None:
    """Every edge of a sentence or a turn is a boundary, so that all words are covered."""
    if not spans and not turns:
        return
    turn_spans = [span for span, _ in turns]
    for what, found in (("sentences", spans), ("speakers", turn_spans)):
        if overlap(sorted(found)):
            raise FieldError(f'the spans of "{what}" overlap')
    speakers = {index: speaker for span, speaker in turns for index in range(*span)}
    edges = {0, len(document.words), *(edge for span in spans + turn_spans for edge in span)}
    document.sentences = [Sentence(a, b, speakers.get(a, "")) for a, b in pairwise(sorted(edges))]


def _read_group(data: Any, text: str, entities: dict[str, list[Mention]], at: Offsets) -> Group:
    name = identifier(expect(data, dict, "a group").get("entity"), "a group's entity")
    members = [identifier(member, "a member") for member in optional(data, "members", list)]
    for entity in (name, *members):
        if entity not in entities:
            raise FieldError(f"a group names an unknown entity, {quote(entity)}")
    labels = (identifier(own, "a group's speaker") for own in optional(data, "speakers", list))
    speakers = [" ".join(label.split()) for label in labels]
    is_empty = not members and not speakers and data.get("kind") != "unsure"
    if is_empty or len({name, *members}) <= len(members) or len(set(speakers)) < len(speakers):
        raise FieldError(f"group {quote(name)} needs members that differ from it and each other")
    kind = optional(data, "kind", str).strip().lower() or "split"
    if kind not in GROUP_KINDS:
        raise FieldError(f"a group's kind is {quote(kind)}, not one of {', '.join(GROUP_KINDS)}")
    mentions = entities[name]
    if data.get("anaphor") is not None:
        span = character_span(data["anaphor"], text, "an anaphor")
        try:
            words = at.words(span)
        except FieldError:
            words = None
        mentions = [mention for mention in mentions if (mention.start, mention.end) == words]
        if not mentions:
            raise FieldError(f"the anaphor {list(span)} is not a mention of entity {quote(name)}")
    return Group(name, tuple(members), min(mentions), kind, tuple(speakers))
