import json
from pathlib import Path

import pytest

from spacy_anaphora.formats import FormatError, format_documents, read_corpus
from spacy_anaphora.formats.jsonl import to_json
from spacy_anaphora.records import Group, Mention, NonReferring, Sentence

PAIR = {"text": "Ann met Tom. They left.", "entities": {"a": [[0, 3]], "c": [[13, 17]]}}


def forms(document):
    return " ".join(word.form for word in document.words)


def test_text_and_offsets_are_enough(data):
    walk, cafe = read_corpus(data / "notes.jsonl")
    assert forms(walk) == "Ann met Tom . They did n't stay , as it rained ."
    assert walk.sentences == []
    assert walk.groups == [Group("c", ("a", "b"), Mention(4, 5))]
    assert walk.non_referring == [NonReferring(Mention(10, 11))]
    assert cafe.text == "Zoë's café shut.\n\nShe wept."
    assert cafe.entities[0].mentions == [Mention(0, 2), Mention(5, 6)]
    assert cafe.words[0].line == 2


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("John’s dogs can't, won't; cannot!", "John ’s dogs ca n't , wo n't ; can not !"),
        ('"Dr. O\'Neil paid $1,200.50..."', '" Dr. O\'Neil paid $ 1,200.50 ... "'),
        ("the U.S. girls' well-known toys--so", "the U.S. girls ' well - known toys -- so"),
        ("Mail a@b.org (https://b.org/x).", "Mail a@b.org ( https://b.org/x ) ."),
        ("I'd've gone. So did I. We're", "I 'd 've gone . So did I . We 're"),
    ],
)
def test_tokens_follow_the_treebanks(read, text, words):
    assert forms(read(json.dumps({"text": text}))[0]) == words


def test_whitespace_survives_and_is_never_a_word(read):
    text = "\n  One\u00a0two \t\r\n three\u2028"
    (document,) = read(json.dumps({"text": text, "entities": {"a": [[2, 7]]}}))
    assert (forms(document), document.text) == ("One two three", text)
    assert to_json(document)["entities"] == {"a": [[3, 6]]}


def test_an_offset_inside_a_word_splits_it_with_a_warning(read, caplog):
    (document,) = read(json.dumps({"text": "They left", "entities": {"a": [[0, 3]]}}))
    assert forms(document) == "The y left"
    assert "line 1: offset 3 falls inside a word, 'The|y left'" in caplog.text


def test_optional_fields(read):
    turns = [{"span": [13, 23], "speaker": "Bo"}]
    tokens = ["Ann", "met", "Tom.", "They", "left."]
    extra = {"tokens": tokens, "speakers": turns, "partial": True, "url": "u"}
    (document,) = read(json.dumps([PAIR | extra], indent=2))
    assert forms(document) == " ".join(tokens)
    assert document.sentences == [Sentence(0, 3), Sentence(3, 5, "Bo")]
    written = to_json(document)
    assert (written["version"], written["partial"], written["url"]) == (1, True, "u")


def test_details_of_a_deleted_mention_are_reported(read, caplog):
    details = [{"entity": e, "span": [0, 3], "label": "person"} for e in ("a", "gone")]
    (document,) = read(json.dumps(PAIR | {"details": details}))
    assert document.entities[0].mentions[0].label == "person"
    assert 'ignored 1 "details"' in caplog.text


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "this release reads 1"),
        ({"text": 5}, "must be a string"),
        ({"entities": {"a": [[0, 99]]}}, "<= 23, the length of the text"),
        ({"entities": {"a": [0, 3]}}, r"must be \[start, end\]"),
        ({"entities": {"a": [[3, 4]]}}, "only whitespace"),
        ({"entities": {"a": []}}, "has no mentions"),
        ({"groups": [{"entity": "c", "members": ["a", "b"]}]}, "unknown entity, 'b'"),
        ({"groups": [{"entity": "c", "members": ["c"]}]}, "members that differ"),
        ({"groups": [{"entity": "c", "members": ["a"], "kind": "x"}]}, "not one of split"),
        ({"groups": [{"entity": "c", "members": ["a"], "anaphor": [0, 3]}]}, "not a mention"),
        ({"non-referring": []}, 'rename it to "non_referring"'),
        ({"tokens": [[0, 7], [8, 23]]}, "inside a token"),
        ({"tokens": ["Ann", "Tom"]}, "no token covers ' met '"),
        ({"sentences": [[0, 12], [8, 23]]}, "overlap"),
        ({"lemmas": ["a"]}, 'needs "tokens"'),
    ],
)
def test_bad_fields(read, change, cause):
    with pytest.raises(FormatError, match=f"line 3: .*{cause}"):
        read(f"{json.dumps(PAIR)}\n\n{json.dumps(PAIR | change)}\n")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "a",}', "not valid JSON"),
        ('{"text": "a", "entities": {"a": [[0, 1]], "a": [[0, 1]]}}', "comes twice"),
        ('{"text": "\\ud800"}', "half of a character"),
        pytest.param('{"text": ' + "[" * 100_000, "nested too deeply", id="deep"),
        ('{"sentences": [["a"]], "clusters": [[[0, 1]]]}', "the number of tokens"),
        ('{"sentences": [["a"]], "speakers": [["x", "y"]]}', "2 speakers for 1 tokens"),
        ('{"sentences": [["a"]], "subtoken_map": [0]}', "word pieces"),
    ],
)
def test_bad_lines(read, line, cause):
    with pytest.raises(FormatError, match=f"line 1: .*{cause}"):
        read(line)


