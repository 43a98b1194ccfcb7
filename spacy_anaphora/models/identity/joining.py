"""Join what the ranker has left apart in one text, by the learnt score."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from ...annotation.stamps import SPEAKER_HEAD
from ...text.names import Name, Wording, bare_name
from ..decisions import Decision
from ..network import Network
from ..passage import Passage
from .clustering import by_score, cluster
from .evidence import Identity
from .likeness import UNLIKE, keys_of, likeness
from .long_texts import SAME_NAME, is_long, strand_profiles
from .names import Names
from .plain_score import for_strands
from .profiles import Profile, plain_name, profiles_of
from .rows import entity_rows, outer_names

# More names with one key than this are not compared pair by pair.
_MOST_COMPARED = 12


def join_by_score(
    network: Network,
    passage: Passage,
    decisions: list[Decision],
    wordings: Mapping[int, Wording],
    threshold: float,
) -> None:
    """Changes the `decisions`. Weights that have no score change nothing in a short text."""
    weights: Mapping[str, float] = network.calibration.identity
    if is_long(decisions):
        speaker_head, weights = network.layers.get(SPEAKER_HEAD), for_strands(weights)
        profiles = strand_profiles(speaker_head, passage, decisions, wordings, threshold)
    else:
        profiles = _entity_profiles(passage, decisions, wordings) if weights else []
    if profiles:
        _join(decisions, cluster(profiles, by_score(weights, threshold)))


def _join(decisions: list[Decision], identities: list[Identity]) -> None:
    joined: dict[int | None, int] = {}
    scores: dict[int, float] = {}
    for identity in identities:
        first = min(member.id for member in identity.members)
        # The first member has joined nobody, but may be the later mention.
        sureness = [min(identity.scores), *identity.scores[1:]]
        for member, score in zip(identity.members, sureness, strict=True):
            if member.strand and member.strand.name:
                scores |= dict.fromkeys(member.strand.mentions, SAME_NAME)
            joined[member.id], scores[member.id] = first, score
    for decision in decisions:
        decision.cluster = joined.get(decision.cluster, decision.cluster)
    # A mention keeps its own score where the ranker's link still holds.
    for i, score in scores.items():
        decision, link = decisions[i], decisions[i].antecedent
        if decision.cluster != i and (link is None or decisions[link].cluster != decision.cluster):
            decision.probability = score


def _entity_profiles(
    passage: Passage, decisions: list[Decision], wordings: Mapping[int, Wording]
) -> list[Profile]:
    """Of the ranker's entities that have a name like another's."""
    wordings = outer_names(decisions, wordings)
    alike = _with_like_names(decisions, wordings)
    if not alike:
        return []
    part = [i for i, decision in enumerate(decisions) if decision.cluster in alike]
    apart = Names(passage.reading.text, decisions).stated_apart()
    return profiles_of(entity_rows(passage, decisions, wordings, part), passage.hints, apart)


def _with_like_names(
    decisions: Sequence[Decision], wordings: Mapping[int, Wording]
) -> set[int | None]:
    """The entities that have a candidate. Most have none, and then need no profile."""
    bearers: dict[Name, set[int | None]] = {}
    for spelling, entity in {(w.name, decisions[i].cluster) for i, w in wordings.items() if w.name}:
        bearers.setdefault(plain_name(bare_name(spelling)), set()).add(entity)
    found = {entity for own in bearers.values() if len(own) > 1 for entity in own}
    blocks: dict[str, list[Name]] = {}
    for name in bearers:
        for key in keys_of(name):
            blocks.setdefault(key, []).append(name)
    for block in blocks.values():
        if len(block) > _MOST_COMPARED:
            found.update(*map(bearers.__getitem__, block))
            continue
        for name, other in combinations(block, 2):
            if (
                len(both := bearers[name] | bearers[other]) > 1
                and likeness(name, other) not in UNLIKE
            ):
                found |= both
    return found
