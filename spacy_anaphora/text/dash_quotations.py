"""Speech that a dash opens, as in "—Come up, he said. Breakfast is ready"."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from .english import SPEECH_VERBS

_OPENING = re.compile(r"^[ \t]{0,8}(—|―|--)[ \u00a0]?(?=[_‘']?[A-Z])", re.MULTILINE)
_SUBJECT = r"(?:he|she|I|they|we|(?:the|his|her|my)\s\w+|[A-Z][\w.]*(?:\s[A-Z][\w.]*){0,2})"
_VERB = "(?:" + "|".join(sorted(SPEECH_VERBS)) + ")"
_TAG = re.compile(
    rf"(?:(?<=[,!?…])\s|\s?[—–]\s?)(?:{_SUBJECT}\s{_VERB}|{_VERB}\s{_SUBJECT})\b", re.ASCII
)
_TAG_END = re.compile(r"(?<!Mr)(?<!Mrs)(?<!Dr)[.:!?]\s+|[—–][,.]?\s*")
_SENTENCE_ENDS = (".", "!", "?", "…", ":")


def dash_quoted(text: str, breaks: Sequence[int]) -> list[tuple[int, int]]:
    """`breaks` are the ends of paragraphs. A list or a signature has no tag, and asks nothing."""
    starts = [mark.start(1) for mark in _OPENING.finditer(text) if _may_open(text, mark.start())]
    turns = [
        (start, min(breaks[bisect_left(breaks, start)], following))
        for start, following in zip(starts, [*starts[1:], len(text)], strict=False)
    ]
    turns = [
        (start, end) for start, end in turns if text[start:end].rstrip().endswith(_SENTENCE_ENDS)
    ]
    is_dialogue = any(_TAG.search(text, start + 2, end) for start, end in turns) or (
        len(turns) > 1 and any("?" in text[start:end] for start, end in turns)
    )
    return [piece for turn in turns for piece in _around_tag(text, *turn)] if is_dialogue else []


def _may_open(text: str, line: int) -> bool:
    """A wrapped line may start with a dash in the middle of a sentence."""
    before = text[max(line - 12, 0) : line]
    return not before.strip() or before.rstrip().endswith(_SENTENCE_ENDS) or before.count("\n") > 1


def _around_tag(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    tag = _TAG.search(text, start + 2, end)
    yield start, tag.start() if tag else end
    if tag and (stop := _TAG_END.search(text, tag.end(), end)) and text[stop.end() : end].strip():
        yield stop.end(), end
