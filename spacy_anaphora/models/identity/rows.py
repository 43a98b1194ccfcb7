"""A text's entities as the rows of a table, from which their profiles are made."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from ...annotation.naming import entity_type, name_entity
from ...text.names import Wording
from ..decisions import Decision, pronoun_of
from ..passage import Passage
from .profiles import Row


def entity_rows(
    passage: Passage,
    decisions: Sequence[Decision],
    wordings: Mapping[int, Wording],
    part: Iterable[int],
) -> list[Row]:
    """The entities, as far as a `part` of the decisions has them. An id is their `cluster`."""
    reading, text = passage.reading, passage.reading.text
    entities: dict[int, list[int]] = {}
    for i in part:
        if (entity := decisions[i].cluster) is not None:
            entities.setdefault(entity, []).append(i)
    rows = []
    for entity, own in entities.items():
        mentions = [decisions[i] for i in own]
        phrases = [
            (" ".join(text.words[slice(*m.bounds)]), reading.places.starts[m.bounds[0]])
            for m in mentions
        ]
        said = [wordings.get(i) for i in own]
        if any(wording and wording.name for wording in said):
            label = entity_type([mention.entity_type for mention in mentions], said)
            naming = name_entity(said, [pronoun_of(text, mention) for mention in mentions], label)
            rows.append(Row(entity, label, naming.aliases, naming.roles, phrases))
        else:
            rows.append(Row(entity, None, (), (), phrases))
    return rows


def outer_names(
    decisions: Sequence[Decision], wordings: Mapping[int, Wording]
) -> dict[int, Wording]:
    """Without the "Ann Lee" in "Ann Lee of Acme". No entity has one mention inside another."""
    named = [i for i, wording in wordings.items() if wording.name]
    nested = {
        inner
        for outer, inner in pairwise(named)
        if decisions[inner].bounds[1] <= decisions[outer].bounds[1]
        and wordings[inner].name in wordings[outer].name
    }
    return {i: wording for i, wording in wordings.items() if i not in nested}
