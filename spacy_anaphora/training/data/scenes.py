"""The written scenes of assets/scenes as passages. Its README gives their form."""

import re
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path
from typing import Any

from ...text.english import I_FORMS
from .plurals import Passage

_MARK = re.compile(rf"\[([^\[\]|]+)\|([^\[\]|]+)\]|\b(?:{'|'.join(sorted(I_FORMS))})\b", re.I)
_SCENE = re.compile(r"^# (\S+) (turns|prose)\n((?:.+\n?)+)", re.MULTILINE)
_JOINTS = (" and ", ", and ", " & ")
_ANYONE, _MOST_MEMBERS = "*", 5

Entities = dict[str, list[list[int]]]


def read_scenes(path: Path) -> Iterator[Passage]:
    for name, form, lines in _SCENE.findall(path.read_text(encoding="utf-8")):
        text, entities, turns = "", Entities(), list[dict[str, Any]]()
        for line in lines.splitlines():
            speaker, _, said = line.partition(": ") if form == "turns" else ("", "", line)
            start = len(text)
            text = _unmarked(text, said, speaker, entities)
            turns += [{"span": [start, len(text)], "speaker": speaker}] * bool(speaker)
            text += "\n" if speaker else "\n\n"
        voices = {turn["speaker"]: turn["speaker"] for turn in turns}
        groups = [_group(who, entities, text, voices) for who in entities if "+" in who]
        yield {
            **{"id": name, "text": text.rstrip(), "speakers": turns, "voices": voices},
            **{"entities": entities, "groups": groups, "scheme": {"boundaries": False}},
        }


def _unmarked(text: str, line: str, speaker: str, entities: Entities) -> str:
    """The `text` with the `line`, whose mentions join the `entities`."""
    done = 0
    for mark in _MARK.finditer(line):
        text += line[done : mark.start()]
        words, who, done = mark[1] or mark[0], mark[2] or speaker, mark.end()
        if who:
            name = f"{who}{len(text)}" if who == _ANYONE else who
            entities.setdefault(name, []).append([len(text), len(text) + len(words)])
        text += words
    return text + line[done:]


def _group(who: str, entities: Entities, text: str, voices: dict[str, Any]) -> dict[str, Any]:
    people, (start, _) = who.split("+"), entities[who][0]
    members = [person for person in people if person in entities]
    speakers = [person for person in people if person in voices and person not in entities]
    if len(members) + len(speakers) < len(people) or len(people) > _MOST_MEMBERS:
        return {"entity": who, "kind": "unsure", "members": []}
    is_coordinated = any(
        left[1] < right[0] < start and text[left[1] : right[0]] in _JOINTS
        for one, other in permutations(members, 2)
        for left in entities[one]
        for right in entities[other]
    )
    kind = "coordination" if is_coordinated else "split"
    return {"entity": who, "kind": kind, "members": members, "speakers": speakers}
