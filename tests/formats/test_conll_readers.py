import pytest

from spacy_anaphora.formats import FormatError, format_documents, read_corpus
from spacy_anaphora.records import Group, Mention, NonReferring


def spans(document):
    return {e.id: [(m.start, m.end) for m in e.mentions] for e in document.entities}


def test_conllu_words_and_sentences(data):
    (ferry,) = read_corpus(data / "ferry.conllu")
    assert ferry.text == "We didn't wait. Zoë rowed and her son too. We landed. "
    assert (ferry.name, ferry.genre, ferry.path) == ("ferry", "fiction", str(data / "ferry.conllu"))
    assert [(s.start, s.end, s.speaker) for s in ferry.sentences] == [
        (0, 5, "Narrator"),
        (5, 12, "Narrator"),
        (12, 15, ""),
    ]
    her = ferry.words[8]
    assert (her.lemma, her.upos, her.xpos, her.head, her.line) == ("her", "PRON", "PRP$", 9, 20)
    assert ferry.words[6].head == 6


def test_conllu_entities(data):
    (ferry,) = read_corpus(data / "ferry.conllu")
    assert spans(ferry) == {"3": [(0, 1), (12, 13)], "1": [(5, 6), (8, 9)], "2": [(8, 10)]}
    son = ferry.entities[2].mentions[0]
    assert (son.head, son.label, son.minimum) == (9, "person", (9, 10))
    assert ferry.groups == [Group("3", ("1", "2"), Mention(12, 13))]


def test_conllu_fields_come_in_any_order(read):
    (document,) = read(
        "# global.Entity = head-etype-eid\n"
        "1 old _ _ _ _ _ _ _ Entity=(2-place-x\n"
        "2 Rome _ _ _ _ _ _ _ Entity=x)\n"
    )
    (mention,) = document.entities[0].mentions
    assert (document.entities[0].id, mention.head, mention.label) == ("x", 1, "place")


def test_conllu_gaps_and_empty_nodes(data):
    (document,) = read_corpus(data / "zeros.conllu")
    man, dropped = document.entities[0].mentions
    assert [word.form for word in document.words] == ["A", "man", "came", "who", "sang", "Left"]
    assert (man.parts, man.head) == (((0, 2), (3, 5)), 1)
    assert dropped == Mention(5, 5, empty_nodes=((5, 0),))


def test_conllua(data):
    (shop,) = read_corpus(data / "shop.conllua")
    assert spans(shop) == {"2": [(2, 4)], "3": [(5, 6)], "4": [(7, 8)]}
    assert [sentence.speaker for sentence in shop.sentences] == ["Ida", "Ida", "Raj"]
    assert shop.groups == [Group("4", ("2", "3"), Mention(7, 8))]
    assert shop.non_referring == [
        NonReferring(Mention(0, 1), "expletive"),
        NonReferring(Mention(9, 10), "predicate"),
    ]
    baker, sam = (entity.mentions[0] for entity in shop.entities[:2])
    assert (baker.minimum, baker.head, baker.label) == ((3, 4), 3, "person")
    assert (sam.minimum, sam.head) == ((0, 1), None)


def test_a_non_referring_member_is_reported_and_written_back(data, read, caplog):
    text = (data / "shop.conllua").read_text().replace("=predicate", "=predicate|ElementOf=4")
    (shop,) = read(text)
    assert shop.groups[0].members == ("2", "3")
    assert "line 24: ElementOf makes no member" in caplog.text
    assert "ElementOf=4)" in "".join(format_documents([shop], "conllua")).splitlines()[-2]


def test_ontonotes(data):
    first, second = read_corpus(data / "news.conll")
    assert [first.name, second.name] == ["bc/own/00/own_0001_0", "bc/own/00/own_0001_1"]
    assert spans(first) == {"7": [(0, 1), (2, 3)], "2": [(2, 4), (4, 5)]}
    assert [sentence.speaker for sentence in first.sentences] == ["Anchor", "Guest"]
    sold = first.words[1]
    assert (sold.xpos, sold.parse, sold.lemma, first.genre) == ("VBD", "(VP*", "sell", "bc")


