"""What a ranker decides about each span, which the later passes may change."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from ..text.english import FAMILY_OF, fold
from ..text.words import Bounds, Text


class Role(IntEnum):
    """What the user's own annotation leaves open for a span."""

    FREE = 0
    REFERRING = 1
    NOT_REFERRING = 2


@dataclass(slots=True)
class Decision:
    bounds: Bounds
    head: int
    is_name: bool
    entity_type: str
    # The index of the entity's first decision, or None if the span does not refer.
    cluster: int | None = None
    antecedent: int | None = None
    non_referring: str = ""
    probability: float = 0.0
    # The earlier mentions that its link rests on most, each with its share.
    links: Sequence[tuple[int, float]] = ()
    # None if the model has not been taught number.
    is_plural: bool | None = None
    # Of a mention that may not be new and yet starts an entity, its likeliest antecedent.
    passed_over: int | None = None


def follow_link(decisions: list[Decision], i: int) -> None:
    """Give a mention that refers its antecedent's cluster, or else one of its own."""
    decision = decisions[i]
    if decision.antecedent is not None:
        cluster = decisions[decision.antecedent].cluster
        decision.cluster = i if cluster is None else cluster
    elif decision.cluster is not None:
        decision.cluster = i


def pronoun_of(text: Text, mention: Decision) -> str:
    """Its subject form, if the mention is a personal pronoun."""
    start, end = mention.bounds
    return FAMILY_OF.get(fold(text.words[start]), "") if end - start == 1 else ""
