"""Read and write corpora in any format. spaCy is imported only for `.spacy` files."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from . import formats
from .files import atomic_path
from .formats.losses import inventory, warn_of_losses
from .formats.pruning import surface_mentions
from .formats.reading import read_path
from .formats.validation import check_document
from .formats.writing import choose_format
from .records import Document

__all__ = ["read_corpus", "write_corpus"]


def read_corpus(path: str | Path, encoding: str | None = None) -> list[Document]:
    """Read a file, or every corpus file in and below a folder, in the order of their names."""
    return read_path(Path(path), encoding, read_docbin)


def write_corpus(
    documents: Iterable[Document], path: str | Path, format: str | None = None
) -> None:
    """Write one file, whole or not at all. Without `format`, the suffix names it."""
    if (format := choose_format(path, format)) == "spacy":
        data = docbin_bytes(documents)
        with atomic_path(path) as scratch:
            scratch.write_bytes(data)
    else:
        formats.write_corpus(documents, path, format)


def read_docbin(data: bytes, path: Path) -> list[Document]:
    import spacy
    from spacy.tokens import DocBin

    from .annotation import from_doc

    try:
        docs = list(DocBin().from_bytes(data).get_docs(spacy.blank("xx").vocab))
    # What spaCy raises for a damaged file depends on where the damage lies.
    except Exception as error:
        raise formats.FormatError(path, 0, f"this is not a readable DocBin: {error}") from error
    documents = []
    for number, doc in enumerate(docs, 1):
        try:
            document = from_doc(doc)
        except ValueError as error:
            raise formats.FormatError(path, 0, f"document {number}: {error}") from error
        document.name = document.name or f"{path.stem}-{number}"
        document.path, document.format = str(path), "spacy"
        documents.append(document)
    return documents


def docbin_bytes(documents: Iterable[Document]) -> bytes:
    from spacy.lang.en import English
    from spacy.tokens import DocBin
    from spacy.vocab import create_vocab

    from .annotation import from_doc, to_doc

    # A blank pipeline's tokenizer would take longer to build than a small file to write.
    vocab, docbin = create_vocab("en", English.Defaults), DocBin()
    losses: Counter[str] = Counter()
    for document in documents:
        check_document(document)
        doc = to_doc(surface_mentions(document, Counter(), discontinuous=True), vocab)
        losses += inventory(document) - inventory(from_doc(doc))
        docbin.add(doc)
    warn_of_losses(losses, "spacy")
    return docbin.to_bytes()
