"""What speaks for and against an entity's being one that is already known.

The score is the sum of each piece's value times its learnt weight. Weights go by the pieces' names.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from math import log, sqrt

from ...records.hints import Hint
from ...text.names import Name, conflict, generation
from .likeness import closest, core_of, likeness
from .profiles import BITS, MOST_TERMS, PERSON, UNTYPED, Profile, bits_of, terms_of

Evidence = list[tuple[str, float]]

_MOST_NAMES, _MOST_ROLES = 8, 64
_SAME = ("equal", "retitled", "respelt", "middle")


@dataclass(slots=True, eq=False)
class Identity:
    """The entities that have been found to be one. The first has the fullest name."""

    members: list[Profile]
    names: tuple[Name, ...] = ()
    pronoun: str = ""
    roles: set[str] = field(default_factory=set)
    hint: Hint | None = None
    others: frozenset[Name] = frozenset()
    # For each member but the first, the probability with which it joined.
    scores: list[float] = field(default_factory=list)

    @classmethod
    def of(cls, profile: Profile) -> "Identity":
        identity = cls([])
        identity.add(profile, 1.0)
        return identity

    def add(self, profile: Profile, probability: float) -> None:
        self.members.append(profile)
        self.scores.append(probability)
        if profile.names != self.names:
            self.names = tuple(dict.fromkeys(self.names + profile.names))[:_MOST_NAMES]
        self.pronoun = self.pronoun or profile.pronoun
        if len(self.roles) < _MOST_ROLES:
            self.roles.update(_role_terms(profile.roles))
        self.hint = self.hint or profile.hint
        if not profile.others <= self.others:
            self.others |= profile.others

    def refuses(self, profile: Profile) -> bool:
        """Whatever the score: by the user's word or the text's, or by gender or first names."""
        if not (self.others.isdisjoint(profile.names) and profile.others.isdisjoint(self.names)):
            return True
        is_person = PERSON in (profile.kind, self.members[0].kind)
        # Strands do not come fullest name first.
        fullest = self.names if profile.strand else self.names[:1]
        return is_person and (
            {self.pronoun, profile.pronoun} == {"he", "she"}
            or any(_are_two_people(name, other) for name in profile.names[:1] for other in fullest)
        )


def evidence_on(profile: Profile, identity: Identity, met: list[Profile], crowd: int) -> Evidence:
    """`met` are some of its members, and `crowd` is how many identities have a name like it."""
    first = identity.members[0]
    group, of_names, unshared = _of_names(
        profile.names, identity.names, profile.kind, first.kind, profile.has_article
    )
    found = list(of_names)
    if profile.pronoun and identity.pronoun:
        found.append(
            ("same pronoun" if profile.pronoun == identity.pronoun else "other pronoun", 1)
        )
    has_other_roles = False
    if profile.roles and identity.roles:
        has_other_roles = identity.roles.isdisjoint(_role_terms(profile.roles))
        found.append(
            (f"other roles, {profile.kind == PERSON}" if has_other_roles else "same role", 1)
        )
    own = profile.setting
    if neighbours := [member for member in met if member.setting is own]:
        found += [("one document", 1), (f"one document, {group}", 1)]
        if any(member.id in profile.beside for member in neighbours):
            found += [("beside", 1), (f"beside, {group}", 1)]
    else:
        names = _overlap(own.name_words & unshared, [m.setting.name_words & unshared for m in met])
        terms = _overlap(own.terms, [member.setting.terms for member in met])
        found += [("names around", names), (f"names around, {group}", names)]
        found += [("terms around", terms), (f"terms around, {group}", terms)]
        # That two documents have little in common says the more, the longer they are.
        length = min(own.terms.bit_count(), met[-1].setting.terms.bit_count()) / MOST_TERMS
        found += [("length", length), (f"length, {group}", length)]
        if any(
            profile.names[0] in m.setting.names and profile.names[0] not in m.names for m in met
        ):
            found.append((f"another's name there, {group}", 1))
        if has_other_roles and not names:
            found.append((f"other roles among strangers, {profile.kind == PERSON}", 1))
    size = max(member.size for member in met)
    found += [(f"its size, {group}", log(min(size, 30)) / 2)]
    found += [("own size", log(min(profile.size, 30)) / 2)]
    if not group.startswith("whole"):
        found.append(("crowd", log(crowd) / 2))
    return found


@lru_cache(2**16)
def _of_names(
    names: tuple[Name, ...], others: tuple[Name, ...], kind: str, other_kind: str, has_article: bool
) -> tuple[str, tuple[tuple[str, float], ...], int]:
    """A coarse group for the pair, the evidence, and a mask that hides both sides' words."""
    alike, name, other = closest(names, others)
    words = min(len(core_of(name)), len(core_of(other)), 2)
    kinds = {kind, other_kind} - {UNTYPED} or {UNTYPED}
    both = kinds.pop() if len(kinds) == 1 else "mixed"
    is_person = both == PERSON
    if alike in _SAME:
        group = "whole" if words > 1 else "word"
    else:
        group = "acronym" if alike == "acronym" else "part"
    group += " of a person" * (is_person and group != "acronym")
    pieces = [
        *("any", alike, group, f"{alike}, {both}", f"{alike}, {words} words, {is_person}"),
        f"main names {likeness(names[0], others[0])}, {alike in _SAME}",
    ]
    if both == "mixed":
        pair = " and ".join(sorted((kind, other_kind)))
        pieces += [
            "mixed",
            f"mixed, {group}",
            pair if alike in _SAME else f"{kind} in {other_kind}",
        ]
    if has_article:
        pieces += ["article", f"article, {alike}"]
    if alike == "acronym":
        pieces.append(f"acronym of {min(len(min(name, other, key=len)[0]), 3)}")
    # A bare surname says nothing of a generation.
    is_other_generation = words > 1 and generation(name) != generation(other)
    if is_other_generation or any(word.isdigit() for word in set(name) ^ set(other)):
        pieces.append("other number")
    unshared = ~bits_of(word for own in names + others for word in own)
    return group, tuple((piece, 1.0) for piece in pieces), unshared


@lru_cache(2**16)
def _are_two_people(name: Name, other: Name) -> bool:
    """Initials and short forms are no other first name."""
    is_variant = likeness(name, other) in ("respelt", "middle")
    return conflict(name, other) and not (is_variant and generation(name) == generation(other))


def _role_terms(roles: tuple[str, ...]) -> list[str]:
    return [term for role in roles for term in terms_of(role)]


def _overlap(bits: int, others: list[int]) -> float:
    """The most that one of the `others` has in common with the words, beyond chance: 0 to 2."""
    size, best = bits.bit_count(), 0.0
    for other in others:
        if shared := (bits & other).bit_count():
            product = size * other.bit_count()
            best = max(best, (shared - product / BITS) / sqrt(product + 4))
    return 2 * sqrt(best)
