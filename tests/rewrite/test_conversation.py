"""A conversation's turns, on entities that a stand-in for the pipes gives by their words."""

import pytest
import spacy

from spacy_anaphora import Conversation


def linking(*chains, score=1.0):
    """A pipeline in which the phrases of each chain are one entity. It notes each Doc's length."""
    nlp = spacy.blank("en")
    name, nlp.sizes = f"link_{id(nlp)}", []

    @spacy.Language.component(name)
    def link(doc):
        nlp.sizes.append(len(doc))
        for number, chain in enumerate(chains, 1):
            spans = (
                doc[i : i + size]
                for i in range(len(doc))
                for size in (1, 2)
                if i + size <= len(doc)
            )
            own = [span for span in spans if span.text in chain]
            doc.spans[f"coref_clusters_{number}"] = own
            scores = [1.0] + [score] * (len(own) - 1)
            doc.spans[f"coref_clusters_{number}"].attrs["scores"] = scores
        return doc

    nlp.add_pipe(name)
    return nlp


@pytest.mark.parametrize(
    ("first", "chain", "question", "expected"),
    [
        (
            "Tell me about Lisbon.",
            ["Lisbon", "there"],
            "What can I eat there?",
            "What can I eat in Lisbon?",
        ),
        (
            "Tell me about Lisbon.",
            ["Lisbon", "there"],
            "How do I get there?",
            "How do I get to Lisbon?",
        ),
        (
            "Try the library.",
            ["the library", "there"],
            "Is it far from there?",
            "Is it far from the library?",
        ),
        ("Try Oslo.", ["Oslo", "there"], "What is it like there?", "What is it like in Oslo?"),
        ("Try Oslo.", ["Oslo", "there"], "Is it cold over there?", "Is it cold in Oslo?"),
        ("Try Oslo.", ["Oslo", "there"], "What lies beyond there?", "What lies beyond Oslo?"),
        ("You could use Redis.", ["Redis", "that"], "Is that free?", "Is Redis free?"),
        ("Pick Rust or Go.", ["Rust", "the former"], "Is the former fast?", "Is Rust fast?"),
        (
            "Pick Rust or Go.",
            ["Rust", "it"],
            "I like Rust, but is it fast?",
            "I like Rust, but is it fast?",
        ),
        ("Tell me about Lisbon.", ["Lisbon"], "Is there a metro?", "Is there a metro?"),
    ],
)
def test_a_follow_up_stands_alone(first, chain, question, expected):
    chat = Conversation(linking(chain))
    assert chat.add("assistant", first) == first
    assert chat.add("user", question) == expected


@pytest.mark.parametrize(
    ("answer", "expected"), [("Both work.", "Is Go fast?"), ("Go beats Rust.", "Is Rust fast?")]
)
def test_the_latter_is_the_second_of_a_pair_unless_their_order_has_changed(answer, expected):
    chat = Conversation(linking(["Rust", "the latter"], ["Go"]))
    chat.add("user", "Shall I learn Rust or Go?")
    chat.add("assistant", answer)
    assert chat.add("user", "Is the latter fast?") == expected


@pytest.mark.parametrize(
    ("speaker", "score", "expected"),
    [("user", 0.7, "the pump"), ("assistant", 0.8, "it"), ("assistant", 0.9, "the pump")],
)
def test_the_askers_own_topic_needs_less_confidence(speaker, score, expected):
    chat = Conversation(linking(["the pump", "it"], score=score))
    chat.add(speaker, "Look at the pump.")
    assert chat.add("user", "Can I mend it?") == f"Can I mend {expected}?"


@pytest.mark.parametrize(("pronoun", "expected"), [("it", "Rex"), ("he", "he")])
def test_without_a_link_it_is_read_again_among_the_askers_own_turns(pronoun, expected):
    nlp = linking(["Rex", pronoun])

    @spacy.Language.component("misled_by_answers")
    def unlink(doc):
        if "vet" in doc.text:
            del doc.spans["coref_clusters_1"]
        return doc

    nlp.add_pipe("misled_by_answers")
    chat = Conversation(nlp)
    chat.add("user", "Look at Rex.")
    chat.add("assistant", "Call a vet.")
    assert chat.add("user", f"Is {pronoun} ill?") == f"Is {expected} ill?"


def test_a_turn_that_points_to_nothing_is_read_once():
    nlp = linking(["Rex", "it"])
    chat = Conversation(nlp)
    chat.add("user", "Look at Rex.")
    chat.add("assistant", "Call a vet.")
    assert chat.add("user", "Thanks a lot.") == "Thanks a lot."
    assert len(nlp.sizes) == 3


def test_a_name_outlasts_the_turns_that_are_remembered_at_a_steady_cost():
    nlp = linking(["Lisbon", "it"])
    chat = Conversation(nlp)
    chat.add("user", "Tell me about Lisbon.")
    for _ in range(20):
        chat.add("assistant", "Yes. " * 500)
        assert chat.add("user", "Is it warm?") == "Is Lisbon warm?"
    assert max(nlp.sizes[-6:]) == max(nlp.sizes[-36:-30])
