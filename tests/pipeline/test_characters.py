"""Joining by name in a long text, given the ranker's decisions."""

import re
from dataclasses import replace
from types import SimpleNamespace

import pytest
import spacy
import torch

from spacy_anaphora.annotation.stamps import SPEAKER_HEAD
from spacy_anaphora.dialogue import doc_from_turns
from spacy_anaphora.linking.corpus_entities import identity_score
from spacy_anaphora.models.decisions import Decision
from spacy_anaphora.models.identity import long_texts
from spacy_anaphora.models.identity.joining import join_by_score
from spacy_anaphora.text.reading import read

NLP = spacy.blank("en")
MENTION = re.compile(r"\{(\w) ([^}]*)\}")


def only(score):
    return pytest.mark.parametrize("join", [score], indirect=True)


@pytest.fixture(params=["learnt score", "plain score"])
def join(request, monkeypatch):
    score = identity_score("default") if request.param == "learnt score" else {}
    monkeypatch.setattr(long_texts, "_LEAST_MENTIONS", 0)

    def entities(*turns, threshold=0.4, layer=None, changes=None, vectors=None):
        """In "{a Ann} met {b Bo}", the ranker links each mention to the last with its letter."""
        source = "\n".join(turn if isinstance(turn, str) else turn[1] for turn in turns)
        if isinstance(turns[0], str):
            doc = NLP(MENTION.sub(r"\2", source))
        else:
            doc = doc_from_turns(NLP, [(who, MENTION.sub(r"\2", said)) for who, said in turns])
        reading, decisions, chains = read(doc), [], {}
        for i, mark in enumerate(MENTION.finditer(source)):
            start = mark.start() - 4 * i
            bounds = reading.bounds(doc.char_span(start, start + len(mark[2])))
            head = bounds[1] - 1 - mark[2].endswith("'s")
            is_name = reading.text.words[head][0].isupper() and mark[2] not in {"I", "He", "His"}
            chain = chains.setdefault(mark[1], [])
            antecedent = chain[-1] if chain else None
            chain.append(i)
            decisions.append(Decision(bounds, head, is_name, "person", chain[0], antecedent))
        for i, fields in (changes or {}).items():
            decisions[i] = replace(decisions[i], **fields)
        words = torch.tensor([(vectors or {}).get(word, (0.0,) * 3) for word in reading.text.words])
        network = SimpleNamespace(
            calibration=SimpleNamespace(identity=score), layers={SPEAKER_HEAD: layer}
        )
        passage = SimpleNamespace(reading=reading, words=words, hints=())
        join_by_score(network, passage, decisions, {}, threshold)
        letters = {}
        return "".join(letters.setdefault(d.cluster, "abcdefg"[len(letters)]) for d in decisions)

    return entities


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("{a Ada Finch} met {b Tom}. {a Ada} sat, and {a she} ate. {d Miss Finch} left.", "abaaa"),
        ("{a Tom} sat, and {a he} ate. {a Ned} saw {a him}. {a Ned} left.", "aabbb"),
        ("{a Tom} sat. Then {b a stranger} said that {b he} was {b Tom}.", "aaaa"),
        ('{a I} met {b Tom}. "{b I} ran." So {b my} hat fell.', "abba"),
        ("{a John Hale Jr.} came. {a Hale} sat. {c John Hale, Jr.} left.", "aaa"),
        ("{a Baron Holt} came. Then {b the Baron} sat.", "aa"),
        ("{a Baron Holt} came. {b Baron Vole} came. Then {c the Baron} sat.", "abc"),
        ("{a Harriet Vole} came. {a Harrie} sat.", "aa"),
        ("{a Margaret Vole} came. {a Mary} sat.", "ab"),
        ("{a Frederick Vole} came. {b Freddy} sat.", "ab"),
    ],
)
def test_names_rejoin_their_character(join, source, expected):
    assert join(source) == expected


@pytest.mark.parametrize(
    "source",
    [
        "{a Mr. Finch} sat. {b Mrs. Finch} sat. {c Miss Finch} sat.",
        "{a Sir Hugo Bell} sat. {b Sir Ned Bell} sat. {c Bell} sat.",
        "{a Mr. Hale} came with {a his} son, {b Mr. George Hale}. {b George} sat. {a Mr. Hale}.",
        "{a Mr. Hale} came. {a His} eldest son {b George Hale} sat. {a Mr. Hale} ate.",
        "{a Mr. Hale} came. {b George Hale}, {a his} nephew, sat.",
        "{a George Hale} was the son of {b Mr. Hale}.",
        "{a Mr. Hale} and {b George} came. {b George Hale} sat.",
        "{a Mr. Hale} and {b Mr. George Hale} came.",
        "{a Mr. Hale} wrote to {b Mr. George Hale}.",
        "{a Edrin Vole II} built it. {b Edrin Vole III} sold it. {a Vole II} was dead.",
        "{a Edrin Vole I} built it. {b Edrin Vole V} sold it.",
        "{a John Hale, Sr.} built it. {b John Hale, Jr.} sold it.",
        "{a John Hale} built it. {b John Hale Jr.} sold it.",
        "{a Anton J. Reve} built it. {b Anton P. Reve} sold it.",
        "{a George Hale} built it. {b Mrs. George Hale} sold it.",
        "{a John Hale} built it. {a His} son {b John Hale} sold it, as {b he} had to.",
        "{a Hugo Bell} sat. {a Bell} ate. {b Ned Bell} sat. {b Bell} ate. {b Bell} left.",
        "{a I} am {a Ann}. {a I} sing. {b I} am {b Tom}. {b I} dance.",
    ],
)
def test_people_whom_the_text_keeps_apart_stay_apart(join, source):
    assert join(source) == "".join(letter for letter, _ in MENTION.findall(source))


