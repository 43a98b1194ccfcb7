"""What a long text says on whether two of its strands are one. Scores know the kinds by name."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import TYPE_CHECKING

from ...text import english
from ...text.words import Text
from ..decisions import Decision, pronoun_of
from ..passage import Passage
from .name_ties import name_ties
from .profiles import PERSON, Profile
from .resemblance import resemblances
from .strands import LEAST_TIE, Strand, Tie, add_tie

if TYPE_CHECKING:
    from thinc.api import Model

# A mention is compared with so many of the people before it, within so many words.
_RECENT, _REACH = 5, 300
_DESCRIBED_ALIKE = 3


def tie_strands(
    layer: "Model | None",
    passage: Passage,
    decisions: list[Decision],
    ranked: list[int | None],
    profiles: list[Profile],
) -> None:
    """Fills in the `ties` of their strands. `ranked` has each decision's cluster before the cut."""
    text = passage.reading.text
    strands = {own.id: own.strand for own in profiles if own.strand}
    people = {own.id: own for own in profiles if own.kind == PERSON}
    of_people = {first: strands[first] for first in people}
    for ties in (
        _by_links(decisions, strands),
        _by_neighbours(text, decisions, ranked, people),
        _by_gender(decisions, people),
        _by_descriptions(text, decisions, of_people),
        resemblances(passage, decisions, of_people),
        name_ties(layer, passage, decisions, of_people),
    ):
        for one, other, kind, amount in ties:
            if one != other and other in strands:
                if (own := strands[one].ties.get(other)) is None:
                    own = strands[one].ties[other] = strands[other].ties[one] = {}
                add_tie(own, kind, amount)


def _by_links(decisions: list[Decision], strands: Mapping[int, Strand]) -> Iterator[Tie]:
    """The ranker's links that were cut, and those that it nearly made."""
    for first, strand in strands.items():
        for i in strand.mentions:
            mention = decisions[i]
            is_linked = mention.antecedent is not None
            link = mention.antecedent if is_linked else mention.passed_over
            if link is not None and (other := decisions[link].cluster) is not None:
                tie = ("links", 1.0) if is_linked else ("passed over", 1 - mention.probability)
                yield first, other, *tie


def _by_neighbours(
    text: Text, decisions: list[Decision], ranked: list[int | None], people: Mapping[int, Profile]
) -> Iterator[Tie]:
    """Whether the ranker took those who are mentioned near each other for one or for two."""
    latest: dict[int, int] = {}
    for i, mention in enumerate(decisions):
        if (first := mention.cluster) is None or first not in people:
            continue
        own = people[first]
        latest.pop(own.id, None)
        recent = [
            (other, j)
            for other, j in islice(reversed(latest.items()), _RECENT)
            if mention.head - decisions[j].head <= _REACH
        ]
        latest[own.id] = i
        if own.strand and own.strand.name and not mention.is_name:
            continue
        for other, j in recent:
            head = decisions[j].head
            is_beside = text.sentences[head] == text.sentences[mention.head]
            is_beside &= text.quotations[head] == text.quotations[mention.head]
            kind = "together" if ranked[i] == ranked[j] else "beside" if is_beside else "apart"
            yield own.id, other, kind, 1


def _by_gender(decisions: list[Decision], people: Mapping[int, Profile]) -> Iterator[Tie]:
    """For a chain without a name, the named ones of its gender just before it and just after."""
    order = [people[d.cluster] for d in decisions if d.cluster is not None and d.cluster in people]
    for kinds, mentioned in ((("last", "last but one"), order), (("next",), order[::-1])):
        latest: dict[str, dict[int, None]] = {}
        met = set()
        for own in mentioned:
            named = latest.setdefault(own.pronoun, {})
            if own.names:
                named.pop(own.id, None)
                named[own.id] = None
            elif own.pronoun and own.id not in met:
                met.add(own.id)
                for other, kind in zip(reversed(named), kinds, strict=False):
                    yield own.id, other, kind, 1


def _by_descriptions(
    text: Text, decisions: list[Decision], people: Mapping[int, Strand]
) -> Iterator[Tie]:
    """Who else is called "mother" or "the Baron", by their share of that word's other uses."""
    users: dict[str, Counter[int]] = {}
    for first, strand in people.items():
        words = [
            english.fold(text.words[decisions[i].head])
            for i in strand.mentions
            if not (decisions[i].is_name or pronoun_of(text, decisions[i]))
            and english.fold(text.words[decisions[i].bounds[0]]) not in ("a", "an")
        ]
        words += strand.name[1:2] * strand.uses if strand.form == "the name" else ()
        for word in words:
            users.setdefault(word, Counter())[first] += 1
    totals: Counter[int] = Counter()
    for uses in users.values():
        totals.update(uses)
    for uses in users.values():
        usual, total = uses.most_common(_DESCRIBED_ALIKE), uses.total()
        for first, count in uses.items():
            for other, theirs in usual:
                share = count / totals[first] * theirs / (total - count + 1)
                if share >= LEAST_TIE and (theirs, other) > (count, first):
                    yield first, other, "described", share
