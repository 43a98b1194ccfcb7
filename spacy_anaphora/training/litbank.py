"""LitBank as partly annotated fiction, with the project's labels of its groups."""

import json
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..corpus import read_corpus
from ..records import Document, Entity, Group, Mention, Scheme

_SCHEME = Scheme(boundaries=False)


def read_litbank(folder: Path, labels: Path, held_out: Collection[str]) -> list[Document]:
    """The labelled documents, but for those from the novels named in `held_out`."""
    documents = []
    for line in labels.read_text(encoding="utf-8").splitlines():
        labelled = json.loads(line)
        if labelled["document"].removesuffix("_brat") not in held_out:
            (document,) = read_corpus(folder / f"{labelled['document']}.conll")
            documents.append(_in_our_scheme(document, labelled["groups"]))
    return documents


def _in_our_scheme(document: Document, labels: list[dict[str, Any]]) -> Document:
    def with_possessive(mention: Mention) -> Mention:
        following = document.words[mention.end : mention.end + 1]
        is_possessive = any(word.form in ("'s", "’s") for word in following)
        is_pronoun = document.words[mention.end - 1].form.lower() in ("he", "she", "that", "who")
        return Mention(mention.start, mention.end + (is_possessive and not is_pronoun))

    groups = [
        Group(g["entity"], tuple(g["members"]), with_possessive(Mention(*g["anaphor"])), g["kind"])
        for g in labels
    ]
    needed = {entity for group in groups for entity in (group.entity, *group.members)}
    # Its singletons include predicates and appositions, which GUM would link.
    entities = [
        Entity(entity.id, list(dict.fromkeys(map(with_possessive, entity.mentions))))
        for entity in document.entities
        if len(entity.mentions) > 1 or entity.id in needed
    ]
    return replace(document, entities=entities, groups=groups, partial=True, scheme=_SCHEME)