def father_and_son(times):
    return "{a George Hale} came. " + "{b Mr. Hale} sat. {a George} ate. " * times


def test_two_forms_that_are_both_usual_in_the_narration_are_two_people(join):
    assert join(father_and_son(20))[:3] == "aba"


@only("plain score")
@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("{a Ada Finch} met {b Tom}. {c Ada} sat, and {c she} ate. {d Miss Finch} left.", "abaaa"),
        ("{a I} met {b Tom}." + ' "Hello, {c Ned}."' * 5 + ' "Are {c you} in?"', "abaaaaaa"),
        ("{a John Hale Jr.} came. {b Hale} sat. {c John Hale, Jr.} left.", "aaa"),
        ("{a Harriet Vole} came. {a Harrie} sat. {b Harrie Vole} left.", "aaa"),
        (father_and_son(3), "a" * 7),
    ],
)
def test_without_a_learnt_score_names_need_no_link(join, source, expected):
    """The learnt one holds it against two names that the ranker saw side by side, and left."""
    assert join(source) == expected


def test_wrong_links_do_not_add_up_over_a_long_text(join):
    scene = "{a Mr. Hale} sat. {b Mr. Vole} ate. " * 20 + "{b Mr. Hale} left. "
    assert join(scene * 15)[:2] == "ab"


@only("learnt score")
@pytest.mark.parametrize(
    ("new", "like", "expected"), [(0.05, "Ann", "abaa"), (0.05, "Eve", "abbb"), (1, "", "abcc")]
)
def test_a_chain_that_the_ranker_doubts_goes_to_the_one_it_resembles(join, new, like, expected):
    source = "{a Ann} met {b Eve}. Then {c the girl} hid {c her} hat."
    changes = {0: {"probability": 1.0}, 2: {"probability": new}}
    vectors = {"Ann": (1.0, 0, 0), "Eve": (0, 0, 1.0)}
    vectors |= dict.fromkeys(["girl", "her"], vectors.get(like, (0, 1.0, 0)))
    assert join(source, threshold=0.3, changes=changes, vectors=vectors) == expected


@only("learnt score")
def test_a_name_that_links_to_a_group_does_not_take_it(join):
    source = "{a Ann} sat. {b The others} ate, and {b they} left. {b Ann} left. {a Ann} slept."
    changes = {1: {"is_plural": True, "is_name": False, "probability": 1}, 2: {"is_plural": True}}
    assert join(source, changes=changes) == "abbaa"


@only("plain score")
@pytest.mark.parametrize(("threshold", "expected"), [(0.4, "aabbaa"), (0.6, "aabbcc")])
def test_a_chain_of_pronouns_goes_to_the_last_of_its_gender(join, threshold, expected):
    source = (
        "{a Ann} sat, as {a she} does. {b Tom} ate, as {b he} does. So {c she} hid {c her} hat."
    )
    assert join(source, threshold=threshold) == expected


def test_a_wrong_link_does_not_join_a_named_relative(join):
    assert join("{a Mr. Hale's} son {a George Hale} sat.") == "ab"


def test_a_high_threshold_stops_joins_by_name(join):
    assert join("{a Tom} sat. {b Tom} left.", threshold=0.99) == "ab"


@pytest.mark.parametrize("threshold", [0.4, 0.99])
@pytest.mark.parametrize("labels", [("Ann", "Tom"), ("judge", "doctor")])
def test_two_speakers_are_never_one(join, labels, threshold):
    turns = [(label, "{a I} agree.") for label in labels * 4]
    assert join(*turns, threshold=threshold) == "ab" * 4


def test_a_speaker_keeps_the_name_of_their_label(join):
    turns = ("Tom", "Go on, {a Ann}."), ("Ann Lee", "{a I} will.")
    assert join(*turns) == "aa"


def hearing(*probabilities):
    """A speaker head for which each quotation's candidates, nearest first, hear it so surely."""

    def predict(inputs):
        states = torch.zeros(*inputs[0].listed.shape, inputs[0].listed.shape[1])
        states[:, 0, : len(probabilities)] = torch.tensor(probabilities)
        return states

    return SimpleNamespace(predict=predict)


@pytest.mark.parametrize(("head", "is_joined"), [(hearing(0, 1), True), (hearing(1, 0), False)])
def test_a_name_that_is_often_called_joins_whoever_hears_it(join, head, is_joined):
    scene = '{a Ann} sat, and {a she} sewed. "Come in, {b Miss Lee}." So {b she} did. '
    assert join(scene * 8, layer=head) == ("aaaa" if is_joined else "aabb") * 8


@only("plain score")
@pytest.mark.parametrize(
    ("called", "calls", "head", "is_joined"),
    [
        ("Miss Lee", 3, hearing(0.1, 0.9), True),
        ("Miss Lee", 2, hearing(0.0, 1.0), False),
        ("Miss Lee", 6, hearing(0.6, 0.4), False),
        ("Mr. Lee", 3, hearing(0.1, 0.9), False),
        ("Miss Lee", 3, None, False),
    ],
    ids=["heard", "seldom called", "heard by nobody", "another gender", "no speaker head"],
)
def test_a_name_that_is_only_called_joins_whoever_hears_it(join, called, calls, head, is_joined):
    scene = f'{{a Ann}} sat, and {{a she}} sewed. "Come in, {{b {called}}}." '
    assert join(scene * calls, layer=head) == ("aaa" if is_joined else "aab") * calls
