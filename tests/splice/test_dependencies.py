import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_anaphora.cli import main
from spacy_anaphora.corpus import read_corpus
from spacy_anaphora.splice.candidates import find_candidates
from spacy_anaphora.splice.dependencies import parse_documents, sentence_tree

VOCAB = Vocab()


def convert(rows):
    """Each row is word/tag/head/relation."""
    words, tags, heads, deps = zip(*(row.split("/") for row in rows.split()), strict=True)
    doc = Doc(VOCAB, list(words), tags=list(tags), heads=list(map(int, heads)), deps=list(deps))
    return sentence_tree(doc[:])


def show(node):
    return node.word or f"({node.label} {' '.join(map(show, node.children))})"


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (
            "Her/PRP$/1/poss jar/NN/5/nsubj of/IN/1/prep honey/NN/2/pobj will/MD/5/aux "
            "last/VB/5/ROOT !/./5/punct",
            "(S (NP (NP Her jar) (PP of (NP honey))) (VP will (VP last)) !)",
        ),
        (
            "Ann/NNP/0/ROOT ,/,/0/punct Bo/NNP/0/conj and/CC/2/cc Cy/NNP/2/conj",
            "(NP (NP Ann) , (NP Bo) and (NP Cy))",
        ),
        (
            "Ann/NNP/3/poss 's/POS/0/case honey/NN/3/compound jar/NN/3/ROOT",
            "(NP (NP Ann 's) honey jar)",
        ),
        (
            "bees/NNS/0/ROOT that/WDT/2/nsubj hum/VBP/0/relcl",
            "(NP (NP bees) (SBAR (WHNP that) (S (VP hum))))",
        ),
        (
            "A/DT/1/det man/NN/2/nsubj came/VBD/2/ROOT with/IN/1/prep bees/NNS/3/pobj",
            "(S (NP A man) (VP came (PP with (NP bees))))",
        ),
    ],
    ids=["modifier", "coordination", "possessive", "relative", "crossing arc"],
)
def test_conversion(rows, expected):
    assert show(convert(rows).nodes[1]) == expected


TAGS = st.sampled_from(["NN", "VB", "IN", "CD", "PRP$", ",", "-LRB-", "-RRB-", "WP", "JJ"])
RELATIONS = st.sampled_from(["nsubj", "conj", "cc", "aux", "compound", "punct", "mark", "case"])


@settings(deadline=None)
@given(st.permutations(range(8)), st.data())
def test_every_parse_keeps_its_words_in_order(order, data):
    rows = {}
    for rank, index in enumerate(order):
        head = data.draw(st.sampled_from(order[: max(rank, 1)]))
        rows[index] = (
            f"w{index}/{data.draw(TAGS)}/{head}/{data.draw(RELATIONS) if rank else 'ROOT'}"
        )
    tree = convert(" ".join(rows[index] for index in range(8)))
    assert [leaf.word for leaf in tree.leaves] == [f"w{index}" for index in range(8)]
    assert all(0 <= c.start < c.end <= 8 for c in find_candidates(tree))


@spacy.Language.component("test_splice_parser")
def parse_five_words(doc):
    """Parses "Ann sold her old boat"; "got" in place of "sold" gives Universal Dependencies."""
    relations = ["nsubj", "ROOT", "poss", "amod", "obj" if doc[1].text == "got" else "dobj"]
    tags = ["NNP", "VBD", "PRP$", "JJ", "NN"]
    for token, tag, head, relation in zip(doc, tags, [1, 1, 4, 4, 1], relations, strict=True):
        token.tag_, token.head, token.dep_ = tag, doc[head], relation
    return doc


@pytest.fixture(scope="module")
def parser(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parser")
    nlp = spacy.blank("xx")
    nlp.add_pipe("test_splice_parser")
    nlp.to_disk(folder)
    return str(folder)


def test_the_command_takes_a_parser(parser, tmp_path):
    pytest.importorskip("xgboost")
    corpus, output = tmp_path / "in.conll", tmp_path / "out.conllu"
    rows = "0 Ann (1)\n1 sold _\n2 her (1)\n3 old _\n4 boat _\n"
    corpus.write_text(f"#begin document (a)\n{rows}#end document\n")
    assert main(["add-singletons", str(corpus), "--parser", parser, "-o", str(output)]) == 0
    chains = [[(m.start, m.end) for m in e.mentions] for e in read_corpus(output)[0].entities]
    assert chains == [[(0, 1), (2, 3)], [(2, 5)]]


def test_unfit_pipelines_are_refused(parser, document, tmp_path):
    documents = [document("Ann got her old boat")]
    for name, message in [
        (parser, "gives Universal Dependencies"),
        ("blank:xx", "needs a tagger and a dependency parser"),
        (str(tmp_path / "absent"), "spacy download en_core_web_sm"),
    ]:
        with pytest.raises(ValueError, match=message):
            list(parse_documents(documents, name))
