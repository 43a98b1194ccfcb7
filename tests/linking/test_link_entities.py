"""Linking given entities, by the default's score. No model runs."""

import gc
import random
import re
import weakref

import pytest
import spacy

from spacy_anaphora import link_entities
from spacy_anaphora.annotation.results import Results, Scored, write_results
from spacy_anaphora.models.identity import clustering
from spacy_anaphora.models.identity.likeness import likeness
from spacy_anaphora.models.identity.profiles import plain_name
from spacy_anaphora.text.names import Wording

NLP = spacy.blank("en")
MENTION = re.compile(r"\{(\w+) ([^}]*)\}")
LABELS = {"p": "person", "o": "organization", "l": "place"}


def doc_of(source, hints=None):
    """In "{p1 Ann} lost {p1 her} hat", the letter gives the type."""
    doc, clusters, shift = NLP(MENTION.sub(r"\2", source)), {}, 0
    for mark in MENTION.finditer(source):
        start = mark.start() - shift
        span = doc.char_span(start, start + len(mark[2]), LABELS[mark[1][0]])
        clusters.setdefault(mark[1], []).append(span)
        shift += len(mark[1]) + 3
    for number, spans in enumerate(clusters.values(), 1):
        doc.spans[f"coref_clusters_{number}"] = spans
    if hints:
        doc._.known_entities = hints
    return doc


def positions(*sources, hints=None):
    linked = link_entities(doc_of(source, hints) for source in sources)
    return {own.id: [position for position, _ in own.entities] for own in linked}


AFFAIR = [
    "{o1 Norvane Oil Company} sued {o2 Petrolen}. {p1 Peter Alder}, {p1 its chief}, spoke.",
    "{p1 Mr Alder} said that {o1 Norvane} would beat {o2 Petrolen Ltd} soon.",
    "{o2 Petrolen} paid {o1 Norvane}, and {p1 Alder} thanked {p2 the judge}.",
    "{p1 Tom Alder} plays for {o1 Ashby Rovers}.",
    "{p1 Alder} scored for {o1 Ashby Rovers}.",
]


def test_an_affair_has_one_row_for_each_party():
    linked = {own.id: own for own in link_entities(map(doc_of, AFFAIR))}
    assert set(linked) == {"norvane-oil", "petrolen", "peter-alder", "tom-alder", "ashby-rovers"}
    alder = linked["peter-alder"]
    assert (alder.name, alder.label, alder.roles) == ("Peter Alder", "person", ["chief"])
    assert alder.aliases[0] == "Peter Alder"
    assert set(alder.aliases) == {"Peter Alder", "Mr Alder", "Alder"}
    assert alder.entities == [(0, 3), (1, 1), (2, 3)]
    assert linked["tom-alder"].entities == [(3, 1), (4, 1)]


def test_ids_do_not_depend_on_the_order():
    sources = [*AFFAIR, "{p1 Alder} left.", "{l1 Alder} is a village.", "{p1 Mrs Alder} came."]

    def table(order):
        linked = link_entities(doc_of(sources[i]) for i in order)
        return [
            (own.id, own.name, own.aliases, own.roles, {(order[i], n) for i, n in own.entities})
            for own in linked
        ]

    expected = table(range(len(sources)))
    assert len({row[0] for row in expected}) == len(expected)
    for seed in range(5):
        assert table(random.Random(seed).sample(range(len(sources)), len(sources))) == expected


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("{p1 Ann Lee}", "{p1 Tom Lee}"),
        ("{p1 Mr. Hale}", "{p1 Mrs. Hale}"),
        ("{p1 John Hale Jr.}", "{p1 John Hale Sr.}"),
        ("{p1 Sam Vask} said that {p1 he}", "{p1 Sam Vask} said that {p1 she}"),
        ("{p1 Paris Vask}", "{l1 Paris}"),
        ("{o1 Bank of Ashby}", "{o1 Bank of Kelvo}"),
    ],
)
def test_namesakes_stay_apart(one, other):
    assert list(positions(f"{one} left.", f"{other} left.").values()) in ([[0], [1]], [[1], [0]])


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("{p1 Peter Alder}", "{p1 Peter Alder}"),
        ("{p1 René Vask}", "{p1 Rene Vask}"),
        ("{o1 Kelvo Inc.}", "{o1 Kelvo}"),
        ("{o1 the Kelvo Water Board} in {l1 Ashby}", "{o1 the KWB} in {l1 Ashby}"),
    ],
)
def test_forms_of_one_name_are_joined(one, other):
    found = positions(f"We met {one} today.", f"It is news to {other} now.")
    assert list(found.values()) == [[0, 1]] * one.count("{")


