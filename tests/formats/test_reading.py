import random
import re
import shutil
from pathlib import Path

import pytest

from spacy_anaphora.formats import FormatError, detect_format, read_corpus

SAMPLES = {
    "ferry.conllu": "conllu",
    "zeros.conllu": "conllu",
    "shop.conllua": "conllua",
    "news.conll": "conll2012",
    "chat.jsonlines": "jsonlines",
    "notes.jsonl": "jsonl",
}


def tabs_for_spaces(text):
    return re.sub(r"(?m)^[^#{\n].*", lambda row: "\t".join(row[0].split()), text)


@pytest.mark.parametrize("name", SAMPLES)
def test_the_content_names_the_format(data, tmp_path, name):
    assert detect_format(shutil.copy(data / name, tmp_path / "corpus.txt")) == SAMPLES[name]


@pytest.mark.parametrize(
    "text",
    ["", "# Notes\n\nProse.", "[a link](x)", "1 in ten of the cats here has a very odd name"],
)
def test_other_files_are_no_corpus(tmp_path, text):
    (tmp_path / "notes").write_text(text)
    assert detect_format(tmp_path / "notes") is None
    with pytest.raises(FormatError, match=r"empty|no known corpus format"):
        read_corpus(tmp_path / "notes")


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", " \n"),
        lambda text: text.replace("\t", "   "),
        lambda text: text.rstrip("\n"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.encode("cp1252"),
        tabs_for_spaces,
    ],
)
def test_how_a_file_was_saved_changes_nothing(data, read, name, change):
    assert read(change((data / name).read_text(encoding="utf-8"))) == read_corpus(data / name)


def test_bytes_that_do_not_decode_are_refused(data, read):
    with pytest.raises(FormatError, match="line 1: byte 0xff is not valid UTF-8"):
        read(b"# \xff\n" + (data / "ferry.conllu").read_bytes())


def test_a_folder_says_what_it_skips(data, tmp_path, caplog):
    (tmp_path / "b").mkdir()
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    shutil.copy(data / "ferry.conllu", tmp_path / "b")
    shutil.copy(data / "shop.conllua", tmp_path / "a")
    (tmp_path / "README.md").write_text("# A corpus\n\nIt is small.\n")
    (tmp_path / "._a.conllu").write_bytes(b"\0\5")
    assert [document.name for document in read_corpus(tmp_path)] == ["shop", "ferry"]
    (message,) = caplog.messages
    assert message.endswith("._a.conllu, README.md, b/loop")


def test_a_folder_does_not_skip_a_damaged_corpus(data, tmp_path):
    with pytest.raises(FormatError, match="holds no corpus file"):
        read_corpus(tmp_path)
    shutil.copy(data / "ferry.conllu", tmp_path)
    (tmp_path / "broken.conllu").write_text("what is this\n")
    with pytest.raises(FormatError, match=r"broken\.conllu, line 1"):
        read_corpus(tmp_path)


def test_repeated_names_are_reported(data, read, caplog):
    assert len(read((data / "ferry.conllu").read_bytes() * 2)) == 2
    assert "more than one document is named 'ferry'" in caplog.text


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_is_refused_or_can_be_converted(data, read, through, name):
    rng = random.Random(name)
    pieces = re.findall(r"\w+|\W", (data / name).read_text(encoding="utf-8"))
    refused = 0
    for _ in range(60):
        damaged = list(pieces)
        damaged[rng.randrange(len(pieces))] = rng.choice([*pieces, "", "0", "99", "²"])
        try:
            documents = read("".join(damaged))
        except FormatError:
            refused += 1
            continue
        again = through(documents, rng.choice(list(SAMPLES.values())))
        assert sum(len(d.words) for d in again) == sum(len(d.words) for d in documents)
    assert 0 < refused < 60


def test_an_ontonotes_folder_gives_each_document_once(data, tmp_path, caplog):
    for suffix in ("gold_conll", "auto_conll", "gold_skel"):
        shutil.copy(data / "news.conll", tmp_path / f"own_0001.v4_{suffix}")
    assert [Path(d.path).suffix for d in read_corpus(tmp_path)] == [".v4_gold_conll"] * 2
    assert "own_0001.v4_auto_conll, own_0001.v4_gold_skel" in caplog.text
