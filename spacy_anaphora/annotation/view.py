"""Entities as objects, built once from the plain data in `doc.spans`."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup

from .entities import Entity, PluralEntity
from .stamps import MENTIONS, NON_REFERRING, PLURALS, check_stamps, cluster_keys

Bounds = tuple[int, int]

# Each read compares this many groups with the cached view, so that its cost is constant.
_WATCHED_GROUPS = 24


class View:
    """The entities of one Doc, with lookups by span and by token."""

    def __init__(self, doc: Doc) -> None:
        clusters = cluster_keys(doc)
        check_stamps(doc, [MENTIONS, NON_REFERRING, PLURALS, *clusters.values()])
        self._doc = doc
        self.entities: list[Entity] = []
        self.by_bounds: dict[Bounds, Entity] = {}
        for number, key in clusters.items():
            if scored := sorted(_scored(doc.spans[key]), key=_text_order):
                self._add(Entity(number, [s for s, _ in scored], [p for _, p in scored]))
        number = max(clusters, default=0)
        if MENTIONS in doc.spans:
            for span, score in sorted(_scored(doc.spans[MENTIONS]), key=_text_order):
                if (span.start, span.end) not in self.by_bounds:
                    number += 1
                    self._add(Entity(number, [span], [score]))
        self._listing = list(self.entities)
        self.state = _state(doc)

    def _add(self, entity: Entity) -> None:
        self.entities.append(entity)
        for span in entity.mentions:
            self.by_bounds.setdefault((span.start, span.end), entity)

    def listing(self) -> list[Entity]:
        """A list for users, copied anew only if they have changed the last one."""
        mine, theirs = self.entities, self._listing
        if len(mine) != len(theirs) or mine[:64] != theirs[:64] or mine[-1:] != theirs[-1:]:
            self._listing = list(mine)
        return self._listing

    @cached_property
    def by_token(self) -> list[Entity | None]:
        owners: list[Entity | None] = [None] * len(self._doc)
        for start, end in sorted(self.by_bounds, key=lambda bounds: bounds[0] - bounds[1]):
            owners[start:end] = [self.by_bounds[start, end]] * (end - start)
        return owners

    @cached_property
    def plurals(self) -> list[PluralEntity]:
        """Every stored group, those that a corpus marks as unsure included."""
        anaphors = self._doc.spans.get(PLURALS, ())
        if not anaphors:
            return []
        try:
            return [
                PluralEntity(
                    anaphor,
                    self.by_bounds[anaphor.start, anaphor.end],
                    [self.by_bounds[start, end] for start, end in group["members"]],
                    list(group["scores"]),
                    group["kind"],
                )
                for anaphor, group in zip(anaphors, anaphors.attrs["groups"], strict=True)
            ]
        except (KeyError, ValueError):
            raise ValueError(
                f"doc.spans[{PLURALS!r}] no longer fits the Doc's entities, as happens after they "
                "are edited or after Doc.from_docs. Delete it, and run split_antecedent again."
            ) from None

    @cached_property
    def sure_plurals(self) -> list[PluralEntity]:
        return [plural for plural in self.plurals if plural.kind != "unsure"]


def view_of(doc: Doc) -> View:
    # `doc.spans` takes attributes, dies with the Doc and never serialises them.
    view: View | None = getattr(doc.spans, "_anaphora_view", None)
    if view is None or view.state != _state(doc):
        view = vars(doc.spans)["_anaphora_view"] = View(doc)
    return view


def forget_view(doc: Doc) -> None:
    vars(doc.spans).pop("_anaphora_view", None)


def _state(doc: Doc) -> list[Any]:
    groups = doc.spans.data
    watched = [*islice(groups.values(), _WATCHED_GROUPS), groups.get(MENTIONS), groups.get(PLURALS)]
    return [len(doc), len(groups), watched, [len(group or ()) for group in watched]]


def _scored(group: SpanGroup) -> Iterator[tuple[Span, float]]:
    scores = group.attrs.get("scores", ())
    return zip(group, scores if len(scores) == len(group) else [1.0] * len(group), strict=True)


def _text_order(scored: tuple[Span, float]) -> Bounds:
    return scored[0].start, -scored[0].end
