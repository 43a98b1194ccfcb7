import pytest

from spacy_anaphora.formats import FormatError
from spacy_anaphora.splice.sources import read_trees

PLAIN = "(ROOT (S (NP (NNP Zoë))\n(VP (VBD left))))\n"


def shape(tree):
    return [(node.label, node.start, node.end, node.word) for node in tree.nodes]


@pytest.mark.parametrize(
    "data",
    [
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        PLAIN.replace("\n", "\r\n").encode(),
        PLAIN.replace(" ", "\n\t").encode(),
        PLAIN.replace("ROOT", "").encode(),
        PLAIN.replace("ROOT", "TOP").encode(),
        ("*x* A notice (c) *x*\n# sent_id = 1\n(())\n" + PLAIN).encode(),
        "(S(NP(NNP Zoë))(VP(VBD left)))".encode(),
        "( (S (NP-SBJ-1 (NNP Zoë)) (VP=2 (VBD left) (S (NP (-NONE- *-1))))) )".encode(),
    ],
)
def test_spellings_of_one_tree_agree(data, tree, tmp_path):
    (tmp_path / "a.ptb").write_bytes(data)
    assert [shape(found) for found in read_trees(tmp_path / "a.ptb")] == [shape(tree(PLAIN))]


def test_function_tags_are_kept_and_indices_are_not(tree):
    phrase = tree("(NP-LOC-PRD-2 (NN home))").nodes[1]
    assert (phrase.label, phrase.functions) == ("NP", ["LOC", "PRD"])


def test_escaped_words_are_restored(tree):
    found = tree(r"(NP (-LRB- -LRB-) (NN cat-LRB-s-RRB-) (CD 1\/2) (#" + "\n#))")
    assert [leaf.word for leaf in found.leaves] == ["(", "cat(s)", "1/2", "#"]
    assert found.leaves[0].label == "-LRB-"


def test_depth_is_not_limited_by_recursion(tree):
    assert len(tree("(NP " * 3000 + "(NN dog)" + ")" * 3000).nodes) == 3002


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PLAIN + "(S (NP (NN a))\n" + PLAIN, "line 3: the tree that begins here is never closed"),
        (PLAIN + ")", "line 3: this bracket closes nothing"),
        ("Sentence 1\n" + PLAIN, "line 1: 'Sentence' lies outside any tree"),
        ("(NP (DT a)\ndog)", "line 2: the word 'dog' has no tag"),
        ("(NP a (NN dog))", "line 1: the word 'a' has no tag"),
        ("(NP (dog))", "line 1: the bracket of 'dog' needs a tag and a word"),
        ("\n", "the file holds no tree"),
        ("#begin document (a)\na 0 0 Hi UH - - -\n#end document", "line 2: 'Hi' needs both"),
        ("#begin document (a)\na 0 0 Hi UH * - -\n#end document", "line 2: .* is in no tree"),
    ],
)
def test_errors_name_the_file_the_line_and_the_cause(text, message, tmp_path):
    (tmp_path / "bad.ptb").write_text(text)
    with pytest.raises(FormatError, match=f"bad.ptb[,:] {message}"):
        read_trees(tmp_path / "bad.ptb")


def test_parse_bits_give_the_same_tree_as_brackets(tree, tmp_path):
    (tmp_path / "a.conll").write_text(
        "#begin document (a); part 000\n"
        "a 0 0 Bees NNS (TOP(S(NP*) - - - - * -\n"
        "a 0 1 hum VBP (VP*) - - - - * -\n"
        "a 0 2 :) SYM *)) - - - - * -\n\n#end document\n"
    )
    expected = tree("(S (NP (NNS Bees)) (VP (VBP hum)) (SYM :-RRB-))")
    assert [shape(found) for found in read_trees(tmp_path / "a.conll")] == [shape(expected)]
