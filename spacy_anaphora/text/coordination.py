"""Groups that one phrase names: "Tom and Ann ... they"."""

from collections.abc import Sequence

from .words import Bounds

_AND = ("and", "&")
_MAX_WORDS = 60


def ends_by_start(spans: Sequence[Bounds]) -> dict[int, list[int]]:
    """Of spans in text order, and so longest first."""
    ends: dict[int, list[int]] = {}
    for start, end in spans:
        ends.setdefault(start, []).append(end)
    return ends


def conjuncts(words: Sequence[str], phrase: Bounds, ends: dict[int, list[int]]) -> list[Bounds]:
    """The mentions that make up the whole of a phrase "A, B and C", or none."""
    start, end = phrase
    if end - start > _MAX_WORDS:
        return []
    if words[start].lower() == "both":
        start += 1
    found: list[Bounds] = []
    after_and = False
    while start < end:
        fitting = [e for e in ends.get(start, ()) if e <= end and (found or e < end - 1)]
        if not fitting:
            return []
        found.append((start, fitting[0]))
        start = fitting[0]
        if start == end or (start == end - 1 and words[start] in ("'s", "'")):
            return found if after_and else []
        joint = start + (words[start] == ",")
        after_and = joint < end and words[joint].lower() in _AND
        if joint + after_and == start:
            return []
        start = joint + after_and
    return []
