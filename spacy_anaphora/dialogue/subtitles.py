"""Who says what in subtitles, whose sentences and names run from one cue into the next."""

import re
from html import unescape
from itertools import chain, pairwise

from .cues import find_cues
from .labels import Label, find_labels, is_name
from .turns import Line, Turn, add_speech, speaker_name, stretches_of

_TAG = (
    r"</?(?i:[biucv]|font|lang|ruby|span)(?:[.\s][^<>]{0,200})?>|<\d[\d:.]{4,15}>"
    r"|\{\\[^{}]{1,200}\}"
)
_TAGS = re.compile(_TAG)
_UNREAD = re.compile(
    rf"{_TAG}|<rt>[^<>]{{0,80}}</rt>|[♪♫\u200e\u200f]|(?P<escape>&#?\w{{1,32}};)"
    # Sounds: "[door slams]", "(SIGHS)", or a line that is all in brackets.
    r"|\[[^\[\]]{1,80}\]|\([A-Z][A-Z ,'-]{3,60}ING\)|\([A-Z][A-Z ,'-]{3,60}S\)"
    r"|(?<![^\r\n>])\([^()]{1,80}\)(?=\s{0,8}(?:$|<))"
)
_VOICE = re.compile(r"<v(?:\.[^\s<>]{1,80})?\s(?P<name>[^<>]{1,200})>")
# Films mark a new speaker with a dash, and broadcasts with ">>".
_OPENING = re.compile(
    rf"(?:\s|{_TAG}){{0,20}}(?:(?P<dash>[-–—](?![-\d]))|(?P<arrows>>>>?|(?:&gt;){{2,3}}))?"
    rf"(?:\s|{_TAG}){{0,20}}"
)
_ASIDE = re.compile(r"\s?\([^()]{1,60}\)$")
_ANY_LABEL = re.compile(r"(?P<name>[^:<>]{1,80}):(?:\s|$)")
_BRACKETED_LABEL = re.compile(r"\[(?P<name>[^\[\]]{1,60})\]:")
_SENTENCE_END = re.compile(r"(?:[!?]|(?<!\.)\.)[\"'”’)]{0,2}\s{0,8}$")


def read_subtitles(text: str, lines: list[Line]) -> list[Turn]:
    """The turns of WebVTT or SRT. One speaker's cues in a row are one turn."""
    preamble, cues = find_cues(text, lines)
    cues = _without_repeats(text, [cue for cue in cues if cue])
    openings = {line: _opening(text, line) for line in chain(*cues)}
    voices = {line: found for line in openings if (found := list(_VOICE.finditer(text, *line)))}
    labels = {} if voices else _labels(text, cues, openings)
    # A film names a speaker only where the picture does not show who speaks.
    names_lapse = bool(voices) or any(opening["dash"] for opening in openings.values())

    turns: list[Turn] = []
    if preamble:
        add_speech(turns, "", stretches_of(text, preamble[0][0], preamble[-1][1]), runs_on=False)
    speaker, is_new = "", True
    for cue in cues:
        if names_lapse and turns and _SENTENCE_END.search(turns[-1].stretches[-1].text[-12:]):
            speaker = ""
        for line in cue:
            opening = openings[line]
            if opening["dash"] or opening["arrows"]:
                speaker, is_new = "", True
            named = [_label(voice) for voice in voices.get(line, ())]
            named += [labels[line]] if line in labels else []
            start = opening.end()
            for label in [*named, None]:
                end = label.start if label else line[1]
                if said := stretches_of(text, start, max(start, end), _UNREAD):
                    add_speech(turns, speaker, said, runs_on=not is_new)
                    is_new = False
                if label:
                    speaker, start = label.speaker, max(start, label.end)
    return turns


def _opening(text: str, line: Line) -> re.Match[str]:
    opening = _OPENING.match(text, *line)
    assert opening is not None
    return opening


def _without_repeats(text: str, cues: list[list[Line]]) -> list[list[Line]]:
    """Captions that roll upwards, as YouTube's do, show each line again in the next cue."""

    def words(line: Line) -> list[str]:
        return _TAGS.sub("", text[slice(*line)]).split()

    repeats = [False, *(words(a[-1]) == words(b[0]) for a, b in pairwise(cues))]
    if 2 * sum(repeats) <= len(cues):
        return cues
    return [rest for cue, repeat in zip(cues, repeats, strict=True) if (rest := cue[repeat:])]


def _labels(
    text: str, cues: list[list[Line]], openings: dict[Line, re.Match[str]]
) -> dict[Line, Label]:
    """The lines that name a speaker in their text, by the habit of the whole file."""
    firsts = [cue[0] for cue in cues]
    if cues and all(len(cue) > 1 and _is_name_line(text[slice(*cue[0])]) for cue in cues):
        names = {line: Label(_name(text[slice(*line)]), *line) for line in firsts}
        speakers = {label.speaker for label in names.values()}
        # Titles have capitals too, but do not keep coming back.
        is_short = len(cues) <= 3 and all(" " in speaker for speaker in speakers)
        if is_short or 3 * len(speakers) <= 2 * len(cues):
            return names

    said = {line: (opening.end(), line[1]) for line, opening in openings.items()}
    line_at = {start: line for line, (start, _) in said.items()}
    bracketed = [_label(m) for line in said.values() if (m := _BRACKETED_LABEL.match(text, *line))]
    # Zoom starts every cue with a display name, which can be anything.
    shown = [_label(m) for line in firsts if (m := _ANY_LABEL.match(text, *said[line]))]
    if len(shown) > 1 and 2 * len(shown) > len(cues):
        found = shown
    else:
        found = find_labels(text, said.values())
        first = next((a for a, b in said.values() if stretches_of(text, a, b, _UNREAD)), None)
        # Unless the file opens with a label, "Remember:" is a word that someone says.
        if found and found[0].start != first:
            found = [label for label in found if label.speaker.isupper()]
    return {line_at[label.start]: label for label in (*found, *bracketed)}


def _is_name_line(line: str) -> bool:
    """Teams can put the name on a line of its own, between the time and the words."""
    name = _name(line)
    is_short = 0 < len(name.split()) <= 5 and name[-1].isalnum() and ":" not in name
    return is_short and not name.isupper() and is_name(name)


def _label(match: re.Match[str]) -> Label:
    return Label(_name(unescape(match["name"])), *match.span())


def _name(label: str) -> str:
    """Without "(she/her)" or "(Guest)"."""
    return _ASIDE.sub("", speaker_name(label))
