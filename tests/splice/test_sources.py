import pytest

from spacy_anaphora.formats import FormatError
from spacy_anaphora.splice.sources import find_trees

HUM = "(S (NP (NNS Bees)) (VP (VBP hum)))\n"
BARK = "(S (NP (JJ Old) (NNS dogs)) (VP (VBP bark)))\n"


def layout(documents, path):
    return [
        [(list(p.starts), list(p.ends)) for p in trees] for trees in find_trees(documents, path)
    ]


BOTH = [[([0, 1], [1, 2])], [([0, 1, 2], [1, 2, 3])]]


def test_one_file_serves_the_documents_in_order(document, tmp_path):
    (tmp_path / "all.mrg").write_text(HUM + BARK)
    assert layout([document("Bees hum"), document("Old dogs bark")], tmp_path / "all.mrg") == BOTH


def test_files_are_found_by_name_among_other_layers(document, tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep" / "z.v2.txt").write_text(HUM)
    (tmp_path / "z.v2.xml").write_text("<text/>")
    (tmp_path / "a.ptb").write_text(BARK)
    (tmp_path / "a.prop").write_text("(something else)")
    documents = [document("Bees hum", name="z.v2"), document("Old dogs bark", name="a")]
    assert layout(documents, tmp_path) == BOTH


def test_the_parts_of_an_ontonotes_document_share_a_file(document, tmp_path):
    (tmp_path / "tv_0001.parse").write_text(HUM + BARK)
    first = document("Bees hum", name="bc/tv/00/tv_0001_0")
    second = document("Old dogs bark", name="bc/tv/00/tv_0001_1")
    assert layout([first, second], tmp_path) == BOTH


def test_a_missing_word_is_reported(document, tmp_path, caplog):
    (tmp_path / "test.ptb").write_text(BARK)
    assert layout([document("Old grey dogs bark")], tmp_path) == [[([0, 2, 3], [1, 3, 4])]]
    assert "test.conll, line 2" in caplog.text
    assert "lack 1 of the 4 words of document 'test', first 'grey'" in caplog.text


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"other.ptb": HUM}, "no file has the trees of document 'test'; expected test.ptb"),
        ({"test.ptb": HUM, "test.mrg": HUM}, "both .*test.mrg and .*test.ptb"),
        ({"test.ptb": "(S (NP (NNS Dogs)) (VP (VBP bark)))"}, "are they of another text"),
    ],
)
def test_wrong_trees_are_refused(files, message, document, tmp_path):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(FormatError, match=message):
        layout([document("Bees hum")], tmp_path)


def test_a_corpus_without_parse_bits_is_told_its_options(document):
    with pytest.raises(FormatError, match=r"--trees.*--parser"):
        layout([document("Bees hum")], None)
