import io
import sys
from collections import namedtuple

import pytest
import spacy
from spacy.language import Language

from spacy_anaphora.annotation.stamps import MENTIONS, NON_REFERRING, PLURALS, Writer, cluster_key
from spacy_anaphora.cli import main

Result = namedtuple("Result", "status out err")

OWNERS = {"Ann": "Ann", "she": "Ann", "She": "Ann", "Tom": "Tom", "He": "Tom", "They": "They"}


@Language.component("ann_and_tom")
def ann_and_tom(doc):
    """A resolver that knows two people, and takes "I" for whoever speaks."""
    assert not doc._.discourse_entities and not any(t.dep for t in doc), "gold is visible"
    if "POISON" in doc.text:
        raise ValueError("this text is refused")
    speakers = {t.i: turn.label_ for turn in doc.spans.get("speakers", ()) for t in turn}
    entities = {}
    for token in doc:
        if owner := speakers.get(token.i) if token.text == "I" else OWNERS.get(token.text):
            entities.setdefault(owner, []).append(doc[token.i : token.i + 1])
    writer = Writer(doc, "ann_and_tom")
    for number, spans in enumerate((s for s in entities.values() if len(s) > 1), 1):
        writer.write(cluster_key(number), spans, scores=[1.0] + [0.75] * (len(spans) - 1))
    writer.write(MENTIONS, sorted(span for spans in entities.values() for span in spans))
    writer.write(NON_REFERRING, [])
    if entities.keys() >= {"Ann", "Tom", "They"}:
        members = [(entities[name][0].start, entities[name][0].end) for name in ("Ann", "Tom")]
        group = {"members": members, "scores": [0.9, 0.8], "kind": "split"}
        writer.write(PLURALS, entities["They"][:1], groups=[group])
    return doc


@pytest.fixture(scope="session")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("ann_and_tom")
    return nlp


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.delenv("NO_COLOR", raising=False)


@pytest.fixture
def resolve(nlp, monkeypatch, capsys):
    """Run the command with the small resolver, which is built only once."""
    monkeypatch.setattr(spacy, "load", lambda name: nlp)

    def run(*arguments, stdin=None):
        if stdin is not None:
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        status = main(["resolve", *arguments, "--model", "ann_and_tom"])
        return Result(status, *capsys.readouterr())

    return run
