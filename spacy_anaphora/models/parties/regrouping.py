"""Make the "we" and "you" of the same people one entity, and part those of other people.

The ranker chains one "we" to the next, whoever says it. This runs in its stage, which owns the
entities.
"""

from collections.abc import Iterator, Mapping, Sequence

from ...annotation.stamps import PARTY_HEAD
from ...text.coordination import conjuncts, ends_by_start
from ..decisions import Decision
from ..heads import Mentions
from ..network import Network
from ..passage import Passage
from .cast import Person, party_pronouns, speaker_entities
from .party import Party, pooled
from .stage import find_parties

# A chain is cut where someone's probability of being a member changes by so much.
_CHANGE = 0.75
# The least probability of a group that overrules a link to a name or a description.
_OVERRULING = 0.8
_RUN_MEMORY = 3


def regroup_parties(
    network: Network,
    batch: Sequence[tuple[Passage, list[Decision]]],
    link_threshold: float | None,
    reduced: bool,
) -> None:
    """Changes the decisions."""
    if PARTY_HEAD not in network.layers:
        return
    threshold = max(network.calibration.party_threshold, link_threshold or 0)
    batch = [own for own in batch if any(own[0].reading.text.speakers)]
    inputs = [Mentions.of(p.reading.text, p.words, decisions, p.kept) for p, decisions in batch]
    pronouns = [party_pronouns(own.text, own.spans) for own in inputs]
    found = find_parties(network, inputs, pronouns, reduced)
    for (_, decisions), mentions, parties in zip(batch, inputs, found, strict=True):
        if parties:
            _move(decisions, by_members(mentions, parties, threshold))


def by_members(
    mentions: Mentions, parties: Mapping[int, Party], threshold: float
) -> dict[int, tuple[object, float]]:
    """For each pronoun that is a group: its entity or its members, and how sure those are."""
    chains: dict[int, list[int]] = {}
    for i in parties:
        chains.setdefault(mentions.entities[i], []).append(i)
    anchored = {entity for i, entity in enumerate(mentions.entities) if i not in parties}
    moved: dict[int, tuple[frozenset[Person], float]] = {}
    for entity, chain in chains.items():
        is_possible = any(parties[i].probability >= threshold for i in chain)
        for run in _runs(chain, parties) if is_possible else ():
            party = pooled([parties[i] for i in run])
            if party.probability >= max(threshold, _OVERRULING * (entity in anchored)):
                members = frozenset(party.members())
                for i in run:
                    moved[i] = members, pooled([party, parties[i]]).probability_of(members)
    coordinated = _coordinated(mentions) if moved else {}
    return {i: (coordinated.get(own, own), score) for i, (own, score) in moved.items()}


def _runs(chain: list[int], parties: Mapping[int, Party]) -> Iterator[list[int]]:
    run, whole = chain[:1], parties[chain[0]]
    for i in chain[1:]:
        before, now = pooled([parties[own] for own in run[-_RUN_MEMORY:]]).people, parties[i].people
        change = max((abs(before.get(p, 0) - now.get(p, 0)) for p in {*before, *now}), default=0)
        if change > _CHANGE or whole.contradicts(parties[i]):
            yield run
            run, whole = [], parties[i]
        run.append(i)
        whole = pooled([whole, parties[i]])
    yield run


def _coordinated(mentions: Mentions) -> dict[frozenset[Person], int]:
    """The entity of each phrase such as "Tom and I", by its members."""
    labels = {entity: label for label, entity in speaker_entities(mentions).items()}
    person_at = {
        bounds: labels.get(entity, entity)
        for bounds, entity in zip(mentions.spans, mentions.entities, strict=True)
    }
    ends, found = ends_by_start(mentions.spans), dict[frozenset[Person], int]()
    for bounds, entity in zip(mentions.spans, mentions.entities, strict=True):
        if bounds[1] - bounds[0] > 2 and (parts := conjuncts(mentions.text.words, bounds, ends)):
            found.setdefault(frozenset(map(person_at.__getitem__, parts)), entity)
    return found


def _move(decisions: list[Decision], moved: Mapping[int, tuple[object, float]]) -> None:
    places = [i for i, decision in enumerate(decisions) if decision.cluster is not None]
    firsts: dict[object, int] = {}
    latest: dict[object, int] = {}
    for number, i in enumerate(places if moved else ()):
        decision = decisions[i]
        entity, probability = moved.get(number, (decision.cluster, None))
        # An entity is known by its first decision.
        decision.cluster = firsts.setdefault(entity, i)
        if probability is not None:
            decision.antecedent, decision.probability = latest.get(entity), probability
            decision.links = [(decision.cluster, 1.0)] if entity in latest else ()
        latest[entity] = i
