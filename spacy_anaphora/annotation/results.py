"""The pipes' results as plain values, and their way into and out of `doc.spans`."""

from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span, SpanGroup

from ..text.names import Wording
from ..text.reading import part_of
from ..text.words import Bounds
from .receipt import orphaned_keys, write_receipt
from .stamps import (
    CANDIDATES,
    DETECTOR,
    MENTIONS,
    NAMES,
    NON_REFERRING,
    PLURALS,
    QUOTATIONS,
    RANKER,
    SPLIT,
    STAGES,
    Writer,
    check_stamps,
    cluster_key,
    cluster_keys,
    fingerprint,
    is_given,
    producer_of,
    remove_predictions,
    result_keys,
)


class Scored(NamedTuple):
    """Tokens `start` to `end` of a Doc."""

    start: int
    end: int
    score: float = 1.0
    label: str = ""
    # The id of a span that is only some of the words in its tokens.
    part: str = ""
    entity_type: str = ""
    is_plural: bool | None = None
    # The places in its cluster of the mentions that its link rests on most, and their shares.
    links: tuple[tuple[int, float], ...] = ()
    # Its head word, counted from its first word.
    head: int | None = None

    @property
    def bounds(self) -> Bounds:
        return self.start, self.end


class Plural(NamedTuple):
    """A group, by the tokens of its anaphor and of each member's first mention."""

    anaphor: Bounds
    members: list[Bounds]
    scores: list[float]
    kind: str
    # The label and the score of each further member, who speaks and has no mention.
    speakers: tuple[tuple[str, float], ...] = ()


class Speech(NamedTuple):
    """A quotation, by its tokens and those of a mention of its speaker and of its addressee."""

    bounds: Bounds
    speaker: Bounds | None
    score: float
    addressee: Bounds | None = None
    # How many characters of its first token, and of its last, lie outside its marks.
    margins: tuple[int, int] = (0, 0)


@dataclass(frozen=True)
class Results:
    """What some `stages` found in a Doc. None is a group that they did not write."""

    stages: tuple[str, ...] = ()
    candidates: list[Scored] | None = None
    # The entities that have two or more mentions, by number.
    clusters: dict[int, list[Scored]] = field(default_factory=dict)
    mentions: list[Scored] | None = None
    non_referring: list[Scored] | None = None
    plurals: list[Plural] | None = None
    quotations: list[Speech] | None = None
    # The mentions that are more than pronouns, each with its name and its role.
    names: list[tuple[Scored, Wording]] | None = None
    # The slope and offset that correct the log odds of a path of links, and its threshold.
    path_fit: tuple[float, float, float] | None = None
    # The weight of each piece of a replacement's evidence.
    replacement_fit: dict[str, float] | None = None

    def __or__(self, later: "Results") -> "Results":
        added = {name: value for name, value in vars(later).items() if value is not None}
        added |= {"stages": self.stages + later.stages, "clusters": self.clusters | later.clusters}
        return Results(**vars(self) | added)


def scored_spans(group: SpanGroup) -> list[tuple[Span, float]]:
    """Spans that the user set, or added to, are sure."""
    scores = group.attrs.get("scores", ())
    return list(
        zip(group, scores if len(scores) == len(group) else [1.0] * len(group), strict=True)
    )


def speeches(group: SpanGroup) -> list[Speech]:
    """If the user has added spans or taken some away, no speaker is known."""

    def pairs(key: str) -> list[Any]:
        stored = group.attrs.get(key, ())
        return [own and tuple(own) for own in stored if len(stored) == len(group)]

    columns = scored_spans(group), pairs("speakers"), pairs("addressees"), pairs("margins")
    return [
        Speech((span.start, span.end), speaker, score * bool(speaker), addressee, margins or (0, 0))
        for (span, score), speaker, addressee, margins in zip_longest(*columns)
    ]


def stored_wordings(group: SpanGroup) -> dict[Bounds, Wording]:
    """By each mention's tokens. If the user has added spans or taken some away, none is known."""
    wordings = group.attrs.get("wordings", ())
    if len(wordings) != len(group):
        return {}
    return {(s.start, s.end): Wording(*own) for s, own in zip(group, wordings, strict=True)}


