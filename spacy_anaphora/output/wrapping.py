"""The line ends of hard-wrapped text that only keep its lines short."""

import re
from itertools import pairwise

_LINE = re.compile(r"(?!\Z)(?P<indent>[ \t]*+)(?P<words>[^\r\n]*+)(?:\r{0,2}\n|\r|\Z)")
_ITEM = re.compile(r"[-*+•>#|]\s|\d{1,3}[.)]\s")
_NARROWEST = 30
# Text that was wrapped by hand, or set in a proportional font, has a ragged edge.
_FULL = 0.8


def find_wraps(text: str) -> list[tuple[int, int]]:
    """Each such line end, with the indent after it. Verse, lists and short lines have none."""
    pairs = [(a, b) for a, b in pairwise(_LINE.finditer(text)) if a["words"] and b["words"]]
    lengths = sorted(_length(line) for line, _ in pairs)
    if not lengths or (width := lengths[len(lengths) * 9 // 10]) < _NARROWEST:
        return []
    full = [
        (line, following)
        for line, following in pairs
        if _length(line) + 1 + len(following["words"].partition(" ")[0]) >= _FULL * width
        and len(following["indent"]) <= len(line["indent"])
        and not _ITEM.match(following["words"])
    ]
    # Lines of verse, and sentences that each have a line, start with capitals.
    in_sentences = sum(b["words"][0].islower() and a["words"][-1] not in ".?!" for a, b in full)
    if 2 * in_sentences < len(full):
        return []
    return [(line.end("words"), following.start("words")) for line, following in full]


def _length(line: re.Match[str]) -> int:
    return line.end("words") - line.start()