def test_namesakes_with_other_roles_stay_apart_unless_their_texts_share_a_name():
    plumber = "{p1 John Smith}, {p1 a plumber}, met {p2 Ada Voss}. {p1 He} left."
    senator = "{p1 John Smith}, {p1 a senator}, met {p2 %s}. {p1 He} left."
    assert len(positions(plumber, senator % "Eve Moor")["john-smith"]) == 1
    assert positions(plumber, senator % "Ada Voss")["john-smith"] == [0, 1]


def test_an_office_that_serves_as_a_name_is_linked():
    doc = doc_of("{p1 The President} came. {p1 The President} spoke. {p1 The President} left.")
    mentions = [Scored(span.start, span.end) for span in doc.spans["coref_clusters_1"]]
    names = [(own, Wording("", "President")) for own in mentions]
    write_results(doc, Results(("cluster_ranker",), names=names), "cluster_ranker")
    assert [own.name for own in link_entities([doc])] == ["President"]


def test_a_surname_makes_no_bridge():
    found = positions("{p1 Ann Lee} left.", "{p1 Tom Lee} left.", "{p1 Lee} left.")
    assert found == {"ann-lee": [0], "tom-lee": [1], "lee": [2]}


def test_hints_hold():
    sources = "{p1 Carrie} left.", "{p1 Miss Madenda} left.", "{p1 Carrie Vask} left."
    hints = [{"names": ["Carrie", "Miss Madenda"]}, {"names": ["Carrie Vask"]}]
    assert sorted(positions(*sources, hints=hints).values()) == [[0, 1], [2]]


def test_docs_are_not_kept():
    alive = []

    def docs():
        for source in AFFAIR:
            gc.collect()
            assert sum(own() is not None for own in alive) <= 1
            alive.append(weakref.ref(doc := doc_of(source)))
            yield doc

    assert link_entities(docs())


def test_few_candidates_are_scored_however_many_share_a_name(monkeypatch):
    scored, evidence_on = [], clustering.evidence_on
    monkeypatch.setattr(
        clustering, "evidence_on", lambda *given: scored.append(1) or evidence_on(*given)
    )
    firsts = [f"A{a}{b}n" for a in "bcdfghjklm" for b in "aeiou"]
    found = positions(*(f"{{p1 {first} Lee}} left." for first in firsts), *["{p1 Lee} left."] * 50)
    assert all(len(found[f"{first.lower()}-lee"]) == 1 for first in firsts)
    assert len(scored) < 10 * 100


def test_no_names_and_wrong_input():
    assert link_entities([]) == link_entities([NLP(""), doc_of("{p1 She} left.")]) == []
    for wrong in (NLP("Ann"), ["Ann left."]):
        with pytest.raises(TypeError, match=r"nlp\.pipe"):
            link_entities(wrong)


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("U. S.", "US", "equal"),
        ("Mr. Lee", "Lee", "retitled"),
        ("Catharine Alan", "Catherine Alan", "respelt"),
        ("Daniel Vask", "Daniela Vask", "overlap"),
        ("John F. Hale", "John Hale", "middle"),
        ("J. Hale", "John Hale", "middle"),
        ("BoE", "Bank of England", "acronym"),
        ("Lee", "Ann Lee", "last"),
        ("Norvane", "Norvane Oil", "first"),
        ("Carrie", "Caroline", "pet"),
        ("Ann", "Tom", "none"),
    ],
)
def test_how_names_are_alike(one, other, expected):
    names = plain_name(one), plain_name(other)
    assert likeness(*names) == likeness(*reversed(names)) == expected
