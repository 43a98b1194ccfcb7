import re

import pytest
import spacy
from spacy.tokens import Doc

from spacy_anaphora import annotation, records
from spacy_anaphora.output.rewrite import resolve_text
from spacy_anaphora.text.grammar.prose import Prose

_MARK = re.compile(r"\{(\w+) |\}")


@pytest.fixture(scope="session")
def english_nlp():
    return spacy.blank("en")


@pytest.fixture(scope="session")
def marked(english_nlp):
    """Make a Doc from text in which `{a the fox}` is a mention of entity a.

    `groups` maps an entity to its members, and entity `x` is non-referring. `tags` are Penn tags.
    `prepare(nlp, text)` makes the Doc, if it is no plain text.
    """

    def make(source, groups=None, tags=None, prepare=None):
        text, mentions = _parse(source)
        if prepare:
            return _with_entities(prepare(english_nlp, text), mentions)
        tokens = english_nlp.make_doc(text)
        words = [records.Word(token.text, token.whitespace_) for token in tokens]
        entities = {}
        for name, start, end in sorted(mentions, key=lambda mention: (mention[1], -mention[2])):
            span = tokens.char_span(start, end, alignment_mode="expand")
            entities.setdefault(name, []).append(records.Mention(span.start, span.end))
        document = records.Document(
            "test",
            words,
            non_referring=[records.NonReferring(mention) for mention in entities.pop("x", [])],
            entities=[records.Entity(name, found) for name, found in entities.items()],
            groups=[
                records.Group(name, tuple(members), entities[name][0])
                for name, members in (groups or {}).items()
            ],
        )
        doc: Doc = annotation.to_doc(document, english_nlp.vocab)
        assert doc.text == text
        for token, tag in zip(doc, tags.split(), strict=True) if tags else ():
            token.tag_ = tag
        return doc

    return make


@pytest.fixture(scope="session")
def check(marked):
    """Assert the rewriting of marked text, in which `{a he>Tom}` says what a mention becomes,
    and `<are>is>` what other words become. Everything else must stay as it is.

    `details` are what the ranker would record, the same for every mention.
    """

    def check(source, groups=None, tags=None, prepare=None, details=None, **options):
        change = re.compile(r"\{(\w+) ([^{}>]*)>([^{}]*)\}|<([^<>]*)>([^<>]*)>")
        before = change.sub(lambda m: f"{{{m[1]} {m[2]}}}" if m[1] else m[4], source)
        after = _parse(change.sub(lambda m: m[3] if m[1] else m[5], source))[0]
        doc = marked(before, groups, tags, prepare)
        for name, value in (details or {}).items():
            cluster = next(own for key, own in doc.spans.items() if key.startswith("coref_"))
            cluster.attrs |= {name: [value] * len(cluster), "scores": [1.0] * len(cluster)}
        assert resolve_text(doc, **options) == after

    return check


def _with_entities(doc, mentions):
    """Each mention is written as the pipes write one, from its words."""
    text, clusters = Prose(doc), {}
    for name, start, end in sorted(mentions, key=lambda mention: (mention[1], -mention[2])):
        words = [i for i, word in enumerate(text.words) if start <= word.start < end]
        clusters.setdefault(name, []).append(text.reading.span((words[0], words[-1] + 1)))
    for number, spans in enumerate(clusters.values(), start=1):
        doc.spans[f"coref_clusters_{number}"] = spans
    return doc


def _parse(source):
    pieces, opened, mentions = [], [], []
    done = length = 0
    for mark in _MARK.finditer(source):
        pieces.append(source[done : mark.start()])
        length += mark.start() - done
        done = mark.end()
        if mark[1]:
            opened.append((mark[1], length))
        else:
            mentions.append((*opened.pop(), length))
    return "".join(pieces) + source[done:], mentions
