"""Score the members of "we" and "you" in dialogue that people labelled.

    python benchmarks/we_and_you.py character-identification-dev.json [--weights fast]

The file is a part of Emory NLP's character identification corpus (Zhou and Choi 2018), which labels
the lines of Friends. It is for scoring and tuning only, and no bundled weights train on it.

Each "we", "us", "our", "you" and "your" counts whose one to five referents all speak in its scene.
Its key is those speakers if there are several, and nothing if there is one. Its response is the
`speaker` of each member of its entity's group.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc

from spacy_anaphora import doc_from_turns, resolve_edits

_WORDS = ("we", "us", "our", "you", "your")
_MOST_REFERENTS = 5


class Pronoun(NamedTuple):
    offset: int
    is_we: bool
    key: frozenset[str]
    # Its speaker, and the last other one or else the next.
    pair: frozenset[str]


def read_scenes(nlp: Language, path: Path) -> Iterator[tuple[Doc, list[Pronoun]]]:
    for episode in json.loads(path.read_bytes())["episodes"]:
        for scene in episode["scenes"]:
            lines = [line for line in scene["utterances"] if line["speakers"] and line["tokens"]]
            turns = [
                (" & ".join(line["speakers"]), " ".join(map(" ".join, line["tokens"])))
                for line in lines
            ]
            if turns:
                yield doc_from_turns(nlp, turns), list(_pronouns(lines, [s for s, _ in turns]))


def _pronouns(lines: Sequence[dict[str, Any]], speakers: list[str]) -> Iterator[Pronoun]:
    offset, cast = 0, {speaker for line in lines for speaker in line["speakers"]}
    for number, (line, speaker) in enumerate(zip(lines, speakers, strict=True)):
        others = (own for own in speakers[:number][::-1] + speakers[number:] if own != speaker)
        pair = frozenset([speaker, next(others, speaker)])
        for words, mentions in zip(line["tokens"], line["character_entities"], strict=True):
            for start, end, *referents in mentions:
                word, people = " ".join(words[start:end]).lower(), frozenset(referents)
                if word in _WORDS and people <= cast and len(people) <= _MOST_REFERENTS:
                    place = offset + sum(len(own) + 1 for own in words[:start])
                    key = people if len(people) > 1 else frozenset()
                    yield Pronoun(place, word[0] != "y", key, pair)
            offset += len(" ".join(words)) + 1


def responses(doc: Doc, pronouns: Sequence[Pronoun]) -> list[frozenset[str]]:
    groups = {plural.entity: plural.members for plural in doc._.plural_entities}
    entities = {token.idx: token._.entity for token in doc}
    members = (groups.get(entities.get(pronoun.offset), ()) for pronoun in pronouns)
    return [frozenset(member.speaker for member in own if member.speaker) for own in members]


def report(name: str, scenes: Sequence[Sequence[tuple[frozenset[str], frozenset[str]]]]) -> str:
    """For each scene's keys and responses. The interval resamples scenes."""
    counts = np.array(
        [np.sum([(0, 0, 0), *((len(k & r), len(r), len(k)) for k, r in own)], 0) for own in scenes]
    )
    right, given, wanted = counts.sum(0)
    samples = counts[np.random.default_rng(0).integers(len(counts), size=(1000, len(counts)))].sum(
        1
    )
    low, high = np.percentile(200 * samples[:, 0] / samples[:, 1:].sum(1).clip(1), [2.5, 97.5])
    return (
        f"{name}: F1 {200 * right / max(given + wanted, 1):.1f} ({low:.1f} to {high:.1f}), "
        f"precision {100 * right / max(given, 1):.1f}, recall {100 * right / max(wanted, 1):.1f}"
    )


def reports(scenes: Sequence[tuple[Doc, list[Pronoun]]]) -> Iterator[str]:
    found = [list(zip(own, responses(doc, own), strict=True)) for doc, own in scenes]
    for name, kinds in (("all", (True, False)), ('"we"', (True,)), ('"you"', (False,))):
        yield report(name, [[(p.key, r) for p, r in own if p.is_we in kinds] for own in found])
    guesses = [[(p.key, p.pair if p.is_we else frozenset()) for p in own] for _, own in scenes]
    yield report('baseline, in which every "we" is its speaker and the last one', guesses)
    yield rewritten(scenes)


def rewritten(scenes: Sequence[tuple[Doc, list[Pronoun]]]) -> str:
    """Of the pronouns that `first_second_person` replaces by a group's members."""
    right = []
    for doc, pronouns in scenes:
        edited = {edit.old_start for edit in resolve_edits(doc, first_second_person=True)}
        pairs = zip(pronouns, responses(doc, pronouns), strict=True)
        right += [own.key == found for own, found in pairs if found and own.offset in edited]
    groups = sum(bool(own.key) for _, pronouns in scenes for own in pronouns)
    return f"rewritten: {len(right)}, {sum(right)} with just the right members, of {groups} groups"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--weights", default="default")
    arguments = parser.parse_args()
    nlp = spacy.blank("en")
    nlp.add_pipe("split_antecedent", config={"weights": arguments.weights})
    scenes = [(nlp(doc), pronouns) for doc, pronouns in read_scenes(nlp, arguments.corpus)]
    print(*reports(scenes), sep="\n")


if __name__ == "__main__":
    main()
