"""From sources to items: what each file holds, and a report of what cannot be read."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, tee
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from ..escaping import one_line
from ..formats import FormatError
from ..formats.detection import is_docbin, recognise
from .decoding import Decoder, InputError, sniff
from .item import MAX_CHARACTERS, TOO_LONG, Item
from .json_input import content_of, is_annotated, read_values
from .report import Report
from .sources import Source

_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json", ".jsonlines")
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')


@dataclass(frozen=True, slots=True)
class Reader:
    """Reads sources. A bad file or line goes to the report, and the rest are still read."""

    report: Report
    # "text", "jsonl" or "corpus"; None goes by each file's content.
    kind: str | None = None
    text_field: str | None = None
    encoding: str | None = None

    def read(self, sources: Iterable[Source]) -> Iterator[Item]:
        done = 0
        for source in sources:
            try:
                with source.open() as stream:
                    for item in self._read(source, stream):
                        item.progress += done
                        yield item
            except FormatError as error:
                self._fail(source, error.line, error.cause)
            except InputError as error:
                self._fail(source, error.line, str(error))
            except (OSError, ValueError) as error:
                self.report.error(source.label, error)
            done += source.size or 0

    def _read(self, source: Source, original: BinaryIO) -> Iterator[Item]:
        stream, head = sniff(original)
        suffix = source.relative.suffix.lower()
        if self.kind in (None, "corpus") and (is_docbin(head) or suffix == ".spacy"):
            yield from _corpus(source, stream.read())
            return
        decoder = Decoder(stream, head, self.encoding, partial(self.report.warn, source.label))
        start, lines = _look_ahead(decoder)
        kind = self.kind
        if kind is None and (
            self.text_field or suffix in _JSON_SUFFIXES or _JSON_START.match(start)
        ):
            lines, ahead = tee(lines)
            first = None if self.text_field else next(read_values(ahead, decoder), None)
            kind = "corpus" if first and is_annotated(first[1]) else "jsonl"
            # Left alive, it would hold every later line in memory.
            del ahead
        if kind == "jsonl":
            yield from self._records(source, original, read_values(lines, decoder))
            return
        text = _take(lines, MAX_CHARACTERS + 1)
        if kind == "corpus" or (kind is None and ("conll" in suffix or _is_conll(text))):
            yield from _corpus(source, decoder.repair(text + "".join(lines)).encode())
        elif len(text) > MAX_CHARACTERS:
            raise InputError(TOO_LONG)
        else:
            name = one_line(source.label) if source.path else source.relative.name
            yield Item(source, name, decoder.repair(text), progress=source.size or 0)

    def _records(
        self, source: Source, stream: BinaryIO, values: Iterable[tuple[int, object]]
    ) -> Iterator[Item]:
        number = previous_line = 0
        for number, (line, value) in enumerate(values, 1):
            # The objects of an array all have the line on which the array starts.
            place = f"object {number}" if line == previous_line else f"line {line}"
            previous_line = line
            try:
                if isinstance(value, InputError):
                    place = f"line {line}"
                    raise value
                content = content_of(value, self.text_field)
            except InputError as error:
                self.report.error(f"{source.label}, {place}", error)
                continue
            assert isinstance(value, dict)
            given = value.get("id")
            name = f"{one_line(source.relative.stem)}-{number}" if given in (None, "") else given
            progress = stream.tell() if source.size else 0
            yield Item(source, str(name), content, place, value, progress)
        if not number:
            self.report.warn(source.label, "it holds no documents")

    def _fail(self, source: Source, line: int | None, cause: str) -> None:
        self.report.error(f"{source.label}, line {line}" if line else source.label, cause)


def _look_ahead(decoder: Decoder) -> tuple[str, Iterator[str]]:
    """The first lines, enough to tell JSON from text, and then all the lines."""
    lines = iter(decoder)
    first = []
    for line in lines:
        first.append(line)
        if line.strip(" \t\r\n[{"):
            break
    return "".join(first), chain(first, lines)


def _take(lines: Iterator[str], length: int) -> str:
    """Whole lines, until there are `length` characters."""
    taken = []
    for line in lines:
        taken.append(line)
        length -= len(line)
        if length <= 0:
            break
    return "".join(taken)


def _is_conll(text: str) -> bool:
    return (recognise(text.replace("\r", "\n")) or "").startswith("conll")


def _corpus(source: Source, data: bytes) -> Iterator[Item]:
    from ..corpus import read_corpus

    # The corpus readers take a path, and this may be a pipe or a file in another encoding.
    with TemporaryDirectory() as folder:
        path = source.path
        if not (path and source.size == len(data) and path.read_bytes() == data):
            path = Path(folder, source.relative.name)
            path.write_bytes(data)
        documents = read_corpus(path)
    for number, document in enumerate(documents, 1):
        document.path = source.label
        progress = (source.size or 0) * number // len(documents)
        yield Item(source, document.name, document, f"document {document.name}", {}, progress)
