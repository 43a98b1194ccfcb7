import re

import spacy

from spacy_anaphora.dialogue import doc_from_transcript, doc_from_turns
from spacy_anaphora.output.terminal import format_pretty


def test_text_and_table(story):
    assert format_pretty(story) == (
        "[Ann]#1 met [[her]#1 brother]#2 . [It]#expletive rained , so [they]#3=1+2 took [a bus] . "
        "[He]#2 paid for [her]#1 and [them]#3\n"
        "\n"
        "#1  3 mentions  Ann\n"
        "#2  2 mentions  the brother\n"
        "#3  2 mentions  they = Ann + the brother\n"
    )


def test_colour_adds_no_information(story):
    coloured = format_pretty(story, title="A", colour=True)
    assert "\x1b[36mAnn\x1b[0m" in coloured
    assert re.sub(r"\x1b\[\d+m", "", coloured) == format_pretty(story, title="A")


def test_a_crossing_mention_takes_braces(crossing):
    assert format_pretty(crossing).startswith("[a {b]#1 c}#2 [d]#1 [e]#2\n")


def test_a_member_that_is_mentioned_once_has_a_number(annotated):
    doc = annotated("Ann Tom they", [[(0, 1)], [(1, 2)], [(2, 3)]], groups={2: [0, 1]})
    assert format_pretty(doc).startswith("[Ann]#1 [Tom]#2 [they]#3=1+2\n")


def test_control_characters_are_spelt_out(annotated):
    doc = annotated("Ann\x1b[2J\r\n she\u202e\x9b", [[(0, 1), (1, 2)]], turns=[(0, 2, "B\x07")])
    view = format_pretty(doc, title="a\x1b]0;b")
    assert view.startswith("== a\\x1b]0;b ==\n<B\\x07> [Ann\\x1b[2J]#1\n[she\\u202e\\x9b]#1\n")
    assert view.replace("\n", "").isprintable()


def test_speakers_are_named_once():
    nlp = spacy.blank("en")
    turns = doc_from_turns(nlp, [("Al", "Alas."), ("Al", "Well."), ("Bo", "Yes.")])
    assert format_pretty(turns) == "<Al> Alas.\nWell.\n<Bo> Yes.\n"
    assert format_pretty(doc_from_transcript(nlp, "Al: Hi.\nBo: Yes.")) == "Al: Hi.\nBo: Yes.\n"


def test_no_text(annotated):
    assert format_pretty(annotated("")) == "\n"


def test_mentions_nest_to_any_depth(annotated):
    doc = annotated(" ".join(["a"] * 1500), [[(start, 1500) for start in range(1500)]])
    assert format_pretty(doc).startswith(" ".join(["[a"] * 1500) + "]#1" * 1500)
