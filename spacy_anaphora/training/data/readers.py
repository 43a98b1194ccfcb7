"""Corpora of any format as spaCy corpus readers.

Every spaCy pipeline imports this, so the formats are imported on use.
"""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from spacy import registry
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ...annotation import to_doc
from ...defaults import REHEARSAL
from ...records import Document
from ...text.reading import SPEAKERS
from .pieces import cut_document

Item = TypeVar("Item")
Reader = Callable[[Language], Iterable[Example]]

# A few sentences can teach as much harm as many.
_LEAST_REHEARSED_WORDS = 300


def make_example(nlp: Language, document: Document, *, raw: bool = False) -> Example:
    """The model sees the corpus's tokens, sentences and speakers, or with `raw` only its text."""
    reference = to_doc(document, nlp.vocab)
    if raw:
        return Example(nlp.make_doc(document.text), reference)
    return Example(to_doc(document, nlp.vocab, annotation=False), reference)


def typed_doc(nlp: Language, document: Document) -> Doc:
    """As users give a text: with its speakers, and with its tokens only if it is a treebank's."""
    if document.format != "jsonl":
        return to_doc(document, nlp.vocab, annotation=False)
    return with_turns(nlp.make_doc(document.text), document)


def with_turns(doc: Doc, document: Document) -> Doc:
    """Give a Doc of the document's text its speakers."""
    from ...formats.tokenizer import word_spans

    offsets = word_spans(document)
    turns = [
        doc.char_span(
            offsets[s.start][0], offsets[s.end - 1][1], s.speaker, alignment_mode="expand"
        )
        for s in document.sentences
        if s.speaker
    ]
    if turns:
        doc.spans[SPEAKERS] = [turn for turn in turns if turn is not None]
    return doc


def _read(path: Path, max_words: int) -> list[Document]:
    from ...corpus import read_corpus
    from ...formats.losses import warn_of_losses
    from ...formats.pruning import surface_mentions

    documents = read_corpus(path)
    if not documents:
        raise ValueError(f"{path}: the corpus has no documents.")
    losses: Counter[str] = Counter()
    documents = [surface_mentions(document, losses, discontinuous=True) for document in documents]
    warn_of_losses(losses, "spacy")
    return [piece for document in documents for piece in cut_document(document, max_words)]


@registry.readers("spacy_anaphora.Corpus.v1")
def create_corpus(
    path: Path | None, raw: bool = False, max_words: int = 0, limit: int = 0
) -> Reader:
    """One pass over a file or a folder. Documents over `max_words` are cut; 0 is no limit."""

    def examples(nlp: Language) -> Iterator[Example]:
        if path is None:
            raise ValueError("A corpus has no path. Set it, for example with --paths.train.")
        for document in _read(path, max_words)[: limit or None]:
            yield make_example(nlp, document, raw=raw)

    return examples


@registry.readers("spacy_anaphora.MixedCorpus.v1")
def create_mixed_corpus(
    paths: dict[str, Any], shares: dict[str, float], seed: int, plain_share: float, max_words: int
) -> Reader:
    """An endless stream that is the same for the same seed, so that a run can resume.

    Each round takes `shares[name]` passes over `paths[name]`. In `plain_share` of the fully
    annotated examples, the sentences and speakers are hidden, as they are in raw text.
    """

    def examples(nlp: Language) -> Iterator[Example]:
        chance = random.Random(seed)
        names = [name for name in sorted(paths) if paths[name] and shares[name]]
        if not names:
            raise ValueError("The training corpus has no path. Set it with --paths.train.")
        corpora = {name: _read(Path(paths[name]), max_words) for name in names}
        for document in _mixed(corpora, shares, chance):
            plain = chance.random() < plain_share and not document.partial
            seen = replace(document, sentences=[]) if plain else document
            yield Example(to_doc(seen, nlp.vocab, annotation=False), to_doc(document, nlp.vocab))

    return examples


@registry.readers("spacy_anaphora.Lessons.v1")
def create_lesson_corpus(
    path: Path | None,
    shares: dict[str, float],
    late_shares: dict[str, float],
    late_start: float,
    steps: int,
    step_words: int,
    seed: int,
) -> Callable[[Language], Iterable[Any]]:
    """An endless, seeded stream of stored lessons, which only this package's `train` can use.

    Each round takes `shares[name]` passes over a source. From `late_start`, a share of the run's
    `steps` of `step_words`, the `late_shares` take their place.
    """

    def lessons(nlp: Language) -> Iterator[Any]:
        from .lessons import Lessons

        if path is None:
            raise ValueError("The lessons have no path. Set it with --paths.lessons.")
        sources, chance = Lessons(Path(path)).read(), random.Random(seed)
        if unknown := sorted(sources.keys() - shares.keys()):
            raise ValueError(f"{path}: the config gives the source {unknown[0]!r} no share.")
        stream, words = _mixed(sources, shares, chance), 0
        while words < late_start * steps * step_words:
            yield (lesson := next(stream))
            words += len(lesson)
        yield from _mixed(sources, shares | late_shares, chance)

    return lessons


def _mixed(
    sources: Mapping[str, list[Item]], shares: Mapping[str, float], chance: random.Random
) -> Iterator[Item]:
    turns: list[Iterator[Item]] = []
    for name, items in sources.items():
        if shares[name]:
            turns += [_shuffled_forever(items, chance)] * max(round(len(items) * shares[name]), 1)
    if not turns:
        raise ValueError("No source of training data has a share above 0.")
    return map(next, _shuffled_forever(turns, chance))


@registry.readers("spacy_anaphora.RehearsingCorpus.v1")
def create_rehearsing_corpus(
    path: Path | None, max_words: int = 0, share: float = 0.5, seed: int = 0
) -> Reader:
    """A corpus among the package's own passages, so that fine-tuning forgets less.

    Each pass has a new order, and `share` times its words in other passages; 0 is none.
    """
    from ...corpus import read_corpus

    chance = random.Random(seed)
    own = create_corpus(path, max_words=max_words)
    passages = _shuffled_forever(read_corpus(REHEARSAL), chance)

    def examples(nlp: Language) -> Iterator[Example]:
        found = list(own(nlp))
        words = max(share * sum(map(len, found)), _LEAST_REHEARSED_WORDS) if share else 0
        while words > 0:
            found.append(make_example(nlp, next(passages), raw=True))
            words -= len(found[-1])
        yield from chance.sample(found, len(found))

    return examples


def _shuffled_forever(items: list[Item], chance: random.Random) -> Iterator[Item]:
    while True:
        yield from chance.sample(items, len(items))


@registry.batchers("spacy_anaphora.batch_by_least_words.v1")
def create_batcher(size: int) -> Callable[[Iterable[Item]], Iterator[list[Item]]]:
    """Batches of at least `size` words: short passages ride along with a long document."""
    return partial(batches_of, size=size)


def batches_of(items: Iterable[Any], size: int) -> Iterator[list[Any]]:
    batch, words = [], 0
    for item in items:
        batch.append(item)
        words += len(item)
        if words >= size:
            yield batch
            batch, words = [], 0
    if batch:
        yield batch
