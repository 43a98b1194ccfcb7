"""A key and a response with their mentions numbered and matched, ready for the metrics."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ..records import Document, Mention
from .assignment import best_assignment
from .coreference import entity_similarities
from .locations import locate
from .matching import match_mentions
from .mentions import position
from .overlap import Overlap, count_shared

# Far below any real difference between two alignments' totals.
_TIE_BREAK = 1e-9


@dataclass(frozen=True, slots=True)
class Anaphor:
    """A split anaphor. Its mention, its entity and its antecedents are given by number."""

    mention: int
    entity: int
    members: frozenset[int]
    # The labels of further members, who only speak.
    speakers: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Cluster:
    """An entity as the metrics see it: mention numbers, and the entities that it is made of."""

    mentions: tuple[int, ...]
    members: frozenset[int] = frozenset()

    @property
    def size(self) -> int:
        return len(self.mentions) + bool(self.members)


@dataclass(frozen=True, slots=True)
class Side:
    mentions: dict[int, Mention]
    entities: list[tuple[int, ...]]
    anaphors: list[Anaphor]


class Comparison:
    """One document. The key's mentions are numbered first, and the response's after them."""

    def __init__(self, key: Document, response: Document, match: str) -> None:
        self.match = match
        # The words are the same on both sides, but a tree may be on only one.
        has_tree = any(word.head is not None for word in key.words)
        borrow = not has_tree and any(word.head is not None for word in response.words)
        self.words = response.words if borrow else key.words
        self.key = _number(key, 0)
        self.response = _number(response, len(self.key.mentions))
        self.matched = match_mentions(self.key.mentions, self.response.mentions, match, self.words)
        self._mask({group.anaphor for group in key.groups if group.kind == "unsure"})

    def clusters(self, *, singletons: bool, plurals: bool) -> tuple[list[Cluster], list[Cluster]]:
        """The key's and the response's clusters, in which matched mentions share a number."""
        keys, responses = (
            _plural_clusters(side) if plurals else [Cluster(entity) for entity in side.entities]
            for side in (self.key, self.response)
        )
        matched = self.matched
        if not singletons:
            keys = [cluster for cluster in keys if cluster.size > 1]
            responses = [cluster for cluster in responses if cluster.size > 1]
            # A singleton may have taken the partner of a mention that stays.
            matched = match_mentions(
                {n: self.key.mentions[n] for c in keys for n in c.mentions},
                {n: self.response.mentions[n] for c in responses for n in c.mentions},
                self.match,
                self.words,
            )
        return keys, [Cluster(_renumber(c.mentions, matched), c.members) for c in responses]

    @cached_property
    def entity_overlap(self) -> Overlap:
        """The overlap of all entities, singletons too, without their split antecedents."""
        return overlap_of(*self.clusters(singletons=True, plurals=False))

    @cached_property
    def aligned(self) -> dict[int, int]:
        """The key entity that CEAF-e gives each response entity. The two share a mention."""
        similarities = entity_similarities(self.entity_overlap)
        # Where alignments tie, the order of the entities must not decide who is right.
        wanted = {anaphor.mention: anaphor.members for anaphor in self.key.anaphors}
        for anaphor in self.response.anaphors:
            for key in wanted.get(self.matched.get(anaphor.mention, -1), ()):
                for response in anaphor.members:
                    if (key, response) in similarities:
                        similarities[key, response] += _TIE_BREAK
        return {response: key for key, response in best_assignment(similarities).items()}

    def _mask(self, unsure: set[Mention]) -> None:
        mentions = self.key.mentions | self.response.mentions
        self.key, self.response = (
            replace(
                side,
                anaphors=[
                    anaphor
                    for anaphor in side.anaphors
                    if mentions[self.matched.get(anaphor.mention, anaphor.mention)] not in unsure
                ],
            )
            for side in (self.key, self.response)
        )


def overlap_of(keys: Sequence[Cluster], responses: Sequence[Cluster]) -> Overlap:
    return Overlap(
        {number: cluster.size for number, cluster in enumerate(keys)},
        {number: cluster.size for number, cluster in enumerate(responses)},
        count_shared([c.mentions for c in keys], [c.mentions for c in responses]),
    )


def _renumber(mentions: Sequence[int], matched: Mapping[int, int]) -> tuple[int, ...]:
    return tuple(matched.get(mention, mention) for mention in mentions)


def _number(document: Document, first: int) -> Side:
    """Number mentions and entities in text order, so that no score depends on a file's ids."""
    chains = [
        (sorted(dict.fromkeys(entity.mentions), key=position), entity.id)
        for entity in document.entities
        if entity.mentions
    ]
    chains.sort(key=lambda chain: [position(mention) for mention in chain[0]])
    listed = [(mention, entity) for entity, chain in enumerate(chains) for mention in chain[0]]
    listed.sort(key=lambda item: position(item[0]))
    mentions = {}
    entities: list[list[int]] = [[] for _ in chains]
    for number, (mention, entity) in enumerate(listed, first):
        if not 0 <= mention.start <= mention.end <= len(document.words):
            raise ValueError(
                f"{locate(document)}: entity {chains[entity][1]!r} has a mention at words "
                f"{mention.start} to {mention.end}, but there are {len(document.words)} words"
            )
        mentions[number] = mention
        entities[entity].append(number)

    entity_numbers = {chain[1]: entity for entity, chain in enumerate(chains)}
    members: dict[tuple[int, int], set[int]] = defaultdict(set)
    speakers: dict[tuple[int, int], set[str]] = defaultdict(set)
    for group in document.groups:
        if group.kind != "split":
            continue
        where = locate(document, group.anaphor.start)
        for name in (group.entity, *group.members):
            if name not in entity_numbers:
                raise ValueError(f"{where}: a group names entity {name!r}, which has no mention")
        entity = entity_numbers[group.entity]
        anaphor = next((n for n in entities[entity] if mentions[n] == group.anaphor), None)
        if anaphor is None:
            raise ValueError(f"{where}: the anaphor is no mention of its entity {group.entity!r}")
        members[anaphor, entity].update(entity_numbers[name] for name in group.members)
        speakers[anaphor, entity].update(group.speakers)
    anaphors = [
        Anaphor(*place, frozenset(members[place]), frozenset(speakers[place]))
        for place in sorted(members)
    ]
    return Side(mentions, [tuple(entity) for entity in entities], anaphors)


def _plural_clusters(side: Side) -> list[Cluster]:
    """Give each plural entity its set. Entities with the same set are one entity."""
    direct: dict[int, set[int]] = defaultdict(set)
    for anaphor in side.anaphors:
        direct[anaphor.entity] |= anaphor.members
    clusters = []
    plurals: dict[frozenset[int], list[int]] = defaultdict(list)
    for entity, mentions in enumerate(side.entities):
        if members := _individuals(entity, direct):
            plurals[members].extend(mentions)
        else:
            clusters.append(Cluster(mentions))
    return clusters + [Cluster(tuple(mentions), members) for members, mentions in plurals.items()]


def _individuals(entity: int, direct: Mapping[int, set[int]]) -> frozenset[int]:
    """The members of an entity, with each member that is a group replaced by its own."""
    seen: set[int] = set()
    pending = list(direct.get(entity, ()))
    while pending:
        member = pending.pop()
        if member not in seen:
            seen.add(member)
            pending.extend(direct.get(member, ()))
    return frozenset(member for member in seen if not direct.get(member))
