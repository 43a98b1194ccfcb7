"""Non-referring expressions, together and by type."""

from collections.abc import Sequence

from ..records import NonReferring, Word
from .counts import Counts, Name
from .matching import match_mentions


def count_non_referring(
    keys: Sequence[NonReferring],
    responses: Sequence[NonReferring],
    match: str,
    words: Sequence[Word],
) -> dict[Name, Counts]:
    """The overall figure ignores types; a type's own figure needs the type to be right."""

    def count(kind: str | None) -> Counts:
        wanted, predicted = (
            dict(enumerate(dict.fromkeys(x.mention for x in side if kind in (None, x.kind))))
            for side in (keys, responses)
        )
        found = len(match_mentions(wanted, predicted, match, words))
        return Counts(found, len(predicted), found, len(wanted))

    counts: dict[Name, Counts] = {("non_referring",): count(None)}
    for kind in sorted({expression.kind for expression in (*keys, *responses)}):
        counts["non_referring", "by_type", kind] = count(kind)
    return counts
