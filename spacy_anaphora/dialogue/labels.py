"""Labels such as "Ann:", which start a line of a transcript or of a subtitle."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ..text import english
from .turns import Line, speaker_name

_TIME = r"(?:[\[(]?\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?:[ ]?[APap][Mm])?[\])]?)"
_LABEL = re.compile(
    rf"""
    [^\S\n]*+
    (?:{_TIME}[ \t]++(?:-[ \t])?)?                      # [00:12] Ann:
    (?:\*\*)?
    (?P<name>[^\W\d_][\w.'’#-]{{0,39}}(?:[ \u00a0][\w#][\w.'’-]{{0,39}}){{0,4}}?)
    (?:[ ]?(?:\([^()]{{1,60}}\)|\[[^\[\]]{{1,60}}\]))?  # Ann (laughing):
    (?:\*\*)?[ ]?:(?:\*\*)?
    (?P<gap>\s|$)?
    """,
    re.VERBOSE,
)
# What minutes and interviews put before a colon, and no one is called.
_HEADINGS = frozenset(
    english.word_set(
        """note notes nb ps date time duration location place venue title topic agenda summary
        attendees participants present absent apologies source transcript disclaimer warning
        update correction action actions decision decisions"""
    )
    | {"action item", "action items", "next steps", "editor's note", "key points"}
)


class Label(NamedTuple):
    """Characters `start` to `end` of the text say who speaks next, or with "", that no one does."""

    speaker: str
    start: int
    end: int


def find_labels(text: str, lines: Iterable[Line]) -> list[Label]:
    """The labels of those `lines` of the text that start with one."""
    matches = [
        match
        for line in lines
        if (match := _LABEL.match(text, *line)) and english.fold(match["name"]) not in _HEADINGS
    ]
    # A wrapped line can start "was this: ...". Where most labels are capitalised, all must be.
    spaced = [match["name"] for match in matches if match["gap"] is not None]
    allow_lower = 2 * sum(name[0].islower() for name in spaced) > len(spaced)
    return [
        Label(speaker_name(match["name"]), *match.span())
        for match in matches
        if _ends_label(match) and is_name(match["name"], allow_lower=allow_lower)
    ]


def is_name(label: str, *, allow_lower: bool = False) -> bool:
    """Whether its capitals are those of a name, and not of a sentence's first words."""
    words = label.split()
    if len(words) == 1:
        return allow_lower or not words[0].islower()
    if words[0].islower():
        return allow_lower and len(words) == 2 and (words[1].isdigit() or len(words[1]) == 1)
    inner = (word for word in words[1:-1] if word not in english.NAME_PARTICLES)
    return not any(word[0].islower() for word in (*inner, words[-1]))


def _ends_label(match: re.Match[str]) -> bool:
    # With no space after it, a colon is more often part of "http://", "C:\" or "at 12:30".
    following = match.string[match.end() : match.end() + 1]
    return match["gap"] is not None or following.isupper() or following in '"“'
