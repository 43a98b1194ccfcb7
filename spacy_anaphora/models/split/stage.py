"""From entities to groups: those of the split scorer, and those that one phrase names."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ...annotation.results import Plural, Results, Scored
from ...annotation.stamps import PARTY_HEAD, RANKER, SPLIT
from ...text.coordination import conjuncts, ends_by_start
from ...text.english import FAMILY_OF
from ...text.words import Bounds, text_order
from ..groups import FoundGroup, first_mentions
from ..heads import Mentions
from ..network import Network
from ..parties.cast import Person, party_pronouns, speaker_entities
from ..parties.party import Party, pooled
from ..parties.stage import find_parties
from ..passage import Passage

_SURE_SPEAKER = 0.5


@dataclass(frozen=True)
class _Group:
    anaphor: Scored
    entity: int
    # A member who only speaks is known by their label.
    members: Mapping[Person, float]
    kind: str


def resolve_plurals(
    network: Network, batch: Sequence[Passage], threshold: float | None, reduced: bool
) -> list[Results]:
    party_threshold = network.calibration.party_threshold if threshold is None else threshold
    threshold = network.calibration.plural_threshold if threshold is None else threshold
    tables = [Entities(passage) for passage in batch]
    found = propose_groups(network, tables, reduced), _parties(network, tables, reduced)
    return [
        Results((SPLIT,), plurals=entities.plurals(groups, threshold, parties, party_threshold))
        for entities, groups, parties in zip(tables, *found, strict=True)
    ]


def _parties(
    network: Network, tables: Sequence["Entities"], reduced: bool
) -> list[dict[int, Party]]:
    """For each text, those of its "we" and "you" in labelled turns."""
    chosen = [own for own in tables if PARTY_HEAD in network.layers and own.pronouns]
    inputs = [own.mentions for own in chosen if own.mentions]
    found = find_parties(network, inputs, [own.pronouns for own in chosen], reduced)
    parties = dict(zip(chosen, found, strict=True))
    return [parties.get(own, {}) for own in tables]


def propose_groups(
    network: Network, tables: Sequence["Entities"], reduced: bool
) -> list[list[FoundGroup]]:
    """The likeliest members for each anaphor, however unlikely its group is."""
    inputs = [
        replace(own.for_scorer, settled=own.pronouns if PARTY_HEAD in network.layers else ())
        for own in tables
        if own.for_scorer
    ]
    arguments = network.head(RANKER), inputs, network.calibration, reduced
    found = iter(network.layer(SPLIT).predict(arguments))
    return [next(found) if entities.for_scorer else [] for entities in tables]


class Entities:
    """A passage's mentions by their words, each with its entity.

    `anaphors`, in tokens, take the place of those that the scorer would choose.
    """

    def __init__(self, passage: Passage, anaphors: Collection[Bounds] | None = None) -> None:
        known, self._passage, self._words = passage.known, passage, passage.reading.text.words
        clusters = [_in_order(cluster) for cluster in known.clusters.values() if cluster]
        taken = {span.bounds for cluster in clusters for span in cluster}
        singletons = {
            s.bounds: [s] for s in _in_order(known.mentions or []) if s.bounds not in taken
        }
        self._mentions = [*clusters, *singletons.values()]
        self._at: dict[Bounds, tuple[Scored, int]] = {}
        for entity, mentions in enumerate(self._mentions):
            for span in mentions:
                if bounds := passage.words_of(span):
                    self._at.setdefault(bounds, (span, entity))
        self._spans = sorted(self._at, key=text_order)
        owned = [self._at[bounds] for bounds in self._spans]
        self.pronouns = party_pronouns(passage.reading.text, self._spans)
        self.mentions: Mentions | None = None
        if owned:
            self.mentions = Mentions(
                passage.reading.text,
                passage.words,
                self._spans,
                [entity for _, entity in owned],
                [span.score for span, _ in owned],
                None
                if anaphors is None
                else [i for i, (s, _) in enumerate(owned) if s.bounds in anaphors],
                self._voices(owned),
                kept=passage.kept,
            )
        self.for_scorer = self.mentions if len(self._mentions) > 2 else None

    def _voices(self, owned: list[tuple[Scored, int]]) -> dict[int, tuple[int, int]]:
        said = [own for own in self._passage.known.quotations or () if own.score >= _SURE_SPEAKER]
        starts, entities = [own.bounds[0] for own in said], {s.bounds: e for s, e in owned}
        voices = {}
        for i, (span, _) in enumerate(owned if said else ()):
            (first, last), speaker, _, hearer, _ = said[bisect_right(starts, span.start) - 1]
            if first <= span.start < last and speaker in entities:
                voices[i] = entities[speaker], entities.get(hearer or (0, 0), -1)
        return voices

    def plurals(
        self,
        found: list[FoundGroup],
        threshold: float,
        parties: Mapping[int, Party],
        party_threshold: float,
    ) -> list[Plural]:
        groups = [self._split(group) for group in found if group.probability >= threshold]
        groups += self._party_groups(parties, party_threshold)
        groups += [g for g in self._coordinations() if min(g.members.values()) >= threshold]
        by_entity = {g.entity: g for g in groups if not self._is_one_person(g.entity)}
        ordered = sorted(by_entity.values(), key=lambda group: group.anaphor.start)
        return list(map(self._plural, _consistent(ordered)))

    def plural(self, found: FoundGroup) -> Plural:
        return self._plural(self._split(found))

    def _plural(self, group: _Group) -> Plural:
        scores = {member: round(score, 3) for member, score in group.members.items()}
        entities = [member for member in scores if isinstance(member, int)]
        entities.sort(key=lambda member: self._mentions[member][0].start)
        return Plural(
            group.anaphor.bounds,
            [self._mentions[member][0].bounds for member in entities],
            [scores[member] for member in entities],
            group.kind,
            tuple((label, score) for label, score in scores.items() if isinstance(label, str)),
        )

    def _party_groups(self, parties: Mapping[int, Party], threshold: float) -> Iterator[_Group]:
        """For the entities whose first mention is one of those pronouns, but for speakers."""
        if not parties or not self.mentions:
            return
        entities, speakers = self.mentions.entities, speaker_entities(self.mentions)
        firsts = {entities[i]: i for i in first_mentions(entities) if i in parties}
        chains: dict[int, list[Party]] = {entity: [] for entity in firsts}
        for i, party in parties.items():
            chains.get(entities[i], []).append(party)
        for entity in sorted(chains.keys() - speakers.values()):
            if (party := pooled(chains[entity])).probability >= threshold:
                members = {
                    speakers.get(own, own) if isinstance(own, str) else own: min(score, 0.999)
                    for own, score in party.members().items()
                }
                if len(members) > 1:
                    yield _Group(*self._at[self._spans[firsts[entity]]], members, "split")

    def _split(self, found: FoundGroup) -> _Group:
        members: dict[Person, float] = dict(found.members.items())
        return _Group(*self._at[self._spans[found.anaphor]], members, "split")

    def _coordinations(self) -> Iterator[_Group]:
        """For entities mentioned more than once, from their first coordinated phrase."""
        ends, done = ends_by_start(self._spans), set()
        for bounds in (own for own in self._spans if own[1] - own[0] > 2):
            phrase, entity = self._at[bounds]
            if len(self._mentions[entity]) < 2 or entity in done:
                continue
            parts = [self._at[part][1] for part in conjuncts(self._words, bounds, ends)]
            if len(set(parts) - {entity}) >= 2:
                done.add(entity)
                # The phrase shows who is in the group; the doubt is whether it is taken up again.
                taken_up = max(span.score for span in self._mentions[entity][1:])
                members: dict[Person, float] = {
                    member: taken_up for member in parts if member != entity
                }
                yield _Group(phrase, entity, members, "coordination")

    def _is_one_person(self, entity: int) -> bool:
        """As in "a poet and a painter ... she"."""
        families = Counter(
            FAMILY_OF.get(self._words[bounds[0]].lower())
            for bounds in map(self._passage.words_of, self._mentions[entity])
            if bounds and bounds[1] - bounds[0] == 1
        )
        return families["i"] + families["he"] + families["she"] > families["we"] + families["they"]


def _in_order(spans: list[Scored]) -> list[Scored]:
    return sorted(spans, key=lambda span: text_order(span.bounds))


def _consistent(groups: list[_Group]) -> list[_Group]:
    """Drop each group that was formed before, or would be among its own members."""
    kept: dict[Person, _Group] = {}
    formed: set[frozenset[Person]] = set()
    for group in groups:
        members = frozenset(group.members)
        if members in formed and group.kind == "split":
            continue
        reached, waiting = set(), list(members)
        while waiting:
            entity = waiting.pop()
            if entity not in reached and entity in kept:
                waiting += kept[entity].members
            reached.add(entity)
        if group.entity not in reached:
            kept[group.entity] = group
            formed.add(members)
    return list(kept.values())
