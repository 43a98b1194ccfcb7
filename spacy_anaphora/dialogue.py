"""Making a Doc whose `doc.spans["speakers"]` says who speaks each turn."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span

from .text import english
from .tokenizing import make_doc

__all__ = ["doc_from_transcript", "doc_from_turns"]

_LINE = re.compile(r"[^\r\n]+")
_TIME = r"(?:[\[(]?\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?:[ ]?[APap][Mm])?[\])]?)"
_LABEL = re.compile(
    rf"""
    \ufeff?[^\S\n]*
    (?:{_TIME}[ \t]+(?:-[ \t])?)?                       # [00:12] Ann:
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
_NO_SPEAKER = (
    "no speaker was found. A transcript's turns each start a line with a label such as "
    '"Ann:", "Speaker 2:", "[00:12] Ann:", "Ann (laughing):" or "**Ann:**". '
    "Give any other layout as (speaker, text) turns"
)


class _Turn(NamedTuple):
    """Characters `start` to `end` of the text."""

    speaker: str
    start: int
    end: int


def doc_from_turns(nlp: Language, turns: Iterable[tuple[str, str]]) -> Doc:
    """Tokenise (speaker, text) pairs as one Doc, with a newline between turns.

    No pipe runs: call `nlp(doc)` next. A turn with no words gets no span.
    """
    texts: list[str] = []
    found: list[_Turn] = []
    offset = 0
    for number, turn in enumerate(turns, start=1):
        speaker, text = _checked(turn, number)
        texts.append(text)
        found.append(_Turn(speaker, offset, offset + len(text)))
        offset += len(text) + 1
    return _with_speakers(make_doc(nlp, "\n".join(texts)), found)


def doc_from_transcript(nlp: Language, text: str) -> Doc:
    """Tokenise a transcript whose turns each start a line with "Name:". The text is kept as it is.

    A turn runs from its label to the next label, and holds neither. Text before the first
    label is in no turn, and a text with no label raises ValueError. No pipe runs: call `nlp(doc)`
    next.
    """
    if not isinstance(text, str):
        raise TypeError(
            f"A transcript must be a str, not {type(text).__name__}. "
            "For (speaker, text) pairs, use doc_from_turns."
        )
    labels = list(_labels(text))
    if text.strip() and not labels:
        raise ValueError(_NO_SPEAKER)
    ends = [label.start for label in labels[1:]] + [len(text)]
    turns = [_Turn(label.speaker, label.end, end) for label, end in zip(labels, ends, strict=False)]
    return _with_speakers(make_doc(nlp, text), turns)


def _checked(turn: object, number: int) -> tuple[str, str]:
    if not isinstance(turn, tuple | list) or len(turn) != 2:
        raise TypeError(
            f"Turn {number} must be a (speaker, text) pair, not {turn!r:.60}. "
            'For a "Name: text" string, use doc_from_transcript.'
        )
    speaker, text = turn
    if not isinstance(speaker, str) or not isinstance(text, str):
        raise TypeError(
            f"The speaker and the text of turn {number} must both be str, "
            f"not {type(speaker).__name__} and {type(text).__name__}."
        )
    if not speaker.strip():
        raise ValueError(f"Turn {number} has no speaker. Give each speaker a name or a letter.")
    return speaker.strip(), text


def _labels(text: str) -> Iterator[_Turn]:
    """Each speaker label, from the start of its line to the end of its colon."""
    matches = [
        match
        for line in _LINE.finditer(text)
        if (match := _LABEL.match(text, line.start(), line.end()))
        and english.fold(match["name"]) not in _HEADINGS
    ]
    # A wrapped line can start "was this: ...". Where most labels are capitalised, all must be.
    spaced = [match["name"] for match in matches if match["gap"] is not None]
    allow_lower = 2 * sum(name[0].islower() for name in spaced) > len(spaced)
    for match in matches:
        # With no space after it, a colon is more often part of "http://", "C:\" or "at 12:30".
        following = text[match.end() : match.end() + 1]
        if match["gap"] is None and not (following.isupper() or following in '"“'):
            continue
        if _is_name(match["name"].split(), allow_lower):
            yield _Turn(" ".join(match["name"].split()), match.start(), match.end())


def _is_name(words: list[str], allow_lower: bool) -> bool:
    if len(words) == 1:
        return allow_lower or not words[0].islower()
    if words[0].islower():
        return allow_lower and len(words) == 2 and (words[1].isdigit() or len(words[1]) == 1)
    inner = (word for word in words[1:-1] if word not in english.NAME_PARTICLES)
    return not any(word[0].islower() for word in (*inner, words[-1]))


def _with_speakers(doc: Doc, turns: list[_Turn]) -> Doc:
    spans = []
    i = 0
    for turn in turns:
        # A token that the tokeniser left glued to its label ("Ann:42") belongs to the turn.
        while i < len(doc) and doc[i].idx + len(doc[i]) <= turn.start:
            i += 1
        words = []
        while i < len(doc) and doc[i].idx < turn.end:
            if not doc[i].is_space:
                words.append(i)
            i += 1
        if words:
            spans.append(Span(doc, words[0], words[-1] + 1, label=turn.speaker))
    doc.spans["speakers"] = spans
    return doc
