"""Entities as objects, built once from the plain data in `doc.spans`."""

from functools import cached_property

from spacy.tokens import Doc, Span, SpanGroup

from ..text.grammar.prose import Prose
from ..text.reading import SPEAKERS
from ..text.surface import MARKUP
from ..text.words import Bounds
from .entities import Entity, PluralEntity, Quotation, UnmentionedSpeaker
from .naming import entity_type
from .receipt import orphaned_keys
from .results import scored_spans, speeches
from .stamps import MENTIONS, NAMES, NON_REFERRING, PLURALS, QUOTATIONS, check_stamps, cluster_keys
from .trimmed import trimmed
from .watch import Watch
from .wordings import forget_wordings, wordings_of

# A mention's tokens, its span, its score and its type.
_Row = tuple[Bounds, Span, float, str]


class View:
    """The entities of one Doc, with lookups by span and by token."""

    def __init__(self, doc: Doc) -> None:
        clusters = cluster_keys(doc)
        keys = [MENTIONS, NON_REFERRING, PLURALS, QUOTATIONS, NAMES, *clusters.values()]
        check_stamps(doc, keys)
        if orphaned_keys(doc):
            raise ValueError(
                "Doc.from_docs and Doc.from_json lose the scores and the plurals of resolved Docs, "
                "and from_docs mixes up their entities. Run the anaphora pipes on this Doc again."
            )
        self.watch = Watch(doc, [*keys, SPEAKERS, MARKUP])
        self._doc = doc
        self.entities: list[Entity] = []
        self.by_bounds: dict[Bounds, Entity] = {}
        wordings = wordings_of(doc).stored
        for number, key in clusters.items():
            if rows := _rows(doc.spans[key]):
                types = {bounds: own for bounds, _, _, own in rows}
                label = entity_type(types.values(), map(wordings.get, types))
                _, spans, scores, _ = zip(*sorted(rows, key=_text_order), strict=True)
                self._add(Entity(number, list(spans), list(scores), label))
        number = max(clusters, default=0)
        rows = _rows(doc.spans[MENTIONS]) if MENTIONS in doc.spans else []
        types = {bounds: own for bounds, _, _, own in rows}
        for bounds, span, score, _ in sorted(rows, key=_text_order):
            if bounds not in self.by_bounds:
                number += 1
                self._add(Entity(number, [span], [score], types[bounds] or None))
        self._listing = list(self.entities)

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
                    [self.by_bounds[start, end] for start, end in group["members"]]
                    + [self.speakers[label] for label in group.get("speakers", ())],
                    [*group["scores"], *group.get("speakers", {}).values()],
                    group["kind"],
                )
                for anaphor, group in zip(anaphors, anaphors.attrs["groups"], strict=True)
            ]
        except (KeyError, ValueError):
            raise ValueError(
                f"doc.spans[{PLURALS!r}] no longer fits the Doc's entities, as happens after they "
                "are edited or after Doc.from_json. Delete it, and run split_antecedent again."
            ) from None

    @cached_property
    def speakers(self) -> dict[str, Entity]:
        """Each speaker as a member who has no mention, numbered from -1 as they first speak."""
        firsts: dict[str, Span] = {}
        for turn in self._doc.spans.get(SPEAKERS, ()):
            firsts.setdefault(" ".join(turn.label_.split()), turn)
        return {
            label: UnmentionedSpeaker(-number, turn, label)
            for number, (label, turn) in enumerate(firsts.items(), 1)
        }

    @cached_property
    def unmentioned(self) -> list[Entity]:
        """The members of groups who are not among the `entities`."""
        members = {member.id: member for own in self.sure_plurals for member in own.members}
        return [members[id] for id in sorted(members, reverse=True) if id < 0]

    @cached_property
    def quotations(self) -> list[Quotation]:
        found = []
        for own in speeches(self._doc.spans[QUOTATIONS]) if QUOTATIONS in self._doc.spans else ():
            speaker = self.by_bounds.get(own.speaker) if own.speaker else None
            addressee = self.by_bounds.get(own.addressee) if own.addressee else None
            span = trimmed(self._doc[slice(*own.bounds)], *own.margins)
            found.append(Quotation(span, speaker, own.score if speaker else 0.0, addressee))
        return found

    @cached_property
    def sure_plurals(self) -> list[PluralEntity]:
        return [plural for plural in self.plurals if plural.kind != "unsure"]


def view_of(doc: Doc) -> View:
    # `doc.spans` takes attributes, dies with the Doc and never serialises them.
    view: View | None = vars(doc.spans).get("_anaphora_view")
    if view is None or not view.watch.is_unchanged(doc):
        forget_wordings(doc)
        view = vars(doc.spans)["_anaphora_view"] = View(doc)
    return view


def prose_of(doc: Doc, *, keep: bool) -> Prose:
    """The Doc's words, read once for naming and rewriting if one of them `keep`s them."""
    view_of(doc)
    return wordings_of(doc).current_prose(keep=keep)


def _rows(group: SpanGroup) -> list[_Row]:
    """A span's type is its own label, else the one that the model gave it."""
    predicted = group.attrs.get("types", ())
    predicted = predicted if len(predicted) == len(group) else [""] * len(group)
    return [
        ((span.start, span.end), span, score, span.label_ if span.label else own)
        for (span, score), own in zip(scored_spans(group), predicted, strict=True)
    ]


def _text_order(row: _Row) -> Bounds:
    return row[0][0], -row[0][1]
