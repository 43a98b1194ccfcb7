"""Labelled groups on the model's own mentions and entities, which are what it will be given."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import torch
from spacy.tokens import Doc

from ...annotation.results import read_results
from ...annotation.stamps import RANKER
from ...formats.tokenizer import word_spans
from ...models.heads import Mentions
from ...models.packing import Pack
from ...models.parties.cast import Person, speaker_entities
from ...models.passage import Passage
from ...models.ranker.described import described
from ...models.split.stage import Entities
from ...records import Document, Group, Mention
from ...text.english import I_FORMS
from ...text.reading import Reading, read
from ..data.readers import typed_doc
from ..trial import Resolver

_CHUNK_DOCS = 32
# The overlap at which two spans are one mention, and what a common start adds to it.
_LEAST_OVERLAP, _SAME_START = 0.55, 0.3


class Answer(NamedTuple):
    """What the key says of one of the model's mentions. A `size` of 0 is no group."""

    entity: str = ""
    size: int = 0
    # The members that the model has, as its entities; and as a party has them.
    members: frozenset[int] = frozenset()
    people: frozenset[Person] = frozenset()
    # Whether it forms the group, and is no later mention of it.
    is_anaphor: bool = False
    is_unsure: bool = False


@dataclass(frozen=True)
class Lesson:
    # With the ranker's vectors for them, and none for the words.
    mentions: Mentions
    # By the mention's index. A partial key says nothing of the others.
    answers: dict[int, Answer]
    genre: str


@torch.no_grad()
def read_lessons(resolver: Resolver, keys: Sequence[Document], name: str) -> Iterator[Lesson]:
    ranker, reduced = resolver.network.head(RANKER), resolver.precision != "fp32"
    for first in range(0, len(keys), _CHUNK_DOCS):
        chunk = keys[first : first + _CHUNK_DOCS]
        docs = [typed_doc(resolver.nlp, key) for key in chunk]
        vectors = resolver.encode(docs, name)
        resolver.run(docs, vectors, RANKER, None)
        for key, doc, words in zip(chunk, docs, vectors, strict=True):
            reading = read(doc)
            passage = Passage(reading, words, None, read_results(doc, [RANKER]))
            if mentions := Entities(passage).mentions:
                pack = Pack([mentions])
                own = described(ranker, pack, reduced)
                pack.keep(
                    own.vectors, own.heads - pack.starts, own.odds, own.facts(pack).portable()
                )
                answers = _answers(key, mentions, _matches(key, doc, reading, mentions))
                yield Lesson(replace(mentions, words=words[:0].clone()), answers, key.genre)


def _matches(key: Document, doc: Doc, reading: Reading, mentions: Mentions) -> dict[Mention, int]:
    """The index of the model's span for each of the key's mentions that has one."""
    tokens = (reading.tokens_of(bounds) for bounds in mentions.spans)
    starts, ends = np.array(
        [(doc[i].idx, doc[j - 1].idx + len(doc[j - 1])) for i, j, _ in tokens]
    ).T
    offsets, found = word_spans(key), []
    for mention in (mention for entity in key.entities for mention in entity.mentions):
        if mention.end > mention.start:
            start, end = offsets[mention.start][0], offsets[mention.end - 1][1]
            shared = np.minimum(ends, end) - np.maximum(starts, start)
            overlap = shared / (np.maximum(ends, end) - np.minimum(starts, start))
            overlap += _SAME_START * (starts == start)
            found.append((overlap.max(), int(overlap.argmax()), mention))
    best = {i: mention for overlap, i, mention in sorted(found) if overlap >= _LEAST_OVERLAP}
    return {mention: i for i, mention in best.items()}


def _answers(key: Document, mentions: Mentions, matches: dict[Mention, int]) -> dict[int, Answer]:
    answers = dict.fromkeys(() if key.partial else range(len(mentions.spans)), Answer())
    found = {e.id: [matches[m] for m in e.mentions if m in matches] for e in key.entities}
    groups, voices = {group.entity: group for group in key.groups}, _voices(key)
    labels = {entity: label for label, entity in speaker_entities(mentions).items()}

    def answer(group: Group, i: int) -> Answer:
        nearest = {
            member: mentions.entities[min(found[member], key=lambda j: (j > i, abs(i - j)))]
            for member in group.members
            if found[member]
        }
        people = {voices.get(member) or labels.get(own, own) for member, own in nearest.items()}
        people.update(group.speakers, (voices[own] for own in group.members if own in voices))
        return Answer(
            group.entity,
            len(group.members) + len(group.speakers),
            frozenset(nearest.values()) - {mentions.entities[i]},
            frozenset(people),
            is_anaphor=group.kind == "split" and matches.get(group.anaphor) == i,
            is_unsure=group.kind == "unsure",
        )

    for entity, own in found.items():
        answers |= {
            i: answer(groups[entity], i) if entity in groups else Answer(entity) for i in own
        }
    return answers


def _voices(key: Document) -> dict[str, str]:
    """The label of each of the key's entities that speaks."""
    speakers = {i: own.speaker for own in key.sentences for i in range(own.start, own.end)}
    said = {
        entity.id: speaker
        for entity in key.entities
        for own in reversed(entity.mentions)
        if own.end == own.start + 1
        and key.words[own.start].form.lower() in I_FORMS
        and (speaker := speakers.get(own.start))
    }
    return said | dict(key.extra.get("voices", {}))
