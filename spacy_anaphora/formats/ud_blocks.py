"""Documents, sentences and comments, as CoNLL-U and CoNLL-UA both lay them out."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..records import Document, Sentence
from .errors import FormatError

# Both formats need a sentence around every word, so this marks one that is only a container.
_UNSEGMENTED = "# sentence_boundaries = unknown"
_PARTIAL = "# annotation = partial"
_DECLARATIONS = ("global.Entity", "global.columns")


@dataclass(slots=True)
class Block:
    """A sentence's comments, and its rows with their line numbers."""

    comments: list[str] = field(default_factory=list)
    rows: list[tuple[int, str]] = field(default_factory=list)


def parse_comment(comment: str) -> tuple[str, str]:
    key, _, value = comment[1:].partition("=")
    return " ".join(key.split()), value.strip()


def comment_value(comments: tuple[str, ...] | list[str], key: str) -> str | None:
    for comment in comments:
        if key in comment and (parsed := parse_comment(comment))[0] == key:
            return parsed[1]
    return None


def read_blocks(text: str, path: str, format: str) -> Iterator[tuple[Document, list[Block]]]:
    """Yield each document, still without words, and its sentences."""
    header_key = "global.Entity" if format == "conllu" else "global.columns"
    header, name, count = "", None, 0
    blocks: list[Block] = []
    block = Block()

    def finish() -> tuple[Document, list[Block]]:
        fallback = Path(path).stem + (f"_{count + 1}" if count else "")
        return Document(name or fallback, [], path=path, format=format, header=header), blocks

    for line, row in enumerate(text.split("\n"), 1):
        row = row.strip(" \t")
        if row and row[0] != "#":
            block.rows.append((line, row))
            continue
        if block.rows:
            blocks.append(block)
            block = Block()
        if not row:
            continue
        key, value = parse_comment(row)
        if key in ("newdoc", "newdoc id"):
            if blocks or name is not None:
                yield finish()
                blocks, count = [], count + 1
            name = value
        elif key == header_key:
            if blocks and header and value != header and format == "conllu":
                raise FormatError(path, line, f"{key} changes; it must come after '# newdoc'")
            header = value
        elif key not in _DECLARATIONS:
            block.comments.append(row)
    if block.rows:
        blocks.append(block)
    elif blocks:
        blocks[-1].comments.extend(block.comments)
    if blocks or name is not None:
        yield finish()


def apply_comments(document: Document) -> None:
    """Take what the first sentence's comments say about the whole document."""
    if not document.sentences:
        return
    first = document.sentences[0]
    comments = first.comments
    document.genre = comment_value(comments, "meta::genre") or ""
    document.partial = _PARTIAL in comments
    first.comments = tuple(c for c in comments if c not in (_PARTIAL, _UNSEGMENTED))
    if _UNSEGMENTED in comments and len(document.sentences) == 1 and not first.speaker:
        document.sentences, document.comments = [], first.comments


def sentences_of(document: Document) -> list[Sentence]:
    """The document's sentences, or one around all its words."""
    if document.sentences or not document.words:
        return document.sentences
    return [Sentence(0, len(document.words))]


def one_line(text: str) -> str:
    return " ".join(text.replace("\0", "_").split())


def sentence_id(document: Document, number: int) -> str:
    return f"{'_'.join(document.name.replace('/', '_').split())}-{number}"


def write_comments(document: Document, sentence: Sentence, number: int) -> list[str]:
    """The comments of sentence `number` (from 1), with those that the formats require."""
    comments = list(sentence.comments)
    if number == 1:
        comments = [*document.comments, *comments]
        if document.genre and comment_value(comments, "meta::genre") is None:
            comments.insert(0, f"# meta::genre = {one_line(document.genre)}")
        if document.partial:
            comments.insert(0, _PARTIAL)
        if not document.sentences:
            comments.insert(0, _UNSEGMENTED)
    if comment_value(comments, "sent_id") is None:
        comments.append(f"# sent_id = {sentence_id(document, number)}")
    if comment_value(comments, "text") is None:
        words = document.words[sentence.start : sentence.end]
        comments.append(f"# text = {one_line(''.join(w.form + w.space for w in words))}")
    return comments


def set_speaker(comments: list[str], speaker: str) -> list[str]:
    """The comments with this speaker's line in place of any other; "" removes it."""
    if (comment_value(comments, "speaker") or "") == speaker:
        return comments
    kept = [comment for comment in comments if parse_comment(comment)[0] != "speaker"]
    return [*kept, f"# speaker = {one_line(speaker)}"] if speaker else kept
