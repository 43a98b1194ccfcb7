"""Join the named entities of one text that the ranker has left apart, by the learnt score."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, pairwise

from ...annotation.naming import entity_type, name_entity
from ...text.names import Name, Wording, bare_name
from ..decisions import Decision, pronoun_of
from ..passage import Passage
from .clustering import by_score, cluster
from .likeness import UNLIKE, keys_of, likeness
from .names import Names
from .profiles import Row, plain_name, profiles_of

_THRESHOLD = 0.5
# More names with one key than this are not compared pair by pair.
_MOST_COMPARED = 12


def join_by_score(
    weights: Mapping[str, float],
    passage: Passage,
    decisions: list[Decision],
    wordings: Mapping[int, Wording],
    threshold: float,
) -> None:
    """Changes the `decisions`. Weights that have no score change nothing."""
    if not weights:
        return
    inner = _inner_names(decisions, wordings)
    kept = {i: wording for i, wording in wordings.items() if i not in inner}
    alike = _with_like_names(decisions, kept)
    if not alike:
        return
    part = [i for i, decision in enumerate(decisions) if decision.cluster in alike]
    rows = entity_rows(passage, decisions, kept, part)
    names = Names(passage.reading.text, decisions)
    apart = names.stated_apart() | names.narrated_apart()
    joined: dict[int | None, int] = {}
    choose = by_score(weights, max(threshold, _THRESHOLD))
    for identity in cluster(profiles_of(rows, passage.hints, apart), choose):
        first = min(member.id for member in identity.members)
        # The first member has joined nobody, but may be the later mention.
        scores = [min(identity.scores), *identity.scores[1:]]
        for member, score in zip(identity.members, scores, strict=True):
            if member.id != first:
                joined[member.id], decisions[member.id].probability = first, score
    for decision in decisions if joined else ():
        decision.cluster = joined.get(decision.cluster, decision.cluster)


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


def _inner_names(decisions: Sequence[Decision], wordings: Mapping[int, Wording]) -> set[int]:
    """As "Ann Lee" in "Ann Lee of Acme". No entity has one mention inside another."""
    named = [i for i, wording in wordings.items() if wording.name]
    return {
        inner
        for outer, inner in pairwise(named)
        if decisions[inner].bounds[1] <= decisions[outer].bounds[1]
        and wordings[inner].name in wordings[outer].name
    }


def entity_rows(
    passage: Passage,
    decisions: Sequence[Decision],
    wordings: Mapping[int, Wording],
    part: Iterable[int],
) -> list[Row]:
    """The entities, as far as a `part` of the decisions has them. An id is their `cluster`."""
    reading, text = passage.reading, passage.reading.text
    entities: dict[int, list[int]] = {}
    for i in part:
        if (entity := decisions[i].cluster) is not None:
            entities.setdefault(entity, []).append(i)
    rows = []
    for entity, own in entities.items():
        mentions = [decisions[i] for i in own]
        phrases = [
            (" ".join(text.words[slice(*m.bounds)]), reading.places.starts[m.bounds[0]])
            for m in mentions
        ]
        said = [wordings.get(i) for i in own]
        if any(wording and wording.name for wording in said):
            label = entity_type([mention.entity_type for mention in mentions], said)
            naming = name_entity(said, [pronoun_of(text, mention) for mention in mentions], label)
            rows.append(Row(entity, label, naming.aliases, naming.roles, phrases))
        else:
            rows.append(Row(entity, None, (), (), phrases))
    return rows
