"""Follow-up questions, with the head of the bundled weights."""

import json
import shutil

import pytest
import spacy

from spacy_anaphora import Conversation, resolve_follow_up
from spacy_anaphora.defaults import BUNDLED_WEIGHTS
from spacy_anaphora.follow_ups import resolver
from spacy_anaphora.follow_ups.head import head_from
from spacy_anaphora.models.storage import FOLLOW_UPS
from spacy_anaphora.training.__main__ import main

LAPTOPS = ["Which laptops do you recommend?", ">The Tarn 14 and the Keldor Air."]
LISTED = [
    "Which laptops do you recommend?",
    ">Options:\n\n1. **Tarn 14**: light.\n2. **Keldor Air**: sturdy.\n3. **Mox Pro**: fast.",
]
LISBON = [
    "Tell me about Lisbon.",
    ">Lisbon is the capital of Portugal and lies on the river Tagus. The Romans called it Olisipo, "
    "and the Moors ruled it for four centuries. It was rebuilt by the Marquis of Pombal after the "
    "earthquake of 1755. Today it is known for trams, tiles and fado, which is sung in Alfama.",
]
GOUT = ["What is gout?", "What are the main symptoms?"]


def messages(*turns):
    """An answer starts with ">"."""
    return [
        {"role": "assistant" if turn.startswith(">") else "user", "content": turn.lstrip(">")}
        for turn in turns
    ]


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (GOUT, "What are the main symptoms of gout?"),
        (
            ["Tell me about Porto.", "Are there any music festivals?"],
            "Are there any music festivals in Porto?",
        ),
        (["Tell me about Porto.", "When was the city founded?"], "When was Porto founded?"),
        (
            [
                "Tell me about the history of umbrellas.",
                "Why do the British call it a brolly?",
                "What came before them?",
            ],
            "What came before umbrellas?",
        ),
        (
            [
                "Which plant milk has the most protein?",
                ">Soy milk has the most. Oat and almond milk have less.",
                "Can I make it at home?",
            ],
            "Can I make soy milk at home?",
        ),
        ([*LAPTOPS, "How heavy is the second one?"], "How heavy is the Keldor Air?"),
        ([*LAPTOPS, "Which is cheaper?"], "Which is cheaper, the Tarn 14 or the Keldor Air?"),
        ([*LISTED, "How heavy is the second laptop?"], "How heavy is Keldor Air?"),
        ([*LISTED, "Which is cheapest?"], "Which is cheapest, Tarn 14, Keldor Air or Mox Pro?"),
        (
            [*LAPTOPS, "Which of them is lighter?"],
            "Which of the Tarn 14 and the Keldor Air is lighter?",
        ),
        ([*LISBON, "What is the population?"], "What is the population of Lisbon?"),
        ([*LISBON, "How big is the city?"], "How big is Lisbon?"),
        ([*LISBON, "How long is the river?"], "How long is the river Tagus?"),
        (
            ["Tell me about Hamlin oranges.", "Where do oranges grow best?"],
            "Where do Hamlin oranges grow best?",
        ),
        (["Shall I learn Rust or Go?", ">Both work.", "Is the latter fast?"], "Is Go fast?"),
        (["Tell me about Porto.", ">It is a city."], "Porto is a city."),
    ],
)
def test_a_follow_up_stands_alone(nlp, turns, expected):
    assert resolve_follow_up(nlp, messages(*turns)).text == expected


@pytest.mark.parametrize(
    "turn",
    [
        "Thanks a lot.",
        "ok",
        "Have a nice day!",
        "What is the capital of Peru?",
        "Is Porto safe?",
        "",
        "?",
        "`it`",
        "\n",
    ],
)
def test_a_turn_that_needs_nothing_stays(nlp, turn):
    chunk = resolve_follow_up(nlp, messages("Tell me about Porto.", turn))
    assert (chunk.text, chunk.edits) == (turn, [])


@pytest.mark.parametrize("noun", ["king", "earthquake"])
def test_an_ordinal_with_a_noun_of_its_own_is_no_item_of_a_list(nlp, noun):
    chunk = resolve_follow_up(nlp, messages(*LISBON, f"What about the first {noun}?"))
    assert f"the first {noun}" in chunk.text


def test_one_never_stands_for_a_named_place(nlp):
    turns = messages("Tell me about Porto.", "What about the second one?")
    assert "the second one" in resolve_follow_up(nlp, turns, min_confidence=0).text


def test_a_plural_in_the_place_of_it_gets_its_verb(nlp):
    turns = messages("I bought new headphones.", "It's too loud.")
    assert resolve_follow_up(nlp, turns, min_confidence=0.05).text == "New headphones are too loud."


def test_the_head_does_without_the_links_of_a_ranker_of_another_design(fast, monkeypatch):
    monkeypatch.setattr(resolver, "ranker_of", lambda nlp: None)
    assert resolve_follow_up(fast, messages(*GOUT)).text == "What are the main symptoms of gout?"


