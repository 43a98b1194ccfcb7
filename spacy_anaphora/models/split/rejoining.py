"""Join a later "they" to the group whose members it has.

After some sentences about the members one by one, the ranker takes "they" for a new group. Only
the split scorer can tell that it is an old one. This runs in the ranker's stage, which owns the
entities.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...annotation.stamps import RANKER, SPLIT
from ...text.coordination import conjuncts, ends_by_start
from ...text.english import THEY_FORMS
from ..calibration import Calibration
from ..heads import Mentions
from ..passage import Passage
from ..ranker.choice import Decision
from .decode import first_mentions
from .evidence import FoundGroup

if TYPE_CHECKING:
    from ..network import Network

# A group and two members.
_LEAST_EARLIER_ENTITIES = 3


def rejoin_groups(
    network: "Network", passage: Passage, decisions: list[Decision], reduced: bool
) -> None:
    """Changes the `decisions`."""
    calibration, text = network.calibration, passage.reading.text
    if calibration.rejoin_threshold >= 1 or SPLIT not in network.layers:
        return
    places = [i for i, decision in enumerate(decisions) if decision.cluster is not None]
    spans = [decisions[i].bounds for i in places]
    entities = [cluster for decision in decisions if (cluster := decision.cluster) is not None]
    pronouns = {
        i
        for i in first_mentions(entities)[_LEAST_EARLIER_ENTITIES:]
        if spans[i][1] - spans[i][0] == 1 and text.words[spans[i][0]].lower() in THEY_FORMS
    }
    if not pronouns:
        return
    scores = [decisions[i].probability for i in places]
    mentions = Mentions(text, passage.words, spans, entities, scores)
    (found,) = network.layer(SPLIT).predict(
        (network.head(RANKER), [mentions], calibration, reduced)
    )
    joined: dict[int | None, int] = {}
    for later, earlier, probability in _repeats(mentions, found, pronouns, calibration):
        decision = decisions[places[later]]
        joined[decision.cluster] = entities[earlier]
        decision.antecedent, decision.probability = places[earlier], probability
        decision.links = [(places[earlier], 1.0)]
    for decision in decisions:
        decision.cluster = joined.get(decision.cluster, decision.cluster)


def _repeats(
    mentions: Mentions, found: list[FoundGroup], pronouns: set[int], calibration: Calibration
) -> Iterator[tuple[int, int, float]]:
    """Each of the `pronouns` that has an earlier group's members, that group, and how likely."""
    ends = ends_by_start(mentions.spans)
    entity_at = dict(zip(mentions.spans, mentions.entities, strict=True))
    groups = {group.anaphor: group for group in found}
    formed: dict[frozenset[int], int] = {}
    for i, bounds in enumerate(mentions.spans):
        if parts := conjuncts(mentions.text.words, bounds, ends):
            formed[frozenset(map(entity_at.__getitem__, parts))] = i
        elif group := groups.get(i):
            members = frozenset(group.members)
            if i in pronouns and members in formed:
                # Having been formed before speaks against a new group, and not against this.
                evidence = group.evidence._replace(formed_before=0.0, coordinated_before=0.0)
                probability = evidence.probability(calibration.plural)
                if probability > calibration.rejoin_threshold:
                    yield i, formed[members], probability
            elif group.probability >= calibration.plural_threshold:
                formed.setdefault(members, i)
