"""Split anaphors on their own: recognition, and lenient and strict resolution."""

from collections.abc import Sequence
from typing import NamedTuple

from .comparison import Comparison
from .counts import Counts, Name
from .mentions import is_pronoun

_BREAKDOWNS = (
    ("by_antecedents", "2"),
    ("by_antecedents", "3+"),
    ("by_anaphor", "pronoun"),
    ("by_anaphor", "other"),
)


class _Outcome(NamedTuple):
    """The numbers of antecedents of one anaphor; 0 on a side that lacks the anaphor."""

    wanted: int
    predicted: int
    right: int
    pronoun: bool

    def classes(self) -> tuple[Name, Name]:
        # The key decides, so that an anaphor is in the same class for precision and recall.
        many = (self.wanted or self.predicted) > 2
        return (
            ("by_antecedents", "3+" if many else "2"),
            ("by_anaphor", "pronoun" if self.pronoun else "other"),
        )


def count_split(comparison: Comparison) -> dict[Name, Counts]:
    outcomes = _outcomes(comparison)
    counts = _count(("split",), outcomes)
    for breakdown in _BREAKDOWNS:
        chosen = [outcome for outcome in outcomes if breakdown in outcome.classes()]
        counts |= _count(("split", *breakdown), chosen)
    return counts


def _outcomes(comparison: Comparison) -> list[_Outcome]:
    mentions = comparison.key.mentions | comparison.response.mentions
    keys = {own.mention: own.members | own.speakers for own in comparison.key.anaphors}
    responses = {
        comparison.matched.get(anaphor.mention, anaphor.mention): anaphor.members | anaphor.speakers
        for anaphor in comparison.response.anaphors
    }
    outcomes = []
    for anaphor in keys | responses:
        wanted, predicted = keys.get(anaphor, frozenset()), responses.get(anaphor, frozenset())
        same = (own if isinstance(own, str) else comparison.aligned.get(own) for own in predicted)
        right = sum(member in wanted for member in same)
        pronoun = is_pronoun(mentions[anaphor], comparison.words)
        outcomes.append(_Outcome(len(wanted), len(predicted), right, pronoun))
    return outcomes


def _count(prefix: Name, outcomes: Sequence[_Outcome]) -> dict[Name, Counts]:
    wanted = sum(o.wanted > 0 for o in outcomes)
    predicted = sum(o.predicted > 0 for o in outcomes)
    recognised = sum(o.wanted > 0 and o.predicted > 0 for o in outcomes)
    whole = sum(o.wanted == o.predicted == o.right > 0 for o in outcomes)
    right = sum(o.right for o in outcomes)
    return {
        (*prefix, "recognition"): Counts(recognised, predicted, recognised, wanted),
        (*prefix, "lenient"): Counts(
            right, sum(o.predicted for o in outcomes), right, sum(o.wanted for o in outcomes)
        ),
        (*prefix, "strict"): Counts(whole, predicted, whole, wanted),
    }
