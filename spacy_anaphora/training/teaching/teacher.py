"""Make lessons: a model's proposals for labelled text, and teachers' labels and vectors."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import torch
from torch import Tensor
from tqdm import tqdm

from ...annotation.stamps import STAGES
from ...dialogue import doc_from_turns
from ...encoder.arrival import arrivals
from ...models.heads import Step
from ...models.learning.proposals import propose
from ...models.lesson import Lesson, Taught
from ...pipeline.gold import lesson_of
from ...text.reading import Reading, read
from ..data.lessons import Lessons, StoredLesson, writing_lessons
from ..data.readers import batches_of, create_corpus
from ..heads import teaching_basis
from ..trial import Resolver
from .labels import label
from .recipe import Teaching
from .texts import Passage

_BATCH_WORDS = 8_000
_SILVER = "silver"


def propose_lessons(
    weights: str, sources: dict[str, Path], output: Path, teaching: Teaching, encoder: str | None
) -> None:
    """The labelled `sources`, with the wrong answers of the `weights`."""
    resolver = Resolver(weights, encoder)
    with writing_lessons(output) as writer:
        for name, path in sources.items():
            examples = list(create_corpus(path, max_words=teaching.document_words)(resolver.nlp))
            if teaching.source_words:
                Random(0).shuffle(examples)
                examples = next(batches_of(examples, teaching.source_words))
            found = (
                lesson_of(own, read(own.predicted)) for own in tqdm(examples, name, mininterval=10)
            )
            for lessons in batches_of(filter(None, found), _BATCH_WORDS):
                vectors = _encoded(resolver, lessons)
                writer.add(name, _proposed(resolver, lessons, vectors, teaching))


@torch.no_grad()
def teach(
    teachers: Sequence[Path],
    labelled: Path,
    passages: Sequence[Passage],
    output: Path,
    teaching: Teaching,
    encoder: str | None,
) -> None:
    """The teachers take turns at the `labelled` lessons and at the unlabelled `passages`."""
    sources = Lessons(labelled).read()
    with writing_lessons(output) as writer:
        for number, weights in enumerate(teachers):
            turns = slice(number, None, len(teachers))
            resolver, basis = Resolver(str(weights), encoder), None
            own = {name: lessons[turns] for name, lessons in sources.items()}
            for name, lessons, vectors in _read(resolver, own, passages[turns], teaching):
                words = torch.cat(vectors)
                if basis is None:
                    basis = teaching_basis(resolver.network, words, teaching.vector_width)
                    centre = words.mean(0)
                parts = ((words - centre) @ basis).split(list(map(len, lessons)))
                pairs = zip(lessons, parts, strict=True)
                writer.add(name, [replace(a, taught=Taught(number, b)) for a, b in pairs])


def _read(
    resolver: Resolver,
    sources: dict[str, list[StoredLesson]],
    passages: Sequence[Passage],
    teaching: Teaching,
) -> Iterator[tuple[str, list[Lesson], list[Tensor]]]:
    """Batches with their source and vectors. The first has text of all kinds, to fit a basis on."""
    nlp, reduced = resolver.nlp, resolver.precision != "fp32"
    docs = (
        nlp.make_doc(own) if isinstance(own, str) else doc_from_turns(nlp, own)
        for own in tqdm(passages, _SILVER, mininterval=10)
    )
    for batch in batches_of(docs, _BATCH_WORDS):
        if readings := [reading for reading in map(read, batch) if reading.tokens]:
            vectors = _encoded(resolver, readings)
            golds = label(resolver.network, readings, vectors, reduced, teaching)
            lessons = [Lesson(r.text, gold) for r, gold in zip(readings, golds, strict=True)]
            yield _SILVER, _proposed(resolver, lessons, vectors, teaching), vectors
    for name, stored in sources.items():
        for lessons in batches_of(
            map(StoredLesson.open, tqdm(stored, name, mininterval=10)), _BATCH_WORDS
        ):
            yield name, lessons, _encoded(resolver, lessons)


def _encoded(resolver: Resolver, items: Sequence[Lesson | Reading]) -> list[Tensor]:
    vectors = resolver.network.encoder.encode([own.text for own in items], resolver.precision)
    return [own.wait() for own in arrivals(vectors)]


def _proposed(
    resolver: Resolver, lessons: list[Lesson], vectors: list[Tensor], teaching: Teaching
) -> list[Lesson]:
    network = resolver.network
    step = Step([lesson.text for lesson in lessons], torch.cat(vectors), network.modules.heads)
    return propose(step, lessons, STAGES, network.calibration, teaching.candidate_threshold)
