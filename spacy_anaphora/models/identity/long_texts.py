"""The profiles of a text that the ranker cannot see whole: one for each strand."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from ...text.names import Wording
from ..decisions import Decision
from ..passage import Passage
from .names import NARRATOR, Names
from .profiles import PERSON, Profile, Row, profiles_of
from .rows import entity_rows, outer_names
from .strands import VOICE, Strand, cut_strands
from .ties import tie_strands

if TYPE_CHECKING:
    from thinc.api import Model

# How sure it is that two mentions with one name are one entity.
SAME_NAME = 0.9
# Up to about here, the ranker sees every earlier mention, and its own decisions are better.
_LEAST_MENTIONS = 800
_BEINGS = ("person", "animal", "")


def is_long(decisions: Sequence[Decision]) -> bool:
    return len(decisions) >= _LEAST_MENTIONS


def strand_profiles(
    speaker_head: "Model | None",
    passage: Passage,
    decisions: list[Decision],
    wordings: Mapping[int, Wording],
    threshold: float,
) -> list[Profile]:
    """It cuts the `decisions`. A nameless thing or group has none, unless a name links to it."""
    text, ranked = passage.reading.text, [decision.cluster for decision in decisions]
    names = Names(text, decisions)
    apart = names.stated_apart()
    # A name that two people have says nothing. Who speaks is the user's word, and no guess.
    names.of = {
        i: name
        for i, name in names.of.items()
        if frozenset([name]) not in apart
        and (threshold <= SAME_NAME or (name[0] in NARRATOR and text.speakers[decisions[i].head]))
    }
    strands = cut_strands(text, decisions, names)
    wordings = outer_names(decisions, wordings)
    links = (decisions[i].antecedent for i in names.of)
    wanted = {decisions[link].cluster for link in links if link is not None}
    wanted.update(decisions[i].cluster for i, wording in wordings.items() if wording.name)
    part = [
        i
        for first, own in strands.items()
        if own.name
        or first in wanted
        or (decisions[first].entity_type in _BEINGS and not own.is_plural)
        for i in own.mentions
    ]
    rows = entity_rows(passage, decisions, wordings, part)
    rows = [_as_strand(row, strands[row.id], decisions) for row in rows]
    profiles = profiles_of(rows, passage.hints, apart, strands)
    tie_strands(speaker_head, passage, decisions, ranked, profiles)
    return profiles


def _as_strand(row: Row, strand: Strand, decisions: Sequence[Decision]) -> Row:
    if strand.form == VOICE:
        # It has its speaker's name, if any. A wrong "he" says nothing of the one who says "I".
        return Row(row.id, PERSON, strand.name[1:], (), [("I", 0)] * len(row.mentions))
    types = Counter(decisions[i].entity_type for i in strand.mentions)
    aliases = [" ".join(strand.name)] if strand.name else row.aliases
    return row._replace(label=row.label or types.most_common(1)[0][0] or None, aliases=aliases)
