"""The evidence on whether a strand of a long text belongs to an identity."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from math import log, log1p

from ...text.names import Name, generation, proper_words
from .evidence import Evidence, Identity
from .likeness import UNLIKE, closest
from .profiles import PERSON, Profile
from .strands import COUNTED, NEARNESS, VOICE, Strand, add_tie

_Ties = defaultdict[str, float]

# Mistakes add up as a text goes on. So this share of a name's uses may be linked or heard wrongly,
# and beyond a few ties only their share counts.
_BY_CHANCE, _MOST_COUNT = 0.04, 5
_BEFORE_SURNAMES = ("mr", "mrs", "ms", "miss", "dr")


def strand_candidates(
    profile: Profile, strand: Strand, alike: Iterable[Identity], owners: Mapping[int, Identity]
) -> dict[Identity, Evidence]:
    """Those with a like name, and those that it is tied to. `owners` are by strand."""
    if strand.form == VOICE:
        # Two voices are never one, and they come before all the rest.
        return {}
    ties: defaultdict[Identity, _Ties] = defaultdict(lambda: defaultdict(float))
    chosen = dict.fromkeys(alike)
    for other, own in strand.ties.items():
        if identity := owners.get(other):
            for kind, amount in own.items():
                add_tie(ties[identity], kind, amount)
            if not NEARNESS.issuperset(own):
                chosen[identity] = None
    return {
        identity: _evidence(profile, strand, identity, ties[identity])
        for identity in chosen
        if not identity.refuses(profile)
        and (profile.names or _has_its_number(strand, identity))
        and (ties[identity]["links"] or not _may_be_kin(profile, identity))
    }


def _evidence(profile: Profile, strand: Strand, identity: Identity, ties: _Ties) -> Evidence:
    """A name and a nameless chain have weights of their own."""
    first, is_person = identity.members[0], profile.kind == PERSON
    theirs = first.strand or strand
    values: dict[str, float] = {
        "any": 1,
        "person": is_person,
        strand.form: 1,
        f"to {theirs.form if theirs.name else 'a chain'}": 1,
        "other type": profile.kind != first.kind,
        "other number": strand.is_plural != theirs.is_plural,
        "same pronoun": bool(profile.pronoun) and profile.pronoun == identity.pronoun,
        "its size": log(first.size) / 4,
        "own size": log(profile.size) / 4,
    }
    uses = strand.uses or profile.size
    for kind, amount in ties.items():
        values[kind] = log1p(min(amount, _MOST_COUNT)) if kind in COUNTED else amount
    for kind in ("links", "heard"):
        values[kind] = log1p(min(max(ties[kind] - _BY_CHANCE * strand.uses, 0), _MOST_COUNT))
        values[f"share of {kind}"] = min(ties[kind] / (uses + 1), 1)
    values["share together"] = ties["together"] / (sum(ties[kind] for kind in NEARNESS) + 2)
    values["narrated, to a voice"] = (theirs.form == VOICE) * log1p(strand.narrated)
    if profile.names:
        alike = closest(profile.names, identity.names)[0] if identity.names else UNLIKE[-1]
        values |= {f"{alike}, {is_person}": 1, "like": alike not in UNLIKE}
        if alike in UNLIKE:
            # A narrator keeps to one form for a character, and others speak of them by another.
            values["spoken"] = 1 - (strand.narrated + 0.5) / (strand.uses + 1)
            values["both narrated"] = log1p(min(strand.narrated, theirs.narrated)) / 2
            values["two surnames"] = all(map(_has_surname, (profile.names[:1], identity.names)))
    else:
        values["doubt"] = log((strand.doubt + 0.02) / (1.02 - strand.doubt)) / 2
        values["resembles"] = 3 * ties["resembles"]
    side = "name" if profile.names else "chain"
    return [(f"{side}: {piece}", value) for piece, value in values.items() if value]


def _has_its_number(chain: Strand, identity: Identity) -> bool:
    """One wrong link must not make a group of one person, however many mentions that has."""
    first = identity.members[0]
    is_one_person = first.kind == PERSON and first.strand and not first.strand.is_plural
    return not (chain.is_plural and is_one_person)


def _has_surname(names: Iterable[Name]) -> bool:
    """As "Mr. Lee" and "Ann Lee" have. "Sir Tom" has none."""
    return any(len(proper_words(name)) + (name[0] in _BEFORE_SURNAMES) > 1 for name in names)


def _may_be_kin(profile: Profile, identity: Identity) -> bool:
    """John Hale may be the father of John Hale Jr., and the husband of Mrs. John Hale."""
    are_women = profile.pronoun == identity.pronoun == "she"

    def are_kin(name: Name, other: Name) -> bool:
        if min(len(proper_words(name)), len(proper_words(other))) < 2:
            return False
        is_wife = (name[0] == "mrs") != (other[0] == "mrs") and not are_women
        return is_wife or generation(name) != generation(other)

    return any(are_kin(name, other) for name in profile.names for other in identity.names)
