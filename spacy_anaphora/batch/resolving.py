"""Items through a pipeline, so that one bad document spoils no other."""

from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc

from ..annotation import to_doc
from ..dialogue import doc_from_transcript, doc_from_turns
from ..records import Document
from ..text.markup.doc import doc_from_markup
from ..tokenizing import make_doc
from .device import is_on_gpu
from .item import MAX_CHARACTERS, TOO_LONG, Item
from .report import Report

# Enough for short texts to share the encoder's batches, and few enough for output to keep coming.
_BATCH_CHARACTERS = 20_000
_BATCH_DOCUMENTS = 128
# A GPU encodes one of the pipe's batches while the heads work on the last, within one call.
_TIMES_ON_GPU = 16


def resolve_items(
    nlp: Language, items: Iterable[Item], report: Report, *, transcript: bool = False
) -> Iterator[tuple[Item, Doc]]:
    """Each item that could be resolved with its Doc, in order."""
    for batch in _batches(items):
        yield from _resolve(nlp, batch, report, transcript)


def _resolve(
    nlp: Language, batch: list[Item], report: Report, transcript: bool
) -> list[tuple[Item, Doc]]:
    try:
        docs = list(nlp.pipe([_make_doc(nlp, item, transcript) for item in batch]))
    # The pipeline may hold anyone's components, and they may raise anything.
    except Exception as error:
        if len(batch) > 1:
            return [pair for item in batch for pair in _resolve(nlp, [item], report, transcript)]
        report.error(batch[0].where, error)
        return []
    return list(zip(batch, docs, strict=True))


def _batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    length, times = 0, _TIMES_ON_GPU if is_on_gpu() else 1
    for item in items:
        batch.append(item)
        length += item.length
        # Whoever writes to a pipe may wait for this answer before sending more.
        is_piped = item.source.size is None
        is_full = length >= times * _BATCH_CHARACTERS or len(batch) == times * _BATCH_DOCUMENTS
        if is_piped or is_full:
            yield batch
            batch, length = [], 0
    if batch:
        yield batch


def _make_doc(nlp: Language, item: Item, transcript: bool) -> Doc:
    if item.markup:
        if not isinstance(item.content, str):
            raise ValueError("--markup is for texts, and this is a corpus or a list of turns")
        return doc_from_markup(nlp, item.content, item.markup)
    if isinstance(item.content, Document):
        return to_doc(item.content, nlp.vocab, annotation=False)
    if item.length > MAX_CHARACTERS:
        raise ValueError(TOO_LONG)
    if not isinstance(item.content, str):
        return doc_from_turns(nlp, item.content)
    if transcript or item.is_transcript:
        return doc_from_transcript(nlp, item.content)
    return make_doc(nlp, item.content)
