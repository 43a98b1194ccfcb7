"""Groups in speech, with the default weights."""

import pytest
import spacy

from spacy_anaphora import doc_from_transcript, doc_from_turns, resolve_text
from spacy_anaphora.annotation.stamps import STAGES

PLANS = [
    ("Ann", "Bo, I have booked a table for the two of us."),
    ("Bo", "Good. We should leave at six, Ann."),
    ("Ann", "Yes, we can take my car."),
]
OFF = [("Bo", "The car is packed."), ("Cy", "I have the tickets."), ("Ann", "You two should go.")]


def speakers(doc):
    return {
        mention.start: sorted(member.speaker for member in plural.members)
        for plural in doc._.plural_entities
        for mention in plural.entity.mentions
    }


def test_you_two_are_the_hearers_though_one_is_never_mentioned(nlp):
    assert list(speakers(nlp(doc_from_turns(nlp, OFF))).values())[:1] == [["Bo", "Cy"]]


def test_a_transcript_gives_the_same_members(nlp):
    doc = nlp(doc_from_transcript(nlp, "\n".join(map(": ".join, OFF))))
    assert list(speakers(doc).values())[:1] == [["Bo", "Cy"]]


def test_each_speakers_we_is_one_group(nlp):
    doc = nlp(doc_from_turns(nlp, PLANS))
    wes = [token for token in doc if token.lower_ == "we"]
    assert [speakers(doc).get(token.i) for token in wes] == [["Ann", "Bo"]] * 2
    assert wes[0]._.entity == wes[1]._.entity


def test_a_sure_we_is_rewritten(nlp):
    text = resolve_text(nlp(doc_from_turns(nlp, PLANS)), first_second_person=True)
    assert "Ann and Bo should leave" in text or "Bo and Ann should leave" in text


def test_a_companys_we_has_no_members(nlp):
    turns = [
        ("Customer", "Do you ship to Norway?"),
        ("Agent", "Yes. At Tarn Outdoor, we ship to all of Europe, and our delivery is free."),
    ]
    assert not nlp(doc_from_turns(nlp, turns))._.plural_entities


def test_three_pipes_and_a_batch_give_the_same_groups(nlp):
    apart = spacy.blank("en")
    for stage in STAGES:
        apart.add_pipe(stage)

    def groups(doc):
        return [
            (p.anaphor.start, [m.id for m in p.members], p.scores) for p in doc._.plural_entities
        ]

    together = apart.pipe(doc_from_turns(apart, turns) for turns in (OFF, PLANS))
    alone = (nlp(doc_from_turns(nlp, turns)) for turns in (OFF, PLANS))
    assert list(map(groups, together)) == list(map(groups, alone))


@pytest.mark.parametrize("opening", ["", "The town has a harbour and a small museum. " * 40])
def test_only_a_speech_tag_names_a_member_after_the_anaphor(nlp, opening):
    doc = nlp(opening + "John met Mary. They left. Later Peter phoned Susan.")
    (plural,) = (own for own in doc._.plural_entities if own.anaphor.text == "They")
    assert [member.name for member in plural.members] == ["John", "Mary"]


def test_a_quoted_you_is_not_its_speaker(nlp):
    doc = nlp('Bo and Cy waited. Ann looked at Bo, and then at Cy. "You two should go," she said.')
    assert "Ann" not in {m.name for plural in doc._.plural_entities for m in plural.members}