def test_three_columns_without_names_bars_or_sentences(read):
    (document,) = read("# begin document \n0\tmy\t(3(2\n1\town\t_\n2\tdog\t2)3)\n# end document")
    assert (document.name, document.sentences) == ("input", [])
    assert spans(document) == {"2": [(0, 3)], "3": [(0, 3)]}


def test_an_empty_last_column(read):
    rows = [
        f"b\t0\t{n}\t{w}" + "\t_" * 8 + f"\t{c}\n" for n, w, c in [(0, "I", "(4)"), (1, "go", "")]
    ]
    (document,) = read("#begin document (b); part 0\n" + "".join(rows) + "\n#end document\n")
    assert (document.name, document.text, spans(document)) == ("b", "I go ", {"4": [(0, 1)]})


@pytest.mark.parametrize("name", ["ferry.conllu", "zeros.conllu", "news.conll"])
def test_a_file_is_written_back_unchanged(data, name, caplog):
    documents = read_corpus(data / name)
    text = "".join(format_documents(documents, documents[0].format))
    assert text == (data / name).read_text(encoding="utf-8")
    assert not caplog.text


def test_conllua_is_written_back_but_for_its_padding(data):
    def rows(text):
        return [" ".join(line.split()).rstrip("_ ") for line in text.strip().splitlines()]

    text = "".join(format_documents(read_corpus(data / "shop.conllua"), "conllua"))
    assert rows(text) == rows((data / "shop.conllua").read_text())


@pytest.mark.parametrize(
    ("name", "old", "new", "line", "cause"),
    [
        ("ferry.conllu", "Entity=2)", "_", 20, "entity 2 is never closed"),
        ("ferry.conllu", "Entity=2)", "Entity=9)", 21, "closes entity 9, which is not open"),
        ("ferry.conllu", "Entity=2)", "Entity=2", 21, "not a series of brackets"),
        ("ferry.conllu", "2<3", "8<3", 28, "unknown entity, '8'"),
        ("ferry.conllu", "\t5\tcc", "\t50\tcc", 19, "HEAD is 50"),
        ("ferry.conllu", "\tCCONJ", "", 19, "this row has 9"),
        ("ferry.conllu", "3\tand", "4\tand", 19, "where 3 should come"),
        ("ferry.conllu", "2-3", "2-9", 8, "runs past its sentence"),
        ("zeros.conllu", "person-1)", "person-2)", 13, "not a number from 1 to 1"),
        ("zeros.conllu", "[2/2]", "[3/2]", 8, "does not follow part 2"),
        ("shop.conllua", "_  ) _", "_  _ _", 9, "entity 2 is never closed"),
        ("shop.conllua", "_  ) _", "_  )) _", 10, "not open"),
        ("shop.conllua", "ElementOf=4)", "ElementOf=40)", 15, "unknown entity, '40'"),
        ("shop.conllua", "EntityID=3|", "", 15, "has no EntityID"),
        ("shop.conllua", "7  too    _ _ _ _ _", "7 too", 16, "has 9 columns"),
        ("shop.conllua", "6  Sam ", "6  Sam Lee", 15, "the columns have shifted"),
        ("news.conll", "\t2)\n", "\t-\n", 4, "entity 2 is never closed"),
        ("news.conll", "\t(2)\n", "\t5)\n", 7, "closes entity 5"),
        ("news.conll", "\t(V*)\t-", "\t(V*)", 3, "has 12 columns"),
        ("news.conll", "#end document\n#", "#", 9, "line 1 lacks '#end document'"),
    ],
)
def test_errors_name_the_file_the_line_and_the_cause(data, read, name, old, new, line, cause):
    with pytest.raises(FormatError, match=f"input, line {line}: .*{cause}"):
        read((data / name).read_text(encoding="utf-8").replace(old, new))


@pytest.mark.parametrize("name", ["ferry.conllu", "shop.conllua", "news.conll"])
def test_between_tabs_a_word_may_hold_a_space(data, read, name):
    before = read_corpus(data / name)[0]
    text = "".join(format_documents([before], before.format))
    (after,) = read(text.replace(f"\t{before.words[0].form}\t", "\tNew York\t", 1))
    assert (after.words[0].form, after.entities) == ("New York", before.entities)
