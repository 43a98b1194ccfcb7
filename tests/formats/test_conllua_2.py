"""Version 2.0's zeros and named closing brackets."""

import pytest

from spacy_anaphora.formats import FormatError, format_documents, read_corpus, with_predictions
from spacy_anaphora.records import Document, Entity, Mention

ROWS = [
    ("1", "Old", "(EntityID=a|MarkableID=m1|SemType=dn"),
    ("2", "town", "(EntityID=b|MarkableID=m2|SemType=dn"),
    ("2.1", "_", "(EntityID=a|MarkableID=m3|SemType=do)"),
    ("3", "hall", "m1)(EntityID=c|MarkableID=m4|SemType=dn)"),
    ("4", "clock", "m2)"),
]
TEXT = "# newdoc id = d\n" + "".join(
    "\t".join([number, form, *"_" * 8, cell, *"_" * 4]) + "\n" for number, form, cell in ROWS
)
ZERO = Mention(2, 2, empty_nodes=((2, 0),))


def marks(documents):
    lines = "".join(format_documents(documents, "conllua")).splitlines()
    return [(c[0], c[1], c[10]) for c in (line.split("\t") for line in lines) if c[1:]]


def test_zeros_are_no_words_and_named_brackets_may_cross(read):
    (document,) = read(TEXT)
    assert [word.form for word in document.words] == ["Old", "town", "hall", "clock"]
    assert {entity.id: entity.mentions for entity in document.entities} == {
        "a": [Mention(0, 3), ZERO],
        "b": [Mention(1, 4)],
        "c": [Mention(2, 3)],
    }
    assert marks([document]) == ROWS


def test_a_response_keeps_its_keys_brackets_and_zeros(read):
    (key,) = read(TEXT)
    predicted = Document("", key.words, entities=[Entity("1", [Mention(0, 2)])])
    assert marks([with_predictions(key, predicted)])[1:3] == [
        ("2", "town", "markable_new1)"),
        ("2.1", "_", "_"),
    ]


def test_a_closing_name_must_be_open(read):
    with pytest.raises(FormatError, match=r"line 6: 'm9\)' closes a markable that is not open"):
        read(TEXT.replace("m2)", "m9)"))


def test_zeros_pass_between_conllu_and_conllua(data, read, through, outline):
    for documents in (read_corpus(data / "zeros.conllu"), read(TEXT)):
        there_and_back = through(through(documents, "conllua"), "conllu")
        assert outline(there_and_back[0]) == outline(documents[0])
