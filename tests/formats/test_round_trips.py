"""Seeded random documents keep, through each format, all that it can hold."""

import random
import re
from itertools import pairwise

import pytest

from spacy_anaphora.formats import write_corpus
from spacy_anaphora.records import Document, Entity, Group, Mention, NonReferring, Sentence, Word

FORMS = ["a", "Zoë", "(", ")", "#", "_", "-", "|", "1", "=", '"', "\\", "猫", "😀", "n't", "*"]
RICH = ["conllu", "conllua", "jsonl"]
FORMATS = [*RICH, "conll2012", "jsonlines"]


def nested_spans(rng, start, end):
    if rng.random() < 0.5:
        yield start, end
    if end - start > 1:
        middle = rng.randrange(start + 1, end)
        yield from nested_spans(rng, start, middle)
        yield from nested_spans(rng, middle, end)


def random_document(seed, *, tangled=False):
    """Its mentions nest and keep to their sentences, unless they are `tangled`."""
    rng = random.Random(seed)
    edges = sorted({0, *rng.sample(range(1, 25), 3)})
    document = Document(f"doc{seed}", [], leading_space=rng.choice(["", " \n"]))
    document.partial, document.genre = rng.random() < 0.3, rng.choice(["", "news"])
    spans = []
    for start, end in pairwise(edges):
        document.sentences.append(Sentence(start, end, rng.choice(["", "Ann", "Bo"])))
        for _ in range(start, end):
            space = rng.choice([" ", " ", "", "\n\n", "\t\u00a0"])
            document.words.append(Word(rng.choice(FORMS), space, "be", "X", "NN", start, "dep"))
        spans += nested_spans(rng, start, end)
    if tangled:
        spans += [sorted(rng.sample(range(edges[-1] + 1), 2)) for _ in range(8)]
    if rng.random() < 0.2:
        document.sentences = []
    entities = {}
    for start, end in sorted(set(map(tuple, spans))):
        gapped = tangled and end - start > 2 and rng.random() < 0.5
        parts = ((start, start + 1), (start + 2, end)) if gapped else ()
        mention = Mention(start, end, parts, end - 1, rng.choice(["", "person", "a-b (c|d)%"]))
        if rng.random() < 0.15:
            document.non_referring.append(NonReferring(mention, rng.choice(["idiom", "expletive"])))
        else:
            entities.setdefault(rng.choice(["1", "e1", "a b", "x-y", "07"]), []).append(mention)
    document.entities = [Entity(name, sorted(found)) for name, found in entities.items()]
    for name in list(entities)[2:]:
        members = tuple(rng.sample([other for other in entities if other != name], 2))
        start = rng.choice(entities[name]).start
        document.groups.append(
            Group(name, members, max(m for m in entities[name] if m.start == start))
        )
    return document


def labels(document):
    return sorted((m, m.label) for entity in document.entities for m in entity.mentions)


@pytest.mark.parametrize("format", FORMATS)
def test_what_a_format_holds_survives(format, through, outline):
    documents = [random_document(seed) for seed in range(100)]
    for before, after in zip(documents, through(documents, format), strict=True):
        assert (after.name, after.sentences) == (before.name, before.sentences)
        assert outline(after) == outline(before) | ({} if format in RICH else {"groups": []})
        if format in RICH:
            assert (after.text, after.words) == (before.text, before.words)
            assert (after.partial, after.genre) == (before.partial, before.genre)
            assert labels(after) == labels(before)
        if format in ("conllua", "jsonl"):
            assert after.non_referring == before.non_referring


def test_jsonl_holds_any_mention(through):
    documents = [random_document(seed, tangled=True) for seed in range(100)]
    assert through(documents, "jsonl") == documents


@pytest.mark.parametrize("format", ["conllu", "conllua", "conll2012"])
def test_tangled_mentions_are_kept_or_counted_but_never_changed(format, through, caplog):
    def held(document):
        mentions = [m for entity in document.entities for m in entity.mentions]
        if format == "conllua":
            mentions += [item.mention for item in document.non_referring]
        return {Mention(m.start, m.end) if format == "conll2012" else m for m in mentions}

    for seed in range(100):
        caplog.clear()
        before = random_document(seed, tangled=True)
        (after,) = through([before], format)
        assert held(after) <= held(before)
        counts = re.findall(r"mentions that [a-z ]+\((\d+)\)", caplog.text)
        assert len(held(before) - held(after)) == sum(map(int, counts))


def test_conllua_holds_mentions_that_cross(through, outline):
    documents = [random_document(seed, tangled=True) for seed in range(100)]
    assert list(map(outline, through(documents, "conllua"))) == list(map(outline, documents))


def test_udapi_finds_the_same_mentions(tmp_path, through, load_in_udapi):
    documents = [random_document(seed, tangled=True) for seed in range(100)]
    write_corpus(documents, tmp_path / "out.conllu")
    theirs = [
        sorted([word.form for word in mention.words] for mention in entity.mentions)
        for entity in load_in_udapi(tmp_path / "out.conllu")
    ]
    ours = [
        sorted([w.form for a, b in m.pieces for w in document.words[a:b]] for m in entity.mentions)
        for document in through(documents, "conllu")
        for entity in document.entities
    ]
    assert sorted(theirs) == sorted(ours)
