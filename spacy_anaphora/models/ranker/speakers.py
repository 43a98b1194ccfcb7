"""Speakers' labels are the user's word, and overrule the ranker's links.

Outside quotations, "I", "me" and "my" are their turn's speaker. Two labels are never one entity.
"""

from collections.abc import Sequence

from ...text.english import I_FORMS, POSSESSIVE_MARKS
from ...text.words import Text
from ..features import name_words
from .choice import Decision


def follow_speakers(text: Text, decisions: Sequence[Decision]) -> None:
    """Each speaker's mentions become one entity. A link that would join two speakers is cut."""
    labels = {label: set(name_words(label)) for label in set(text.speakers) - {""}}
    if not labels:
        return
    # A forest whose roots are the entities' first mentions, and the speakers among them.
    parents = list(range(len(decisions)))
    speaker_at: dict[int, str] = {}
    firsts: dict[str, int] = {}
    latest: dict[int, int] = {}

    def root(i: int) -> int:
        while parents[i] != i:
            parents[i] = i = parents[parents[i]]
        return i

    def join(one: int, other: int) -> bool:
        first, second = sorted((root(one), root(other)))
        speakers = {speaker_at[i] for i in (first, second) if i in speaker_at}
        if len(speakers) < 2:
            parents[second] = first
            speaker_at.update((first, speaker) for speaker in speakers)
        return len(speakers) < 2

    for i, decision in enumerate(decisions):
        if decision.cluster is None:
            continue
        if speaker := _speaker_of(text, decision, labels):
            speaker_at[i] = speaker
            join(firsts.setdefault(speaker, i), i)
        link = decision.antecedent
        if link is None or decisions[link].cluster != decision.cluster:
            link = latest.get(decision.cluster, i)
        latest[decision.cluster] = i
        is_linked = link != i and join(link, i)
        if speaker and (firsts[speaker] != i or not is_linked):
            decision.probability = 1.0
    for i, decision in enumerate(decisions):
        if decision.cluster is not None:
            decision.cluster = root(i)


def _speaker_of(text: Text, mention: Decision, labels: dict[str, set[str]]) -> str:
    """The speaker who says this "I", or the only one whose label holds this name."""
    start, end = mention.bounds
    words = [word for word in text.words[start:end] if word not in POSSESSIVE_MARKS]
    if len(words) == 1 and words[0].lower() in I_FORMS:
        return "" if text.quotations[start] else text.speakers[start]
    name = set(name_words(" ".join(words))) if mention.is_name else set()
    named = [label for label, own in labels.items() if name and name <= own]
    return named[0] if len(named) == 1 else ""
