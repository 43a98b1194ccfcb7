"""How well scores match the share of right answers."""

from collections.abc import Sequence

from ...records import Document, Mention
from ..trial import Trial

# A score, and whether the answer was right.
Outcome = tuple[float, bool]


def link_outcomes(trial: Trial) -> list[Outcome]:
    """A link is right if the key has the mention with one of the two before it in its entity.

    Two, so that one wrong mention does not also count against the right one after it.
    """
    outcomes = []
    for key, response, doc in zip(trial.keys, trial.responses(), trial.docs, strict=True):
        owners = _owners(key)
        for entity, found in zip(response.entities, doc._.discourse_entities, strict=True):
            mentions = sorted(entity.mentions, key=lambda mention: (mention.start, -mention.end))
            gold = [owners.get(mention) for mention in mentions]
            for i in range(1, len(gold)):
                is_marked = gold[i] is not None and any(gold[max(i - 2, 0) : i])
                right = gold[i] is not None and gold[i] in gold[max(i - 2, 0) : i]
                outcomes += [(found.scores[i], right)] * (is_marked or not key.partial)
    return outcomes


def member_outcomes(trial: Trial) -> list[Outcome]:
    """A member is right if most of its known mentions are of one of the anaphor's members."""
    outcomes = []
    for key, response, doc in zip(trial.keys, trial.responses(), trial.docs, strict=True):
        owners, groups = _owners(key), {group.entity: group for group in key.groups}
        entities = {entity.id: entity for entity in response.entities}
        for group, found in zip(response.groups, doc._.plural_entities, strict=True):
            gold = groups.get(owners.get(group.anaphor, ""))
            if group.kind == "split" and (gold is None or gold.kind != "unsure"):
                for member, score in zip(group.members, found.scores, strict=False):
                    known = [owners[m] for m in entities[member].mentions if m in owners]
                    usual = max(known, key=known.count, default=None)
                    outcomes.append((score, gold is not None and usual in gold.members))
    return outcomes


def _owners(key: Document) -> dict[Mention, str]:
    return {mention: entity.id for entity in key.entities for mention in entity.mentions}


def expected_calibration_error(outcomes: Sequence[Outcome], bins: int = 10) -> float:
    """The mean gap between score and accuracy, over bins of equal width."""
    gaps = [0.0] * bins
    for score, right in outcomes:
        gaps[min(int(score * bins), bins - 1)] += score - right
    return sum(map(abs, gaps)) / max(len(outcomes), 1)
