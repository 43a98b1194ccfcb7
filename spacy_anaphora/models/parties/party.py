"""The people whom one pronoun stands for, or several pronouns of one entity."""

from collections.abc import Collection, Mapping, Sequence
from math import prod
from typing import NamedTuple

from .cast import Person

# Of the group's own probability.
_MEMBER_SHARE = 0.45


class Party(NamedTuple):
    """The probability that it is a group of particular people, and that each is in it."""

    probability: float
    people: Mapping[Person, float]
    # What the words settle: who says "we", who says "you", and the count of "both", or 0.
    needed: frozenset[Person] = frozenset()
    barred: frozenset[Person] = frozenset()
    size: int = 0

    def members(self) -> dict[Person, float]:
        """Those who are likely to be in it, if it is a group, and at least the likeliest two."""
        people = [own for own in self.people if own in self.needed or own not in self.barred]
        people.sort(key=lambda own: (own not in self.needed, -self.people[own]))
        least = _MEMBER_SHARE * self.probability
        likely = sum(own in self.needed or self.people[own] >= least for own in people)
        return {own: self.people[own] for own in people[: self.size or max(likely, 2)]}

    def probability_of(self, members: Collection[Person]) -> float:
        """That it is these people and no others, if each is in it regardless of the rest."""
        shares = dict.fromkeys(members, 0.0) | {
            own: score / self.probability for own, score in self.people.items()
        }
        return self.probability * prod(p if own in members else 1 - p for own, p in shares.items())

    def contradicts(self, other: "Party") -> bool:
        are_two_counts = len({self.size, other.size} - {0}) > 1
        return are_two_counts or bool(self.needed & other.barred or self.barred & other.needed)


def pooled(parties: Sequence[Party]) -> Party:
    if len(parties) == 1:
        return parties[0]
    probabilities, scores, needed, barred, sizes = zip(*parties, strict=True)
    people: dict[Person, float] = {}
    for own in scores:
        for person, score in own.items():
            people[person] = people.get(person, 0) + score / len(parties)
    roles = frozenset().union(*needed), frozenset().union(*barred)
    return Party(sum(probabilities) / len(parties), people, *roles, max(sizes))
