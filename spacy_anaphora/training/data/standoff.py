"""Stand-off labels with their text.

Their offsets count the source file's own characters, or for a meeting those of its `transcript`.
"""

import hashlib
import html
import json
import re
from bisect import bisect_left
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from ...text.markup import prose_stretches
from .file_names import find_file, own_name

# In a textbook's CNXML: an element that holds no running text, any tag, or a character reference.
_CNXML = re.compile(
    r"<(figure|footnote|m:math|table|media|metadata|equation|glossary|exercise)\b"
    r"(?:[^>]*/>|.*?</\1>)|<[^>]+>|&#?\w+;",
    re.DOTALL,
)
_BLOCK_ENDS = ("</para>", "</title>", "</item>")
# In a meeting: a note such as "{vocalsound}", and the space before a stop or in "I 'm".
_NOTE = re.compile(r"\{[a-z]+\}")
_LOOSE_SPACE = re.compile(r" (?=[.,;:?!]|'(?:s|m|d|re|ve|ll)\b)")
_TURN = re.compile(r"^(.+?): (.+)$", re.MULTILINE)

# Some prose, and where in the source each of its characters is.
Prose = tuple[str, list[int]]


def with_text(labels: dict[str, Any], texts: Path) -> dict[str, Any]:
    """The passage without its markup, with its source's folder as its genre.

    TNE lies beside the folder `texts`, and the rest in it. A passage of a meeting is whole turns,
    and gains `speakers`.
    """
    name, start, end = labels["source"], labels["start"], labels["end"]
    path = find_file(texts.parent if name.startswith("tne/") else texts, name)
    source = _posts(path)[labels.get("post", "")]
    text = source[start:end]
    if (
        not hashlib.sha1(text.encode(), usedforsecurity=False)
        .hexdigest()
        .startswith(labels["sha1"])
    ):
        raise ValueError(f"{name} is not the text that was labelled")
    labels = {"genre": name.partition("/")[0], **labels}
    if path.suffix == ".json":
        labels["speakers"] = [
            {"span": list(turn.span(2)), "speaker": turn[1]} for turn in _TURN.finditer(text)
        ]
        labels |= _without_labels(labels, {turn.span(1): turn[1] for turn in _TURN.finditer(text)})
    if path.suffix not in _PROSE:
        return {**labels, "text": text}
    prose, places = _PROSE[path.suffix](source)
    first = bisect_left(places, start)

    def moved(span: list[int]) -> list[int]:
        return [bisect_left(places, start + offset) - first for offset in span]

    return {
        **labels,
        "text": prose[first : bisect_left(places, end)],
        "entities": {key: list(map(moved, spans)) for key, spans in labels["entities"].items()},
        "groups": [{**group, "anaphor": moved(group["anaphor"])} for group in labels["groups"]],
        "non_referring": list(map(moved, labels.get("non_referring", []))),
        "anaphors": [{**own, "span": moved(own["span"])} for own in labels.get("anaphors", [])],
    }


def _without_labels(labels: dict[str, Any], turns: dict[tuple[int, int], str]) -> dict[str, Any]:
    """A mention at a turn's label is no word. A member who has no other is a group's speaker."""
    entities, voices = {}, dict(labels.get("voices", {}))
    for name, spans in labels["entities"].items():
        voices.update((name, turns[start, end]) for start, end in spans if (start, end) in turns)
        if said := [[start, end] for start, end in spans if (start, end) not in turns]:
            entities[name] = said
    groups = [
        group
        | {"members": [own for own in group["members"] if own in entities]}
        | {"speakers": [voices[own] for own in group["members"] if own not in entities]}
        for group in labels["groups"]
    ]
    return {"entities": entities, "groups": groups, "voices": voices}


def prose_of(path: Path) -> dict[str, str]:
    """A file's texts without their markup, by the names under which they can be held out."""
    posts = _posts.__wrapped__(path)
    if path.suffix in _PROSE:
        return {own_name(path).stem: _PROSE[path.suffix](posts[""])[0]}
    return {name or own_name(path).stem: text for name, text in posts.items()}


def transcript(meeting: str) -> str:
    """A meeting of QMSum as people type one: a line "Speaker: words" for each turn with words."""
    lines = []
    for turn in json.loads(meeting)["meeting_transcripts"]:
        words = _NOTE.sub("", turn["content"].replace("{disfmarker}", "--")).split()
        if any(map(str.isalnum, "".join(words))):
            lines.append(f"{turn['speaker']}: {_LOOSE_SPACE.sub('', ' '.join(words))}\n")
    return "".join(lines)


def turns_of(lines: str) -> list[tuple[str, str]]:
    """The speaker and the words of each line of a `transcript`."""
    return _TURN.findall(lines)


@cache
def _posts(path: Path) -> dict[str, str]:
    """The posts of a JSONL file by id, or a whole text under the empty id."""
    text = path.read_bytes().decode("utf-8")
    if path.suffix != ".jsonl":
        return {"": transcript(text) if path.suffix == ".json" else text}
    posts = map(json.loads, text.strip().split("\n"))
    return {post.get("id") or post["page"]: post["text"] for post in posts}


@lru_cache(maxsize=1)
def _markdown(source: str) -> Prose:
    prose, places = "", []
    for start, end, text, before, *_ in prose_stretches(source, "markdown"):
        prose += before + text
        places += [start - 1] * len(before) + [min(start + i, end - 1) for i in range(len(text))]
    return prose, places


@lru_cache(maxsize=1)
def _cnxml(source: str) -> Prose:
    prose, position = "", 0
    places: list[int] = []
    for markup in _CNXML.finditer(source):
        is_tag = markup[0].startswith("<")
        gap = "\n\n" * (markup[0] in _BLOCK_ENDS) if is_tag else html.unescape(markup[0])
        prose += source[position : markup.start()] + gap
        places += [*range(position, markup.start()), *[markup.start()] * len(gap)]
        position = markup.end()
    return prose, places


_PROSE = {".md": _markdown, ".cnxml": _cnxml}
