"""The `split_antecedent` pipe."""

from collections.abc import Iterable, Iterator
from typing import Any

from spacy.tokens import Span
from spacy.training import Example

from ..annotation import Entity, PluralEntity
from ..annotation.stamps import PLURALS, is_given, remove_predictions
from ..annotation.view import View
from ..models.network import RANKER, SPLIT, Network
from ..models.split.decode import FoundGroup, find_groups
from ..text.coordination import conjuncts
from ..text.english import word_set
from ..text.words import Bounds, text_order
from .analysis import Analysis
from .base import AnaphoraPipe
from .cluster_ranker import rank_mentions
from .scorers import make_cluster_scorer

_SINGULAR = word_set("i me my he him his himself she her hers herself")
_PLURAL = word_set("we us our they them their")


class SplitAntecedent(AnaphoraPipe):
    """Writes the plural entities and their members."""

    stage = SPLIT

    def annotate(self, analysis: Analysis, network: Network) -> None:
        if not analysis.has_input(RANKER):
            rank_mentions(analysis, network)
        resolve_plurals(analysis, network, self.threshold)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """With the ranker's scores too, where this pipe does the ranker's work."""
        examples = list(examples)
        scores = dict(super().score(examples, **kwargs))
        if self.scorer is not None and RANKER not in self.shared.stages:
            scores |= make_cluster_scorer()(examples)
        return scores


def resolve_plurals(analysis: Analysis, network: Network, threshold: float | None = None) -> None:
    doc = analysis.doc
    remove_predictions(doc, SPLIT)
    if is_given(doc, PLURALS):
        return
    threshold = network.calibration.plural_threshold if threshold is None else threshold
    mentions = Mentions(analysis)
    plurals = {}
    for group in mentions.find_groups(network):
        if group.probability >= threshold:
            plural = mentions.plural(group)
            plurals[plural.entity.id] = plural
    for plural in mentions.coordinations():
        if min(plural.scores) >= threshold:
            plurals[plural.entity.id] = plural
    found = [plural for plural in plurals.values() if not _is_one_person(plural.entity)]
    ordered = _consistent(sorted(found, key=lambda plural: plural.anaphor.start))
    groups = [
        {
            "members": [(m.mentions[0].start, m.mentions[0].end) for m in plural.members],
            "scores": [round(score, 3) for score in plural.scores],
            "kind": plural.kind,
        }
        for plural in ordered
    ]
    analysis.writer(SPLIT).write(PLURALS, [plural.anaphor for plural in ordered], groups=groups)


class Mentions:
    """A Doc's mentions by their words, each with its entity."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._entities = {entity.id: entity for entity in View(analysis.doc).entities}
        self._at: dict[Bounds, tuple[Span, Entity, float]] = {}
        for entity in self._entities.values():
            for span, score in zip(entity.mentions, entity.scores, strict=True):
                if bounds := analysis.reading.bounds(span):
                    self._at.setdefault(bounds, (span, entity, score))
        self._spans = sorted(self._at, key=text_order)

    def find_groups(
        self, network: Network, anaphors: Iterable[Span] | None = None
    ) -> list[FoundGroup]:
        """Of the given `anaphors`, those that are no mentions get no group."""
        if len(self._entities) < 3 or not self._spans:
            return []
        chosen = None
        if anaphors is not None:
            wanted = set(map(self._analysis.reading.bounds, anaphors))
            chosen = [i for i, bounds in enumerate(self._spans) if bounds in wanted]
        return find_groups(
            network.head(SPLIT),
            network.head(RANKER),
            self._analysis.reading.text,
            self._analysis.vectors,
            self._spans,
            [self._at[bounds][1].id for bounds in self._spans],
            [self._at[bounds][2] for bounds in self._spans],
            network.calibration,
            chosen,
        )

    def plural(self, group: FoundGroup) -> PluralEntity:
        anaphor, entity, _ = self._at[self._spans[group.anaphor]]
        members = [self._entities[member] for member in group.members]
        members.sort(key=lambda member: member.mentions[0].start)
        scores = [group.members[member.id] for member in members]
        return PluralEntity(anaphor, entity, members, scores, "split")

    def coordinations(self) -> Iterator[PluralEntity]:
        """For entities mentioned more than once, from their first coordinated phrase."""
        ends: dict[int, list[int]] = {}
        for start, end in self._spans:
            ends.setdefault(start, []).append(end)
        done = set()
        for bounds in self._spans:
            phrase, entity, _ = self._at[bounds]
            if len(entity.mentions) < 2 or entity.id in done:
                continue
            parts = [
                self._at[b] for b in conjuncts(self._analysis.reading.text.words, bounds, ends)
            ]
            members = dict.fromkeys(member for _, member, _ in parts if member is not entity)
            if len(members) >= 2:
                done.add(entity.id)
                # The phrase shows who is in the group; the doubt is whether it is taken up again.
                taken_up = max(entity.scores[1:])
                scores = [taken_up] * len(members)
                yield PluralEntity(phrase, entity, list(members), scores, "coordination")


def _is_one_person(entity: Entity) -> bool:
    """As in "a poet and a painter ... she"."""
    words = [mention.text.lower() for mention in entity.mentions]
    return sum(word in _SINGULAR for word in words) > sum(word in _PLURAL for word in words)


def _consistent(plurals: list[PluralEntity]) -> list[PluralEntity]:
    """Drop each group that was formed before, or would be among its own members."""
    kept: dict[int, PluralEntity] = {}
    formed: set[frozenset[int]] = set()
    for plural in plurals:
        members = frozenset(member.id for member in plural.members)
        if members in formed and plural.kind == "split":
            continue
        reached, waiting = set(), list(members)
        while waiting:
            entity = waiting.pop()
            if entity not in reached and entity in kept:
                waiting += [member.id for member in kept[entity].members]
            reached.add(entity)
        if plural.entity.id not in reached:
            kept[plural.entity.id] = plural
            formed.add(members)
    return list(kept.values())
