"""Speakers' labels and known entities are the user's word, and overrule the ranker's links.

Outside quotations, "I", "me" and "my" are their turn's speaker. Two labels are never one entity,
and nor are two hints.
"""

from collections.abc import Sequence

from ...records.hints import Hint
from ...text.english import POSSESSIVE_MARKS
from ...text.names import Name, name_from
from ...text.words import Text
from ..decisions import Decision, pronoun_of
from ..features import name_words
from .names import Names

# A speaker's label, or a hint.
Identity = str | Hint


def follow_identities(text: Text, decisions: list[Decision], hints: Sequence[Hint]) -> None:
    """Each identity's mentions become one entity, and the links that cannot be right are cut."""
    if not hints and not any(text.speakers):
        return
    known, entities = _identities(text, decisions, hints), _Entities(len(decisions))
    firsts: dict[Identity, int] = {}
    latest: dict[int, int] = {}
    # The turn's speaker, and the entities that they have called "he" or "she" in it.
    voice, spoken_of = "", set[int]()
    for i, decision in enumerate(decisions):
        if text.speakers[decision.head] != voice:
            voice, spoken_of = text.speakers[decision.head], set()
        if decision.cluster is None:
            continue
        if i in known:
            entities.identities[i] = known[i]
            entities.join(firsts.setdefault(known[i], i), i)
        link = decision.antecedent
        if link is None or decisions[link].cluster != decision.cluster:
            link = latest.get(decision.cluster, i)
        latest[decision.cluster] = i
        pronoun, is_quoted = pronoun_of(text, decision), text.quotations[decision.head]
        target = entities.root(link)
        is_cut = (
            (voice and not is_quoted and pronoun in ("i", "you") and target in spoken_of)
            or _is_other_pronoun(pronoun, entities.identities.get(target))
            or not entities.join(link, i)
        )
        if is_cut or (i in known and firsts[known[i]] != i):
            decision.probability = 1.0
        if pronoun in ("he", "she") and not is_quoted:
            spoken_of.add(entities.root(i))
    for i, decision in enumerate(decisions):
        if decision.cluster is not None:
            decision.cluster = entities.root(i)


class _Entities:
    """A forest of mentions. Each root is its entity's first mention, and may have an identity."""

    def __init__(self, size: int) -> None:
        self._parents = list(range(size))
        self.identities: dict[int, Identity] = {}

    def root(self, i: int) -> int:
        while self._parents[i] != i:
            self._parents[i] = i = self._parents[self._parents[i]]
        return i

    def join(self, one: int, other: int) -> bool:
        """Unless they have two identities."""
        first, second = sorted((self.root(one), self.root(other)))
        known = {self.identities[i] for i in (first, second) if i in self.identities}
        if len(known) < 2:
            self._parents[second] = first
            self.identities.update((first, identity) for identity in known)
        return len(known) < 2


def _identities(
    text: Text, decisions: list[Decision], hints: Sequence[Hint]
) -> dict[int, Identity]:
    """Of each "I" that has a speaker or a narrator, and each name that a hint or one label has."""
    hinted: dict[Name, Identity] = {name_from(name): hint for hint in hints for name in hint.names}
    labels = {label: set(name_words(label)) for label in set(text.speakers) - {""}}
    voices = {label: hinted.get(name_from(label), label) for label in labels}
    if narrator := next((hint for hint in hints if hint.narrator), None):
        voices[""] = narrator
    runs = Names(text, decisions).of if hinted else {}
    found: dict[int, Identity | None] = {}
    for i, mention in enumerate(decisions):
        if pronoun_of(text, mention) == "i":
            is_own = not text.quotations[mention.head]
            found[i] = voices.get(text.speakers[mention.head]) if is_own else None
        if i in found or not (hinted or mention.is_name):
            continue
        words = " ".join(w for w in text.words[slice(*mention.bounds)] if w not in POSSESSIVE_MARKS)
        if hint := hinted.get(name_from(words)) or hinted.get(runs.get(i, ())):
            found[i] = hint
        elif mention.is_name and (name := set(name_words(words))):
            named = [label for label, own in labels.items() if name <= own]
            found[i] = voices[named[0]] if len(named) == 1 else None
    return {i: identity for i, identity in found.items() if identity}


def _is_other_pronoun(pronoun: str, identity: Identity | None) -> bool:
    expected = identity.pronoun if isinstance(identity, Hint) else None
    return expected is not None and pronoun in {"he", "she", "it", "they"} - {expected}
