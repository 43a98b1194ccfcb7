"""Cut a long text's chains into strands, which the score then joins.

Over a novel, one wrong link would merge two characters for good, and one missed link would divide
one. So chains are cut at every name. A strand is all the mentions of one name, with those that lead
back to them, or else a chain that has no name.
"""

from collections import Counter
from dataclasses import dataclass, field

from ...text import english
from ...text.names import Name, conflict, proper_words
from ...text.words import Text
from ..decisions import Decision, follow_link, pronoun_of
from .names import NARRATOR, Names

# Two strands' first mentions, a kind, and how much of it.
Tie = tuple[int, int, str, float]

VOICE = "voice"
LEAST_TIE = 0.1
# The kinds of tie that count mentions near each other, and all that add up. The rest are 0 to 1.
NEARNESS = frozenset(["together", "beside", "apart"])
COUNTED = NEARNESS | {"links", "heard"}
# A short name is taken for one of its fuller ones, if that has this share of their uses.
_USUAL = 0.6


@dataclass(slots=True, eq=False)
class Strand:
    # The indices of its decisions.
    mentions: list[int]
    name: Name
    # How it starts: with a name, a voice, a kind of pronoun or a kind of description.
    form: str
    # How many mentions give its name.
    uses: int
    # How many of those, or else of its mentions, are in the narration's third person.
    narrated: int
    is_plural: bool
    # The ranker's probability that its first mention is not new.
    doubt: float
    # By another strand's first mention, how much of each kind of tie the text has between them.
    ties: dict[int, dict[str, float]] = field(default_factory=dict)


def add_tie(ties: dict[str, float], kind: str, amount: float) -> None:
    known = ties.get(kind, 0)
    ties[kind] = known + amount if kind in COUNTED else max(known, amount)


def cut_strands(text: Text, decisions: list[Decision], names: Names) -> dict[int, Strand]:
    """Each becomes a cluster of the `decisions`, and is returned by its first mention."""
    firsts: dict[Name, int] = {}
    meant = _meant_names(decisions, names)
    members: dict[int, list[int]] = {}
    for i, decision in enumerate(decisions):
        if i in meant:
            decision.cluster = firsts.setdefault(meant[i], i)
        elif decision.cluster is not None:
            follow_link(decisions, i)
        if decision.cluster is not None:
            members.setdefault(decision.cluster, []).append(i)
    strands = {}
    for first, own in members.items():
        name, start = meant.get(first, ()), decisions[first]
        named = [decisions[i] for i in own if i in meant]
        counted = named or [decisions[i] for i in own]
        strands[first] = Strand(
            own,
            name,
            _form(text, start, name),
            len(named),
            sum(_is_narrated(text, mention) for mention in counted),
            2 * sum(bool(mention.is_plural) for mention in counted) > len(counted),
            1 - start.probability if start.antecedent is None else start.probability,
        )
    return strands


def _meant_names(decisions: list[Decision], names: Names) -> dict[int, Name]:
    """Where "Bell" may be Hugo Bell or Ned Bell, the ranker's link says which."""
    anchors, trusted = names.anchors(), _trusted_sources(Counter(names.of.values()))
    meant: dict[int, Name] = {}
    for i, name in names.of.items():
        antecedent = decisions[i].antecedent
        source = i if antecedent is None else anchors[antecedent]
        is_trusted = source in meant and names.of[source] in trusted.get(name, ())
        meant[i] = meant[source] if is_trusted else name
    return meant


def _trusted_sources(uses: Counter[Name]) -> dict[Name, set[Name]]:
    """For a short name that several people may have, the names whose links to it hold.

    Those are its fuller names, and the name itself unless one of the people is its usual bearer.
    """
    with_word: dict[str, list[Name]] = {}
    for name in uses:
        for word in proper_words(name) if name[0] not in ("the", *NARRATOR) else ():
            with_word.setdefault(word, []).append(name)
    trusted = {}
    for name in (own for own in uses if len(proper_words(own)) == 1):
        fuller = [own for own in with_word.get(name[-1], ()) if set(name) < set(own)]
        usual = max(fuller, key=uses.__getitem__, default=name)
        if rivals := sum(uses[own] for own in fuller if conflict(own, usual)):
            is_open = rivals > (1 - _USUAL) * sum(uses[own] for own in fuller)
            trusted[name] = {*fuller, name} if is_open else set(fuller)
    return trusted


def _is_narrated(text: Text, mention: Decision) -> bool:
    return not text.quotations[mention.head] and pronoun_of(text, mention) not in ("i", "you")


def _form(text: Text, start: Decision, name: Name) -> str:
    if name:
        return VOICE if name[0] in NARRATOR else "the name" if name[0] == "the" else "name"
    if pronoun := pronoun_of(text, start):
        return "he or she" if pronoun in ("he", "she") else pronoun
    opener = english.fold(text.words[start.bounds[0]])
    if opener == "the" or opener in english.DEMONSTRATIVES:
        return "definite"
    if opener in english.POSSESSIVE_DETERMINERS:
        return "possessed"
    return "indefinite" if opener in english.DETERMINERS else "bare"