def given_keys(doc: Doc) -> set[str]:
    """The groups that are the user's input."""
    return {key for key in result_keys(doc) if is_given(doc, key)}.difference(orphaned_keys(doc))


def read_results(doc: Doc, stages: Collection[str]) -> Results:
    """The user's input and what the `stages` wrote, as far as a later stage reads them."""
    if not doc.spans:
        return Results()
    keys = given_keys(doc) | {k for k in result_keys(doc) if producer_of(doc.spans[k]) in stages}
    check_stamps(doc, keys)

    def read(key: str) -> list[Scored]:
        return [
            Scored(span.start, span.end, score, part=part_of(span))
            for span, score in scored_spans(doc.spans[key])
        ]

    return Results(
        candidates=read(CANDIDATES) if CANDIDATES in keys else None,
        clusters={number: read(key) for number, key in cluster_keys(doc).items() if key in keys},
        mentions=read(MENTIONS) if MENTIONS in keys else None,
        non_referring=read(NON_REFERRING) if NON_REFERRING in keys else None,
        quotations=speeches(doc.spans[QUOTATIONS]) if QUOTATIONS in keys else None,
    )


def write_results(doc: Doc, results: Results, pipe: str) -> None:
    """In place of the same stages' earlier results, and of all that was made from those."""
    if not results.stages:
        return
    for key in orphaned_keys(doc):
        del doc.spans[key]
    remove_predictions(doc, *STAGES[STAGES.index(results.stages[0]) :])
    # The user's own spans keep their labels and ids.
    givers = [key for key in (*cluster_keys(doc).values(), MENTIONS) if is_given(doc, key)]
    given = {(span.start, span.end): span for key in givers for span in doc.spans[key]}

    def span_at(bounds: Bounds, label: str = "", part: str = "") -> Span:
        return given[bounds] if bounds in given else Span(doc, *bounds, label, span_id=part)

    def write(writer: Writer, key: str, items: list[Scored] | None, **attrs: Any) -> None:
        if items is not None:
            spans = (span_at(item[:2], item.label, item.part) for item in items)
            types = [item.entity_type for item in items]
            attrs |= {"types": types} if any(types) else {}
            attrs |= _known(plural=[i.is_plural for i in items], heads=[i.head for i in items])
            writer.write(key, spans, scores=[item.score for item in items], **attrs)

    tokens = fingerprint(doc)
    write(Writer(doc, DETECTOR, pipe, tokens), CANDIDATES, results.candidates)
    ranker = Writer(doc, RANKER, pipe, tokens)
    for number, cluster in results.clusters.items():
        write(ranker, cluster_key(number), cluster, **_of_cluster(cluster, results))
    # With both, as the user may give either.
    fit = {"replacement_fit": dict(results.replacement_fit)} if results.replacement_fit else {}
    write(ranker, MENTIONS, results.mentions, **fit)
    write(ranker, NON_REFERRING, results.non_referring, **fit)
    if results.quotations is not None:
        bounds, *columns = map(list, zip(*results.quotations, strict=True))
        attrs = dict(zip(("speakers", "scores", "addressees", "margins"), columns, strict=True))
        ranker.write(QUOTATIONS, (Span(doc, *own) for own in bounds), **attrs)
    if results.names is not None:
        wordings = [(own.name, own.role, own.is_plural) for _, own in results.names]
        ranker.write(NAMES, (Span(doc, *own.bounds) for own, _ in results.names), wordings=wordings)
    if results.plurals is not None:
        groups = [
            {"members": p.members, "scores": p.scores, "kind": p.kind}
            | ({"speakers": dict(p.speakers)} if p.speakers else {})
            for p in results.plurals
        ]
        anaphors = (span_at(plural.anaphor) for plural in results.plurals)
        Writer(doc, SPLIT, pipe, tokens).write(PLURALS, anaphors, groups=groups)
    write_receipt(doc, tokens)


def _of_cluster(cluster: list[Scored], results: Results) -> dict[str, Any]:
    """What the rewriter needs, where the ranker gives it."""
    if not any(span.links for span in cluster):
        return {}
    return {"links": [span.links for span in cluster], "path_fit": results.path_fit}


def _known(**columns: list[Any]) -> dict[str, list[Any]]:
    return {name: own for name, own in columns.items() if any(v is not None for v in own)}