def test_e2e_coref(data):
    (chat,) = read_corpus(data / "chat.jsonlines")
    assert chat.entities[0].mentions == [Mention(0, 2), Mention(3, 4)]
    assert chat.sentences == [Sentence(0, 3, "A"), Sentence(3, 5)]


@pytest.mark.parametrize(
    "line",
    [
        {"tokens": ["The", "cat", "ate", "it"], "clusters": [[[0, 1], [3, 3]]]},
        {"text": "The cat ate it", "clusters": [[[0, 7], [12, 14]]]},
        {"text": "The cat ate it", "clusters": [[[0, 7], None, [12, 14]], [None]]},
        {"text": ["The", "cat", "ate", "it"], "clusters": [[[0, 2], [3, 4]]]},
        {"tokens": ["The", "cat", "\n", "ate", " ", "it"], "clusters": [[[0, 2], [5, 5], [4, 4]]]},
        {
            "tokens": ["The", "cat", "ate", "it"],
            "clusters_token_offsets": [[[0, 1], [3, 3]]],
            "clusters_char_offsets": None,
            "clusters_token_text": [["The cat", "it"]],
        },
        {
            "text": "The cat ate it",
            "sentences": [["The", "cat", "ate", "it"]],
            "clusters": [[[2, 2]]],
            "clusters_token_offsets": [[[0, 1], [3, 3]]],
        },
        {
            "sentences": [["The", "cat", "ate", "it"]],
            "clusters": [[[2, 2]]],
            "predicted_clusters": [[[0, 1], [3, 3]]],
        },
    ],
)
def test_other_shapes_of_jsonlines(read, line):
    (document,) = read(json.dumps(line))
    assert forms(document) == "The cat ate it"
    assert [entity.mentions for entity in document.entities] == [[Mention(0, 2), Mention(3, 4)]]


def test_a_null_mention_is_counted(read, caplog):
    read(json.dumps({"text": "It", "clusters": [[[0, 2], None]]}))
    assert "line 1: mentions that are null or hold no word: 1" in caplog.text


def test_written_jsonlines_always_have_sentences_and_speakers(read):
    (line,) = format_documents(read(json.dumps({"text": "It sat"})), "jsonlines")
    assert json.loads(line)["sentences"] == [["It", "sat"]]
    assert json.loads(line)["speakers"] == [["-", "-"]]


@pytest.mark.parametrize("part", [0, 2])
def test_a_conll_document_has_e2e_corefs_name_and_gets_its_header_back(read, part):
    header = f"#begin document (tale); part {part:03d}\n"
    (line,) = format_documents(read(header + "tale 0 0 It (1)\n#end document"), "jsonlines")
    assert json.loads(line)["doc_key"] == f"tale_{part}"
    assert next(format_documents(read(line), "conll2012")).startswith(header)


def test_the_example_in_the_manual(read, caplog):
    manual = (Path(__file__).parents[2] / "docs" / "formats.md").read_text(encoding="utf-8")
    (document,) = read(manual.split("```json\n")[1].split("```")[0])
    assert document.groups == [Group("c", ("a", "b"), Mention(4, 5))]
    assert document.words[document.non_referring[0].mention.start].form == "it"
    assert not caplog.text
