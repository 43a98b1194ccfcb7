"""Where a view shows a Doc's turns, and where the text itself names their speakers."""

import re
from typing import NamedTuple

from spacy.tokens import Doc

from ..text.reading import SPEAKERS

# A label lies this near its turn, with room for a time and a recipient between them.
_LABEL_REACH = 160
_NEXT_LINE = re.compile(r"[\r\n]\s*")


class ShownTurn(NamedTuple):
    """In characters."""

    speaker: str
    start: int
    # Where it starts for the eye: with the cue number or the time before it.
    top: int
    # The speaker's name in the text, if it is there.
    label: tuple[int, int] | None
    # Whether someone else spoke before.
    is_change: bool


def shown_turns(doc: Doc, text: str) -> list[ShownTurn]:
    """The turns in order. `text` is `doc.text`, which spaCy builds anew each time."""
    turns: list[ShownTurn] = []
    end = 0
    for span in sorted(doc.spans.get(SPEAKERS, ()), key=lambda span: span.start):
        speaker, start = span.label_, span.start_char
        if not speaker.strip():
            continue
        label = _label(text, speaker, max(end, start - _LABEL_REACH), start)
        first = label[0] if label else start
        line = _NEXT_LINE.search(text, end, first) if turns else None
        top = line.end() if line else first
        is_change = not turns or speaker != turns[-1].speaker
        turns.append(ShownTurn(speaker, start, top, label, is_change))
        end = span.end_char
    return turns


def _label(text: str, speaker: str, left: int, start: int) -> tuple[int, int] | None:
    if text.startswith(f"{speaker}:", start):
        return start, start + len(speaker)
    name = r"\s+".join(map(re.escape, speaker.split()))
    found = list(re.compile(rf"(?<![^\W_]){name}(?![^\W_])").finditer(text, left, start))
    return found[-1].span() if found else None
