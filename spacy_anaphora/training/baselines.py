"""The split-antecedent baselines of Yu et al. 2021, section 6.1."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..english import word_set
from ..records import Document, Entity, Group, Mention

_PLURAL_PRONOUNS = word_set("they their them we our us")


def baselines(responses: Sequence[Document]) -> Iterator[tuple[str, list[Document]]]:
    """The responses with guessed groups: each new plural pronoun takes singular entities."""
    options = [list(_anaphors(response)) for response in responses]
    chance = random.Random(0)

    def choose(nearest: list[str], size: int | None) -> tuple[str, ...]:
        if size is None:
            return tuple(chance.sample(nearest, min(chance.randint(2, 5), len(nearest))))
        return tuple(nearest[:size])

    for size in (2, 3, 4, 5, None):
        guesses = [
            replace(
                response, groups=[Group(e.id, choose(ids, size), e.mentions[0]) for e, ids in own]
            )
            for response, own in zip(responses, options, strict=True)
        ]
        yield f"recent_{size}" if size else "random", guesses


def _anaphors(document: Document) -> Iterator[tuple[Entity, list[str]]]:
    """Each entity that starts with a plural pronoun, and earlier singular ones, nearest first."""

    def words(mention: Mention) -> str:
        return " ".join(word.form for word in document.words[mention.start : mention.end])

    def looks_plural(text: str) -> bool:
        is_plural_noun = (
            text.islower() and text.endswith("s") and len(text) > 3 and text[-2].isalpha()
        )
        return text.lower() in _PLURAL_PRONOUNS or (is_plural_noun and not text.endswith("ss"))

    singular = sorted(
        (mention.start, entity.id)
        for entity in document.entities
        if not any(looks_plural(words(mention)) for mention in entity.mentions)
        for mention in entity.mentions
    )
    for entity in document.entities:
        first = entity.mentions[0]
        if words(first).lower() in _PLURAL_PRONOUNS:
            nearest = dict.fromkeys(name for start, name in singular[::-1] if start < first.start)
            if len(nearest) >= 2:
                yield entity, list(nearest)
