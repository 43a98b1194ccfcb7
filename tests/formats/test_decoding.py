import io
import json
import tracemalloc
from itertools import repeat

import pytest

from spacy_anaphora.cli import main
from spacy_anaphora.formats import FormatError, decoding
from spacy_anaphora.formats.decoding import read_blocks, read_lines


def lines(*blocks, encoding=None):
    return [str(line) for line in read_lines(blocks, "f", encoding)]


@pytest.mark.parametrize(
    "text",
    ["No.\n", "It’s", "“Hi”", "£5", "BMW café", '<meta charset="latin-1">é', "[" * 900 + "é]"],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_short_and_odd_texts(text, encoding):
    assert lines(text.encode(encoding)) == [text]


def test_colour_codes_are_text():
    assert lines("\x1b[31mZoë\x1b[0m".encode()) == ["\x1b[31mZoë\x1b[0m"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_ascii_start_decides_nothing(encoding):
    assert lines(b"a\r", b"\nb", "é\rc".encode(encoding)) == ["a\r\n", "bé\r", "c"]


def test_a_block_does_not_cut_a_character(monkeypatch):
    monkeypatch.setattr(decoding, "_BLOCK", 4)
    assert lines(*read_blocks(io.BytesIO("café au lait".encode()))) == ["café au lait"]


def test_a_stray_byte_spoils_only_its_line():
    good = "Zoë met José at the café. " * 50 + "\n"
    first, second, third = lines(good.encode() + b"\xff\n" + good.encode())
    assert first == third == good
    assert second.startswith("f, line 2: byte 0xff is not valid UTF-8")


def test_an_endless_line_is_refused_in_bounded_memory():
    tracemalloc.start()
    error = next(read_lines(repeat("😀".encode() + b"a" * 2**20), "f", None))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert isinstance(error, FormatError)
    assert str(error) == "f, line 1: a line can have 50,000,000 bytes at most"
    assert peak < 100e6


@pytest.mark.parametrize("blocks", [[b"a\nbbbbbbbb\nc"], [b"a\nbb", b"bbbb", b"bb\nc"]])
def test_the_lines_after_a_long_one_are_read(monkeypatch, blocks):
    monkeypatch.setattr(decoding, "MAX_LINE", 5)
    assert lines(*blocks) == ["a\n", "f, line 2: a line can have 5 bytes at most", "c"]


@pytest.mark.parametrize(
    ("encoding", "word", "options"),
    [("cp1252", "Zoë", []), ("utf-16-le", "Zoë", []), ("cp1250", "Łoś", ["--encoding", "cp1250"])],
)
def test_every_command_decodes_alike(tmp_path, capsys, encoding, word, options):
    path = tmp_path / "in.jsonl"
    record = {"text": word, "entities": {"a": [[0, 3]]}}
    path.write_bytes(json.dumps(record, ensure_ascii=False).encode(encoding))
    assert main(["convert", str(tmp_path), "-", "--format", "jsonl", *options]) == 0
    assert json.loads(capsys.readouterr().out)["text"] == word
    for command in ("score", "errors"):
        assert main([command, str(path), str(path), *options]) == 0
