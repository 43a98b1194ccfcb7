"""Finding quoted stretches of a text from its characters alone."""

import re
from bisect import bisect_left

from .dash_quotations import dash_quoted

_LINE_END = re.compile(r"\n(?P<blank>[^\S\n]*\n)?|(?P<cell>\u2029)")
# A longer line was not wrapped, so its end is the end of a paragraph.
_LONGEST_WRAPPED_LINE = 120
_DOUBLE = re.compile(r"""["“”„«»]|``|''""")
_ANY_MARK = re.compile("""["“”„«»`'‘’—―]|--""")
_CURLY = re.compile("[“”]")
_SINGLE = re.compile(r"(?<![`'])['‘’`](?![`'])")
_ELISION = re.compile(
    r"(?:\d0s|\d\d\b(?!['’])|(?:s|d|m|ll|re|ve|n|em|tis|twas|twere|twill|til|till|cause|bout)\b)",
    re.IGNORECASE,
)
_BEFORE_OPENING = "([{—–-_*:"
# How many characters a quotation is taken to run where its end is in doubt.
_LONGEST_UNMARKED_RUN = 3000


def find_quotations(text: str) -> list[tuple[int, int]]:
    """Sorted, disjoint ranges, each from an opening mark up to the closing one.

    An unclosed quotation ends with its paragraph.
    """
    if not _ANY_MARK.search(text):
        return []
    breaks = _paragraph_breaks(text)
    merged: list[tuple[int, int]] = []
    found = _double_quoted(text, breaks) + _single_quoted(text, breaks) + dash_quoted(text, breaks)
    for start, end in sorted(found):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _paragraph_breaks(text: str) -> list[int]:
    breaks = []
    line_start = 0
    for match in _LINE_END.finditer(text):
        if match.lastgroup or match.start() - line_start > _LONGEST_WRAPPED_LINE:
            breaks.append(match.start())
        line_start = match.end()
    return [*breaks, len(text)]


def _unclosed_end(breaks: list[int], start: int) -> int:
    """Bounded, so that one stray mark cannot silence a text that has no paragraphs."""
    return min(_paragraph_end(breaks, start), start + _LONGEST_UNMARKED_RUN)


def _paragraph_end(breaks: list[int], offset: int) -> int:
    return breaks[bisect_left(breaks, offset)]


def _neighbours(text: str, mark: re.Match[str]) -> tuple[str, str]:
    return text[mark.start() - 1] if mark.start() else " ", text[mark.end() : mark.end() + 1] or " "


def _double_quoted(text: str, breaks: list[int]) -> list[tuple[int, int]]:
    found = []
    start = None
    nested = _nested_marks(text, breaks)
    for mark in _DOUBLE.finditer(text):
        if mark.start() in nested:
            continue
        limit = len(text) if start is None else _paragraph_end(breaks, start)
        is_open = start is not None and mark.start() < limit
        if _opens(text, mark, is_open):
            if start is not None:
                found.append((start, min(mark.start(), _unclosed_end(breaks, start))))
            start = mark.start()
        elif start is not None:
            is_near = is_open or mark.start() - start < _LONGEST_UNMARKED_RUN
            found.append((start, mark.start() if is_near else limit))
            start = None
    if start is not None:
        found.append((start, _unclosed_end(breaks, start)))
    return found


def _nested_marks(text: str, breaks: list[int]) -> set[int]:
    """Curly marks inside a pair of the same: “We reject the “fair” deal,” she said."""
    nested: set[int] = set()
    # The open marks, each with the pairs that have closed inside it.
    stack: list[list[int]] = []
    for mark in _CURLY.finditer(text):
        if stack and mark.start() > _paragraph_end(breaks, stack[0][0]):
            stack.clear()
        if mark[0] == "“":
            stack.append([mark.start()])
        elif stack:
            start, *inner = stack.pop()
            nested.update(inner)
            if stack:
                stack[-1] += start, mark.start()
    return nested


def _opens(text: str, mark: re.Match[str], is_open: bool) -> bool:
    if mark[0] in {"„", "«", "``"}:
        return True
    if mark[0] in {"”", "»"}:
        return False
    before, after = _neighbours(text, mark)
    if before.isspace():
        return not after.isspace() or mark[0] == "“" or _spaced_mark_opens(text, mark, is_open)
    if after.isalpha():
        return not is_open or before in _BEFORE_OPENING
    return before in _BEFORE_OPENING and not is_open and not after.isspace()


def _spaced_mark_opens(text: str, mark: re.Match[str], is_open: bool) -> bool:
    """In tokenised text marks alternate, but one stray would turn all the rest inside out."""
    before = text[max(0, mark.start() - 4) : mark.start()].rstrip()[-1:]
    after = text[mark.end() : mark.end() + 12].lstrip()
    if before.isalpha() and after[:1].isupper():
        return True
    is_reported = before in {"!", "?"} and after[:1].islower()
    if is_reported or after.startswith((". ", ", ", "; ", "said ", "he ", "she ")):
        return False
    return not is_open


def _single_quoted(text: str, breaks: list[int]) -> list[tuple[int, int]]:
    """Single marks are also apostrophes, so a quotation needs evidence that it ends or goes on."""
    found = []
    start = None
    # The last mark that may be a closing one or an apostrophe: "the boys' ", "goin' ".
    possible_end = None
    for mark in _SINGLE.finditer(text):
        before, after = _neighbours(text, mark)
        at_word_start = before.isspace() or before in _BEFORE_OPENING + '"“'
        is_opening = mark[0] in "‘`" or (mark[0] == "'" and not after.isspace())
        if at_word_start and is_opening and not _is_elision(text, mark):
            if start is not None:
                found += _unclosed(text, breaks, start, possible_end, mark.start())
            start, possible_end = mark.start(), None
        elif start is not None and not after.isalnum():
            limit = _paragraph_end(breaks, start)
            if mark.start() > limit:
                found += _unclosed(text, breaks, start, possible_end, None)
                start = None
            elif after.isspace() and text.endswith(("s", "in"), 0, mark.start()):
                possible_end = mark.start()
            else:
                found.append((start, mark.start()))
                start = None
    if start is not None:
        found += _unclosed(text, breaks, start, possible_end, None)
    return found


def _is_elision(text: str, mark: re.Match[str]) -> bool:
    return mark[0] == "'" and _ELISION.match(text, mark.end()) is not None


def _unclosed(
    text: str, breaks: list[int], start: int, possible_end: int | None, next_start: int | None
) -> list[tuple[int, int]]:
    limit = _paragraph_end(breaks, start)
    if next_start is not None:
        gap = text[max(start, next_start - 20) : next_start]
        if gap.rstrip(" \t").endswith("\n") and next_start < limit + 20:
            return [(start, min(limit, next_start))]  # The next paragraph carries the speech on.
    if possible_end is not None:
        return [(start, possible_end)]
    if text[start] == "‘" or text[start + 1 : start + 2].isupper():
        return [(start, min(_unclosed_end(breaks, start), next_start or limit))]
    return []
