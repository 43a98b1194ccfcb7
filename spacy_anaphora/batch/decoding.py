"""Users' bytes as text: UTF-8, UTF-16, UTF-32, Windows-1252, or a named encoding."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from typing import BinaryIO

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_NOT_TEXT = {
    b"%PDF-": "a PDF file; extract its text first",
    b"{\\rtf": "an RTF file; save it as plain text first",
    b"PK\x03\x04": "a ZIP archive or an Office file; unpack it, or save it as plain text",
    b"\xd0\xcf\x11\xe0": "an Office file; save it as plain text first",
    b"\x1f\x8b": "compressed; pipe it in with zcat",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
}
# A byte that does not decode becomes a lone surrogate, so that it spoils one line only.
_BAD_BYTE = re.compile("[\udc00-\udcff]")
_GOOD_NON_ASCII = re.compile("[^\x00-\x7f\udc00-\udcff]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_KEEP_BYTES = "spacy_anaphora.keep_bytes"
_SNIFF = 512


class InputError(ValueError):
    """Input that cannot be used. `line` counts from 1, within the text that was being read."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


class Decoder:
    """The lines of one stream. Each must go through `repair`, alone or joined to others."""

    def __init__(
        self, stream: BinaryIO, head: bytes, encoding: str | None, warn: Callable[[str], None]
    ) -> None:
        for signature, what in _NOT_TEXT.items():
            if head.startswith(signature):
                raise InputError(f"not text: this is {what}")
        marked = next((name for mark, name in _MARKS.items() if head.startswith(mark)), None)
        self._encoding = marked or encoding or _unmarked_utf16(head) or "utf-8"
        self._may_guess = self._encoding == "utf-8" and not marked and not encoding
        self._guessed = False
        self._warn = warn
        self._text = io.TextIOWrapper(stream, self._encoding, _KEEP_BYTES, newline="")
        # A stray NUL, as some exports leave, does not make a file binary.
        if len(_CONTROL.findall(head.decode(self._encoding, "replace"))) > 3 + len(head) / 20:
            raise InputError("not text: it is full of control bytes")

    def __iter__(self) -> Iterator[str]:
        # Files that were joined with `cat` have a byte-order mark at the start of each part.
        return (line.lstrip("\ufeff") for line in self._text)

    def repair(self, text: str) -> str:
        """Read `text` as Windows-1252 if it is not UTF-8, or refuse it where that is no help."""
        bad = _BAD_BYTE.search(text)
        if bad is None:
            return text
        # Text with some good UTF-8 is damaged or mixed, and a guess would garble the good part.
        if self._may_guess and not _GOOD_NON_ASCII.search(text):
            try:
                text = text.encode("ascii", "surrogateescape").decode("cp1252")
            except UnicodeDecodeError:
                pass
            else:
                if not self._guessed:
                    self._warn("not UTF-8, so read as Windows-1252; --encoding names another")
                self._guessed = True
                return text
        raise InputError(
            f"byte 0x{ord(bad.group()) & 0xFF:02x} is not valid {self._encoding.upper()}; "
            "mend the file, or name its encoding with --encoding",
            text.count("\n", 0, bad.start()) + 1,
        )


def sniff(stream: BinaryIO) -> tuple[BinaryIO, bytes]:
    """A stream of the same bytes, and the first of them."""
    buffered = io.BufferedReader(_Sniffable(stream))
    return buffered, buffered.peek(_SNIFF)[:_SNIFF]


class _Sniffable(io.RawIOBase):
    """A stream whose first read has enough bytes to recognise, even from a slow pipe.

    Closing it leaves the stream open.
    """

    def __init__(self, stream: BinaryIO) -> None:
        self._read = getattr(stream, "read1", stream.read)
        self._head = b""
        while len(self._head) < _SNIFF and b"\n" not in self._head[4:]:
            more = self._read(_SNIFF - len(self._head))
            if not more:
                # A terminal would wait for a second end of input.
                self._read = lambda size: b""
                break
            self._head += more

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self._head[: len(buffer)] or self._read(len(buffer))
        self._head = self._head[len(data) :]
        buffer[: len(data)] = data
        return len(data)


def _unmarked_utf16(head: bytes) -> str | None:
    """In English UTF-16, nearly every other byte is zero."""
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) * 0.35 and min(even, odd) <= len(head) * 0.05:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _keep_bytes(error: UnicodeError) -> tuple[str, int]:
    """Like "surrogateescape", but for any byte, as UTF-16 needs."""
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return "".join(chr(0xDC00 + b) for b in error.object[error.start : error.end]), error.end


codecs.register_error(_KEEP_BYTES, _keep_bytes)
