"""Speakers' labels are the user's word, and overrule the ranker's links.

Outside quotations, "I", "me" and "my" are their turn's speaker. Two labels are never one entity.
"""

from collections.abc import Sequence

from ...text.english import FAMILY_OF, POSSESSIVE_MARKS
from ...text.words import Text
from ..features import name_words
from .choice import Decision


def follow_speakers(text: Text, decisions: Sequence[Decision]) -> None:
    """Each speaker's mentions become one entity, and the links that cannot be right are cut."""
    labels = {label: set(name_words(label)) for label in set(text.speakers) - {""}}
    if not labels:
        return
    entities = _Entities(len(decisions))
    firsts: dict[str, int] = {}
    latest: dict[int, int] = {}
    # The turn's speaker, and the entities that they have called "he" or "she" in it.
    voice, spoken_of = "", set[int]()
    for i, decision in enumerate(decisions):
        if text.speakers[decision.head] != voice:
            voice, spoken_of = text.speakers[decision.head], set()
        if decision.cluster is None:
            continue
        pronoun = _unquoted_pronoun(text, decision)
        if speaker := voice if pronoun == "i" else _named_speaker(text, decision, labels):
            entities.speakers[i] = speaker
            entities.join(firsts.setdefault(speaker, i), i)
        link = decision.antecedent
        if link is None or decisions[link].cluster != decision.cluster:
            link = latest.get(decision.cluster, i)
        latest[decision.cluster] = i
        is_cut = bool(voice) and pronoun in ("i", "you") and entities.root(link) in spoken_of
        is_cut = is_cut or not entities.join(link, i)
        if is_cut or (speaker and firsts[speaker] != i):
            decision.probability = 1.0
        if pronoun in ("he", "she"):
            spoken_of.add(entities.root(i))
    for i, decision in enumerate(decisions):
        if decision.cluster is not None:
            decision.cluster = entities.root(i)


class _Entities:
    """A forest of mentions. Each root is its entity's first mention, and may be a speaker."""

    def __init__(self, size: int) -> None:
        self._parents = list(range(size))
        self.speakers: dict[int, str] = {}

    def root(self, i: int) -> int:
        while self._parents[i] != i:
            self._parents[i] = i = self._parents[self._parents[i]]
        return i

    def join(self, one: int, other: int) -> bool:
        """Unless they are two speakers."""
        first, second = sorted((self.root(one), self.root(other)))
        speakers = {self.speakers[i] for i in (first, second) if i in self.speakers}
        if len(speakers) < 2:
            self._parents[second] = first
            self.speakers.update((first, speaker) for speaker in speakers)
        return len(speakers) < 2


def _unquoted_pronoun(text: Text, mention: Decision) -> str:
    start, end = mention.bounds
    is_plain = end - start == 1 and not text.quotations[start]
    return FAMILY_OF.get(text.words[start].lower(), "") if is_plain else ""


def _named_speaker(text: Text, mention: Decision, labels: dict[str, set[str]]) -> str:
    """The only speaker whose label holds this name."""
    words = [word for word in text.words[slice(*mention.bounds)] if word not in POSSESSIVE_MARKS]
    name = set(name_words(" ".join(words))) if mention.is_name else set()
    named = [label for label, own in labels.items() if name and name <= own]
    return named[0] if len(named) == 1 else ""
