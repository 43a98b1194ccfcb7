"""Damaged text and the user's own tokens are read as clean text is."""

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_anaphora.models import features
from spacy_anaphora.text.reading import read

NLP = spacy.blank("en")


@pytest.mark.parametrize(
    ("damaged", "clean"),
    [
        ("Ann Lee[1] met Vask.[2][3] He left.[a]", "Ann Lee met Vask. He left."),
        ("It shut in 1931.[2]Korr bought it.", "It shut in 1931. Korr bought it."),
        ('Vask said "no".[citation needed] He left.', 'Vask said "no". He left.'),
        ("Vask[^note] won.¹² He left.[4–6]", "Vask won. He left."),
        ("\x1b[1;31mAnn\x1b[0m left.", "Ann left."),
        ("The com-\nmittee met.", "The committee met."),
        (
            "The com-\r\n  mittee's chair and sec\u00ad\nretary",
            "The committee's chair and secretary",
        ),
        ("A well-\nknown Anglo-\nSaxon of twenty-\none", "A well-known Anglo-Saxon of twenty-one"),
        ("A co-op, the co-\nop", "A co-op, the co-op"),
        ("pre-\nand post-war", "pre- and post-war"),
        ("Mary\r\r\nJones left.\r\r\n", "Mary Jones left."),
        ("Is Tom in?He left;she came!", "Is Tom in? He left; she came!"),
        ("Tom left the USA.He was 31.Ann was not.", "Tom left the USA. He was 31. Ann was not."),
        ("tom left.he was late", "tom left. he was late"),
        ("It was _his_ **van**.", "It was his van."),
    ],
)
def test_damage_does_not_reach_the_model(damaged, clean):
    assert read(NLP(damaged)).text == read(NLP(clean)).text


@pytest.mark.parametrize(
    "text", ["as [12] shows", "Node.js and example.it", "http://a.org/b?the=c", "5 m² of a[0]"]
)
def test_other_brackets_and_marks_are_read(text):
    doc = NLP(text)
    assert read(doc).text.words == tuple(token.text for token in doc)


def test_a_dash_is_no_part_of_the_word_that_it_breaks_off():
    words = read(NLP('"But you--" "Too bad!--she left—"')).text.words
    assert " ".join(words) == '" But you — " " Too bad ! — she left — "'


def test_merged_tokens_are_read_as_their_words():
    doc = NLP("Mr. Lee's well-fed tenants hate the front door.")
    clean = read(doc).text
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:7])
        retokenizer.merge(doc[8:11])
    reading = read(doc)
    assert reading.text == clean
    assert reading.span((8, 11)) == doc[2:3]


def test_own_tokens_have_their_contractions_split():
    assert read(Doc(NLP.vocab, words=["They're", "late"])).text.words == ("They", "'re", "late")


def test_every_range_of_words_comes_back_from_its_stored_span():
    reading = read(NLP("In 1931.[2]Korr met the com-\nmittee.[3] Vask.[12]"))
    size = len(reading.text)
    every = [(start, end) for start in range(size) for end in range(start + 1, size + 1)]
    reading.doc.spans["all"] = [reading.span(bounds) for bounds in every]
    [doc] = DocBin().from_bytes(DocBin(docs=[reading.doc]).to_bytes()).get_docs(Vocab())
    assert list(map(read(doc).bounds, doc.spans["all"])) == every


def test_a_quotation_ends_with_its_turn():
    doc = NLP('Say "yes now no" then')
    doc.spans["speakers"] = [doc.char_span(0, 12, "Ann"), doc.char_span(13, 21, "Bo")]
    assert read(doc).text.quotations == (0, 1, 1, 1, 0, 0, 0)


def test_the_forms_that_stored_weights_depend_on():
    forms = [
        "i me my mine myself",
        "we us our ours ourselves 's",
        "you your yours yourself yourselves thou thee thy",
        "he him his himself",
        "she her hers herself",
        "it its itself",
        "they them their theirs themselves 'em",
        "this that these those",
    ]
    assert [set(words.split()) for words in forms] == features._PRONOUNS
    definite = "the this that these those my your his her its our their"
    assert set(definite.split()) == features._DEFINITE