def test_a_name_from_the_middle_of_an_answer_is_taken_up(nlp):
    text = resolve_follow_up(nlp, messages(*LISBON, "When did he die?")).text
    assert text in {"When did Pombal die?", "When did the Marquis of Pombal die?"}


def test_he_is_never_a_place(nlp):
    turns = messages("Tell me about Lisbon.", ">It was rebuilt by Pombal.", "When did he die?")
    assert resolve_follow_up(nlp, turns).text == "When did Pombal die?"


@pytest.mark.parametrize("model", ["fast", "large"])
def test_the_other_models_have_the_head(request, model):
    chunk = resolve_follow_up(request.getfixturevalue(model), messages(*GOUT))
    assert chunk.text == "What are the main symptoms of gout?"


def test_an_edit_has_its_place_its_entity_and_a_confidence_that_can_be_asked_for(nlp):
    chunk = resolve_follow_up(nlp, messages(*GOUT))
    (edit,) = chunk.edits
    assert (edit.old_start, edit.old_end, edit.new_text) == (26, 26, " of gout")
    assert [own.main.text for own in chunk.entities if own.id == edit.entity_id] == ["gout"]
    assert not resolve_follow_up(nlp, messages(*GOUT), min_confidence=1).edits


def test_a_very_long_message_keeps_its_offsets(nlp):
    turn = "We have talked for so long now. " * 200 + "Is it safe?"
    chunk = resolve_follow_up(nlp, messages("Tell me about Porto.", turn), min_confidence=0)
    assert [turn[edit.old_start : edit.old_end] for edit in chunk.edits] == ["it"]
    assert chunk.text.startswith(turn[:-8]) and chunk.text.endswith(" safe?")


def test_a_conversation_encodes_each_turn_once_and_agrees_with_the_function(fast, monkeypatch):
    turns = messages(*LAPTOPS, "How heavy is the second one?", ">It is light.", "Is it loud?")
    expected = [resolve_follow_up(fast, turns[: i + 1]).text for i in range(len(turns))]
    encoded, encode = [], resolver.encode
    monkeypatch.setattr(
        resolver, "encode", lambda nlp, new: encoded.extend(new) or encode(nlp, new)
    )
    chat = Conversation(fast)
    assert [chat.add(turn["role"], turn["content"]) for turn in turns] == expected
    assert encoded == [turn["content"] for turn in turns]


def test_a_saved_pipeline_holds_the_head_and_builds_it_only_when_it_is_used(fast, tmp_path):
    fast.to_disk(tmp_path)
    head_from.cache_clear()
    loaded = spacy.load(tmp_path)
    loaded("Ann left. She was late.")
    assert head_from.cache_info().currsize == 0
    assert resolve_follow_up(loaded, messages(*GOUT)) == resolve_follow_up(fast, messages(*GOUT))


def test_weights_without_the_head_rewrite_pronouns_and_can_be_given_one(fast, project, tmp_path):
    weights, corpus, written = (tmp_path / name for name in ("weights", "corpus", "written"))
    shutil.copytree(BUNDLED_WEIGHTS / "fast", weights, ignore=shutil.ignore_patterns(FOLLOW_UPS))
    nlp = spacy.blank("en")
    nlp.add_pipe("split_antecedent", config={"weights": str(weights)})
    turns = messages("Who was Ada Byron?", "When did she die?")
    assert resolve_follow_up(nlp, turns).text == "When did Ada Byron die?"
    assert not resolve_follow_up(nlp, messages(*GOUT)).edits

    corpus.mkdir()
    written.mkdir()
    chats = (project / "assets/follow-ups/questions.txt").read_text(encoding="utf-8").split("\n\n")
    (written / "few.txt").write_text("\n\n".join(chats[:25]), encoding="utf-8")
    (written / "calibration.txt").write_text("What is tar?\nIs {it|tar} hot?", encoding="utf-8")
    row = {"History": ["Ada", "Life"], "QuAC_dialog_id": "a", "Question_no": 1}
    row |= {"Question": "Did she wed?", "Rewrite": "Did Ada wed?"}
    (corpus / "canard-dev.json").write_text(json.dumps([row]))
    pairs = [("What is tin?", "What is tin?"), ("Is it soft?", "Is tin soft?")]
    topic = {"turn": [{"raw_utterance": a, "manual_rewritten_utterance": b} for a, b in pairs]}
    for year in ("2019-first-15", "2020", "2022"):
        (corpus / f"cast-{year}.json").write_text(json.dumps([topic]))
    assert main(["follow-ups", str(weights), str(corpus), str(written), str(weights)]) == 0
    nlp = spacy.blank("en")
    nlp.add_pipe("split_antecedent", config={"weights": str(weights)})
    assert "gout" in resolve_follow_up(nlp, messages(*GOUT), min_confidence=0.3).text


def test_a_damaged_head_is_refused():
    with pytest.raises(ValueError, match="damaged"):
        head_from((BUNDLED_WEIGHTS / "fast" / FOLLOW_UPS).read_bytes()[:-9])
