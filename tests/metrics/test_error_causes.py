import json
import subprocess
import sys

import pytest
from metrics.documents import document

from spacy_anaphora.cli import main
from spacy_anaphora.corpus import write_corpus
from spacy_anaphora.metrics.error_report import error_report
from spacy_anaphora.metrics.syntax import syntax_of_words
from spacy_anaphora.records import Word
from spacy_anaphora.splice.syntax import find_syntax

# Each word's form, tag, governor, relation and parse bit.
ROWS = [
    row.split()
    for row in """
    The DT 2 det (TOP(S(NP(NP*
    Leeds NNP 2 compound *
    vet NN 7 nsubj *)
    , , 5 punct *
    who WP 5 nsubj (SBAR(WHNP*)
    smiled VBD 2 acl:relcl (S(VP*)))
    , , 5 punct *)
    told VBD 7 root (VP*
    young JJ 9 amod (NP*
    farmers NNS 7 iobj *)
    a DT 11 det (NP*
    story NN 7 obj *)
    from IN 14 case (PP*
    no DT 14 det (NP*
    notes NNS 7 obl *)))
    . . 7 punct *))
    """.strip().splitlines()
]
TEXT = " ".join(row[0] for row in ROWS)


def with_syntax(key, source):
    for word, (_, tag, head, relation, bit) in zip(key.words, ROWS, strict=True):
        word.xpos = tag
        if source == "dependencies":
            word.head, word.deprel = int(head), relation
        else:
            word.parse = bit
    return key


def singletons(spans):
    return document({str(number): [span] for number, span in enumerate(spans)}, text=TEXT)


def causes(report):
    return {(cause, kind) for cause, own in report["causes"].items() for kind in own["by_kind"]}


@pytest.mark.parametrize("source", ["dependencies", "parse bits"])
@pytest.mark.parametrize(
    ("key", "response", "expected"),
    [
        ([1], [], ("nested", "missed_mention")),
        ([7], [], ("verbal", "missed_mention")),
        ([(10, 12)], [(10, 15)], ("attachment", "wrong_boundary")),
        ([(10, 15)], [(10, 12)], ("attachment", "wrong_boundary")),
        ([(13, 15)], [(13, 16)], ("punctuation", "wrong_boundary")),
        ([], [(14, 16)], ("punctuation", "extra_mention")),
        ([(0, 3)], [(0, 6)], ("relative_clause", "wrong_boundary")),
        ([(0, 3)], [(0, 3), (0, 7)], ("relative_clause", "extra_mention")),
        ([], [(13, 15)], ("generic", "extra_mention")),
        ([], [(8, 10)], ("generic", "extra_mention")),
        ([], [(10, 12)], None),
        ([(8, 10)], [], None),
        ([(0, 3)], [(1, 3)], None),
    ],
)
def test_both_kinds_of_tree_tell_the_same_cause(source, key, response, expected):
    keys = [with_syntax(singletons(key), source)]
    report = error_report(
        keys, [singletons(response)], singletons=True, examples=1, syntax=find_syntax(keys, None)
    )
    assert sum(kind["count"] for kind in report["errors"].values()) == 1
    assert causes(report) == ({expected} if expected else set())
    assert report["documents_without_trees"] == 0


def test_spacys_relations_and_a_cycle():
    rows = [("tale", 0, "ROOT"), ("of", 0, "prep"), ("Oz", 1, "pobj"), ("told", 0, "relcl")]
    rows += [("a", 5, "prep"), ("b", 4, "pobj")]
    syntax = syntax_of_words([Word(form, head=head, deprel=rel) for form, head, rel in rows])
    assert (syntax.prepositional_starts, syntax.relative_starts) == ({1, 4}, {3})


def test_broken_parse_bits_are_left_out_with_a_warning(caplog):
    key = with_syntax(singletons([]), "parse bits")
    key.words[-1].parse = "*"
    (syntax,) = find_syntax([key], None)
    assert not syntax.has_tree
    assert "never closed" in caplog.text


@pytest.fixture
def files(tmp_path):
    key, response, trees = (str(tmp_path / name) for name in ("k.conll", "r.conll", "d.ptb"))
    write_corpus([singletons([(0, 3), 7])], key)
    write_corpus([singletons([(0, 6)])], response)
    with open(trees, "w") as file:
        file.writelines(bit.replace("*", f"({tag} {form})") for form, tag, _, _, bit in ROWS)
    return key, response, trees


def test_the_command_says_when_it_lacks_trees(files, capsys):
    assert main(["errors", *files[:2]]) == 0
    assert "Documents without trees: 1" in capsys.readouterr().out
    assert main(["errors", *files[:2], "--trees", files[2]]) == 0
    printed = capsys.readouterr().out
    rows = [line.split() for line in printed.splitlines()]
    assert ["verbal", "1", "0", "0"] in rows
    assert ["other", "0", "0", "0"] in rows
    assert "[The Leeds vet , who smiled]" in printed.partition("Cause: relative clause")[2]


def test_trees_need_no_heavy_library(files):
    program = (
        "import sys; from spacy_anaphora.cli import main; main(sys.argv[1:]);"
        "assert not {'torch', 'spacy', 'scipy', 'xgboost'} & sys.modules.keys()"
    )
    command = [sys.executable, "-c", program, "errors", *files[:2], "--trees", files[2], "--json"]
    report = json.loads(subprocess.check_output(command))
    assert causes(report) == {("verbal", "missed_mention"), ("relative_clause", "wrong_boundary")}
