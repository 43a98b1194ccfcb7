"""One table of the named entities of many Docs."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from spacy.attrs import ORTH, SPACY
from spacy.tokens import Doc

from ..annotation.extensions import hints_of
from ..annotation.view import view_of
from ..annotation.wordings import wordings_of
from ..models.description import find_weights, read_description
from ..models.identity.clustering import by_score, cluster
from ..models.identity.likeness import core_of
from ..models.identity.profiles import Profile, Row, plain_name, profiles_of
from ..records.hints import Hint

_NO_WORD = re.compile(r"[\W_]+")


@dataclass(frozen=True, slots=True)
class CorpusEntity:
    """One referent in many Docs. `entities` are pairs of a Doc's position and an `Entity.id`."""

    id: str
    name: str
    label: str | None
    aliases: list[str]
    roles: list[str]
    entities: list[tuple[int, int]]


def link_entities(docs: Iterable[Doc], *, weights: str | Path = "default") -> list[CorpusEntity]:
    """Join the entities that have a proper name across Docs, those in the most Docs first.

    docs: Resolved Docs, in any order. They are read once, and not kept.
    weights: The bundled model or the folder whose learnt score is used. No encoder is loaded.
    """
    if isinstance(docs, Doc | str):
        raise TypeError("Expected several Docs. Pass a list of them, or nlp.pipe(texts).")
    return link_tables(map(_table, docs), identity_score(weights))


def identity_score(weights: str | Path) -> Mapping[str, float]:
    """That of the weights, or the default's if they have none."""
    own = read_description(find_weights(str(weights))).calibration.identity
    return own or read_description(find_weights("default")).calibration.identity


def link_tables(
    tables: Iterable[tuple[Sequence[Row], Sequence[Hint]]], score: Mapping[str, float]
) -> list[CorpusEntity]:
    """From each document's entities and hints."""
    positions = {
        profile: position
        for position, (rows, hints) in enumerate(tables)
        for profile in profiles_of(rows, hints)
    }
    identities = [own.members for own in cluster(list(positions), by_score(score))]
    identities.sort(key=lambda members: -len({member.setting for member in members}))
    return list(_corpus_entities(identities, positions))


def _table(doc: Doc) -> tuple[list[Row], Sequence[Hint]]:
    if not isinstance(doc, Doc):
        raise TypeError(f"Expected Docs, not {type(doc).__name__}. Pass nlp.pipe(texts).")
    # `doc.text` makes a Token of every word, which would take a fifth of the time.
    strings = doc.vocab.strings
    text = "".join(
        [strings[key] + " " * space for key, space in doc.to_array([ORTH, SPACY]).tolist()]
    )
    entities, rows = view_of(doc).entities, []
    wordings = wordings_of(doc)
    for entity in entities:
        mentions = [(text[s.start_char : s.end_char], s.start_char) for s in entity.mentions]
        aliases = entity.aliases if wordings.may_have_name(entity.mentions) else ()
        rows.append(Row(entity.id, entity.label, aliases, aliases and entity.roles, mentions))
    return rows, hints_of(doc)


def _corpus_entities(
    identities: Iterable[list[Profile]], positions: Mapping[Profile, int]
) -> Iterator[CorpusEntity]:
    taken: Counter[str] = Counter()
    for members in identities:
        aliases = _commonest_first(alias for member in members for alias in member.aliases)
        name = _usual_full_name(members)
        stem = _NO_WORD.sub("-", " ".join(plain_name(name))).strip("-") or "entity"
        taken[stem] += 1
        yield CorpusEntity(
            stem if taken[stem] == 1 else f"{stem}_{taken[stem]}",
            name,
            next(iter(_commonest_first(member.label for member in members if member.label)), None),
            [name, *(alias for alias in aliases if alias != name)],
            _commonest_first(role for member in members for role in member.roles),
            sorted((positions[member], member.id) for member in members),
        )


def _usual_full_name(members: Sequence[Profile]) -> str:
    """The commonest name of several words, if it is no rarity, so that one slip renames nobody."""
    if len(members) == 1:
        return members[0].aliases[0]
    uses = Counter(member.aliases[0] for member in members)
    full = [name for name in uses if len(core_of(plain_name(name))) > 1]
    is_person = members[0].label == "person"
    fair = [name for name in full if is_person or 10 * uses[name] >= len(members)]
    return max(fair or uses, key=uses.__getitem__)


def _commonest_first(values: Iterable[str]) -> list[str]:
    return [value for value, _ in Counter(values).most_common()]
