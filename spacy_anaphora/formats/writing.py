"""Write a corpus to a file or a stream."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..files import atomic_path
from ..records import Document
from . import jsonlines
from .conll2012 import writer as conll2012
from .conllu import writer as conllu
from .conllua import writer as conllua
from .jsonl import writer as jsonl
from .losses import count_losses, warn_of_losses
from .validation import check_document

_WRITERS = {
    "conllu": conllu.write,
    "conllua": conllua.write,
    "conll2012": conll2012.write,
    "jsonlines": jsonlines.write,
    "jsonl": jsonl.write,
}
FORMATS = (*_WRITERS, "spacy")


def choose_format(path: str | Path, format: str | None) -> str:
    """The format to write: the one given, or else the one that the suffix names."""
    if Path(path).is_dir():
        raise IsADirectoryError(f"{path} is a folder; name a file to write")
    suffix = Path(path).suffix.lower().removeprefix(".")
    # OntoNotes' files end in ".v4_gold_conll" and the like.
    format = format or ("conll2012" if suffix.endswith("conll") else suffix)
    if format not in FORMATS:
        raise ValueError(
            f"{path}: no format is named {format!r}; give one of {', '.join(FORMATS)}, "
            "as the file's suffix or as the format"
        )
    return format


def format_documents(documents: Iterable[Document], format: str) -> Iterator[str]:
    """Yield the text of a corpus file, a document at a time.

    After the last one, a single warning counts whatever the format could not hold.
    """
    if format == "spacy":
        raise ValueError("a DocBin is not text; write it with spacy_anaphora.corpus.write_corpus")
    if format not in _WRITERS:
        raise ValueError(f"no format is named {format!r}; give one of {', '.join(_WRITERS)}")
    return _stream(documents, format)


def write_corpus(
    documents: Iterable[Document], path: str | Path, format: str | None = None
) -> None:
    """Write one file, whole or not at all. Without `format`, the suffix names it."""
    texts = format_documents(documents, choose_format(path, format))
    with atomic_path(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.writelines(texts)


def _stream(documents: Iterable[Document], format: str) -> Iterator[str]:
    losses: Counter[str] = Counter()

    def checked() -> Iterator[Document]:
        for document in documents:
            check_document(document)
            losses.update(count_losses(document, format))
            yield document

    yield from _WRITERS[format](checked(), losses)
    warn_of_losses(losses, format)
