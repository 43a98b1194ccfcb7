"""Whom "we" and "you" stand for, apart from trained weights."""

import pytest
import spacy
import torch

from spacy_anaphora import doc_from_turns
from spacy_anaphora.models.classes import ENTITY_TYPES
from spacy_anaphora.models.heads import Mentions
from spacy_anaphora.models.parties.cast import party_pronouns, speaker_entities
from spacy_anaphora.models.parties.features import party_tables
from spacy_anaphora.models.parties.module import PartyScorer
from spacy_anaphora.models.parties.party import Party, pooled
from spacy_anaphora.models.parties.regrouping import by_members
from spacy_anaphora.text.reading import read

NLP = spacy.blank("en")


def mentions(*turns):
    """In "Ann: 1/we_both left", the mention "we both" is of entity 1."""
    spans, entities, plain, size = [], [], [], 0
    for speaker, _, said in (turn.partition(": ") for turn in turns):
        words = []
        for entity, _, own in (word.rpartition("/") for word in said.split()):
            if entity:
                spans.append((size, size + own.count("_") + 1))
                entities.append(int(entity))
            words += own.split("_")
            size += own.count("_") + 1
        plain.append((speaker, " ".join(words)))
    return Mentions(read(doc_from_turns(NLP, plain)).text, torch.empty(0), spans, entities)


def tables_of(*batch):
    pronouns = [party_pronouns(own.text, own.spans) for own in batch]
    return party_tables(batch, pronouns, [ENTITY_TYPES.index("person")] * 99)


def party(speaker, *others, probability=0.9, **settled):
    people = dict.fromkeys([speaker, *others], probability)
    return Party(probability, people, frozenset([speaker]), **settled)


def test_which_mentions_have_a_party():
    own = mentions(
        "Ann: 0/We saw 1/both_of_you , 2/one_of_us and 3/you_and_Tom in the 4/US .",
        'Bo: 5/You_two said " 6/we lost " .',
    )
    assert list(party_pronouns(own.text, own.spans)) == [0, 1, 5]


def test_a_monologue_has_none():
    own = mentions("Ann: 0/We left .")
    assert not party_pronouns(own.text, own.spans)


def test_a_speaker_is_known_by_saying_i_or_by_name():
    own = mentions("Ann Lee: 0/I see 1/Bo and 2/Tom .", "Bo Vane: Yes , 3/Ann .", "Cy: No .")
    assert speaker_entities(own) == {"Ann Lee": 0, "Bo Vane": 1}


def test_the_candidates_are_the_other_speakers_nearest_first_and_then_those_mentioned():
    tables, people = tables_of(
        mentions("Cy: Hello .", "Bo: Ask 0/Tom .", "Ann: 1/We know 2/Bo .", "Di: Good .")
    )
    assert people[tables.speakers[0]] == "Ann"
    assert [people[i] for i in tables.candidates[0] if i] == ["Bo", "Di", "Cy", 0]


def test_a_texts_features_do_not_depend_on_its_batch():
    own, other = mentions("Ann: 0/We left .", "Bo: 1/I know ."), mentions("Bo: 0/I", "Cy: 1/We")
    alone, together = tables_of(own)[0], tables_of(other, own, other)[0]
    assert torch.equal(alone.pairs[0], together.pairs[1])
    assert torch.equal(alone.own[0], together.own[1])


@pytest.mark.parametrize(
    ("pronoun", "others"), [("we_both", 1), ("you_two", 2), ("all_three_of_us", 2)]
)
@torch.no_grad()
def test_a_stated_count_is_kept_whatever_the_weights(pronoun, others):
    tables, _ = tables_of(mentions("Bo: Hi .", "Cy: Hi .", "Di: Hi .", f"Ann: 0/{pronoun} go ."))
    _, marginals = (
        PartyScorer(0, hidden=8, mention_width=4).eval().predict(torch.ones(1, 4), tables)
    )
    assert marginals.sum().item() == pytest.approx(others)


@torch.no_grad()
def test_you_is_no_group_where_only_one_could_hear():
    tables, _ = tables_of(mentions("Bo: Hi .", "Ann: 0/you go ."))
    group, _ = PartyScorer(0, hidden=8, mention_width=4).eval().predict(torch.ones(1, 4), tables)
    assert group.item() == 0


def test_pooling_keeps_what_the_words_settle():
    you = Party(0.9, {"Bo": 0.9, "Di": 0.8}, barred=frozenset(["Ann"]), size=2)
    parties = [party("Bo", "Ann", "Cy"), party("Bo", "Ann", "Di"), you]
    assert set(pooled(parties).members()) == {"Bo", "Di"}


def test_a_chain_is_cut_where_its_members_change_and_joined_where_they_return():
    own = mentions("Ann: 0/We left .", "Bo: 0/We did .", "Cy: 0/We stayed .", "Ann: 3/We won .")
    found = [party("Ann", "Bo"), party("Bo", "Ann"), party("Cy", "Di"), party("Ann", "Bo")]
    moved = by_members(own, dict(enumerate(found)), 0.5)
    assert [sorted(moved[i][0]) for i in range(4)] == [sorted(own.people) for own in found]


def test_an_unlikely_group_stays_as_the_ranker_has_it():
    own = mentions("Ann: 0/Acme grew , and 0/we hired .", "Bo: 2/We all die .")
    found = {1: party("Ann", "Bo", probability=0.6), 2: party("Bo", "Ann", probability=0.2)}
    assert not by_members(own, found, 0.5)


def test_a_party_joins_the_phrase_that_has_its_members():
    own = mentions("Ann: 1/Bo and 2/I left , and 3/we ate .", "Bo: Yes .")
    own = Mentions(own.text, own.words, [(0, 3), *own.spans], [0, *own.entities])
    assert by_members(own, {3: party("Ann", "Bo")}, 0.5)[3][0] == 0
