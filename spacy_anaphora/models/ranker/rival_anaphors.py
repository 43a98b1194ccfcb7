"""One phrase forms one group.

Partly annotated passages show the detector their anaphors but no negatives. So beside "the two
men" it can propose "the two", and the ranker then takes both for a new group.
"""

from collections.abc import Sequence

from ...text.english import POSSESSIVE_DETERMINERS, THEY_FORMS, WE_FORMS, YOU_FORMS
from ...text.words import Bounds, Text

_PLURALS = THEY_FORMS | WE_FORMS | YOU_FORMS
_POSSESSIVES = _PLURALS & POSSESSIVE_DETERMINERS
_PRONOUNS = _PLURALS - _POSSESSIVES
_LEAST_GROUP_ODDS = -2.0
# Above this logit the detector is sure of both spans, and cannot choose between them.
_SURE = 3.0


def losing_rivals(
    text: Text, spans: Sequence[Bounds], logits: Sequence[float], group_odds: Sequence[float]
) -> list[int]:
    """The spans that look like a group, but share an edge with a better one that does too."""

    def merit(i: int) -> tuple[float, bool, int]:
        start, end = spans[i]
        # "we both" gives way to "we", and "us" to "the two of us".
        trails_a_pronoun = end - start > 1 and text.words[start].lower() in _PRONOUNS
        return min(logits[i], _SURE), not trails_a_pronoun, end - start

    rivals = [
        i
        for i, (start, end) in enumerate(spans)
        if group_odds[i] > _LEAST_GROUP_ODDS
        and text.words[end - 1].lower() not in _POSSESSIVES
        and not {"and", "or", ","}.intersection(text.words[start:end])
    ]
    starts, ends, losers = set(), set(), []
    for i in sorted(rivals, key=merit, reverse=True):
        start, end = spans[i]
        if start in starts or end in ends:
            losers.append(i)
        else:
            starts.add(start)
            ends.add(end)
    return losers
