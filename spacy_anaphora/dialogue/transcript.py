"""The turns of a transcript, in whichever layout it has."""

from .cues import is_webvtt, timing_starts
from .labels import Label, find_labels
from .logs import LOGS, Log
from .subtitles import read_subtitles
from .turns import Turn, add_speech, lines_of, stretches_of

_NO_SPEAKER = (
    "no speaker was found. The layouts that are known are WebVTT, SRT, Zoom and Teams exports, "
    "IRC and WhatsApp logs, and turns that each start a line with a label such as "
    '"Ann:", "Speaker 2:", "[00:12] Ann:", "Ann (laughing):" or "**Ann:**". '
    "Give any other layout as (speaker, text) turns"
)


def read_transcript(text: str) -> tuple[list[Turn], bool]:
    """The turns, and whether there is nothing between them but labels of the form "Ann:"."""
    lines = lines_of(text)
    log, labels = None, find_labels(text, lines)
    for other in LOGS:
        found = other.labels(text, lines)
        if _fits_better(_starts(found), _starts(labels), other, log):
            log, labels = other, found
    timings = timing_starts(text, lines)
    if is_webvtt(text) or _fits_better(timings, _starts(labels), None, log):
        return read_subtitles(text, lines), False
    if not labels and text.strip():
        raise ValueError(_NO_SPEAKER)
    is_bare = not log and all(_is_bare(text, label) for label in labels)
    return _turns(text, labels, log), is_bare


def _starts(labels: list[Label]) -> list[int]:
    return [label.start for label in labels if label.speaker]


def _fits_better(starts: list[int], rivals: list[int], log: Log | None, rival: Log | None) -> bool:
    """Messages can quote any layout, so of two that programs write, the first to appear wins."""
    if not starts or not rivals:
        return bool(starts)
    if log and log.is_ambiguous:
        return len(starts) > len(rivals) and (not rival or starts[0] < rivals[0])
    if rival and not rival.is_ambiguous:
        return starts[0] < rivals[0]
    return starts[0] <= rivals[0] or len(starts) >= len(rivals)


def _is_bare(text: str, label: Label) -> bool:
    return "".join(text[label.start : label.end].split()) == label.speaker.replace(" ", "") + ":"


def _turns(text: str, labels: list[Label], log: Log | None) -> list[Turn]:
    """A turn runs from its label to the next one."""
    turns: list[Turn] = []
    preamble = Label("", 0, int(text.startswith("\ufeff")))
    ends = [*(label.start for label in labels), len(text)]
    for label, end in zip([preamble, *labels], ends, strict=True):
        said = stretches_of(text, label.end, end, log.unread if log else None)
        add_speech(turns, label.speaker, said, runs_on=bool(log and log.is_speech))
    return turns
