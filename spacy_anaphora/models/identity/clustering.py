"""Gather entities into identities, in one document or in many.

Entities come in an order of their own: fullest name first, or commonest among strands. Each joins
the likeliest identity that does not refuse it, or starts one. So "Lee" never makes one person of
Ann Lee and Tom Lee. Only a few identities are scored for each, and time is linear.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import islice
from math import exp

from ...records.hints import Hint
from ...text.names import Name
from .evidence import Evidence, Identity, evidence_on
from .likeness import UNLIKE, closest, core_of, keys_of
from .profiles import PERSON, Profile, Setting
from .strand_evidence import strand_candidates
from .strands import VOICE

# Which of an entity's candidates it joins, and how surely, if any.
Chooser = Callable[[Profile, list[Identity], list[Evidence]], tuple[Identity, float] | None]

# Whatever the threshold: a wrong join of two names costs more than one wrong link.
_LEAST_FOR_A_NAME = 0.5
_IDENTITIES_A_KEY, _MEMBERS_MET, _NAMES_AROUND = 6, 6, 3


def by_score(weights: Mapping[str, float], threshold: float = 0) -> Chooser:
    """The candidates compete, with each other and with a new identity, whose score is 0."""

    def choose(
        profile: Profile, candidates: list[Identity], evidence: list[Evidence]
    ) -> tuple[Identity, float] | None:
        odds = [exp(sum([weights.get(n, 0.0) * value for n, value in own])) for own in evidence]
        best = candidates[odds.index(max(odds))]
        # Two things of one name are more often one that has been divided than namesakes.
        twins = best.names[:1] if profile.kind != PERSON and best.names else None
        alike = (
            o
            for o, own in zip(odds, candidates, strict=True)
            if own is best or own.names[:1] == twins
        )
        probability = sum(alike) / (1 + sum(odds))
        least = max(threshold, _LEAST_FOR_A_NAME) if profile.names else threshold
        return (best, probability) if probability >= least else None

    return choose


def cluster(profiles: Sequence[Profile], choose: Chooser) -> list[Identity]:
    """The same identities, in the same order, however the `profiles` are ordered."""
    index, identities = _Index(profiles), []
    hinted: dict[Hint | None, Identity] = {}
    owners: dict[int, Identity] = {}
    for profile in sorted(profiles, key=_place):
        chosen = (hinted[profile.hint], 1.0) if profile.hint in hinted else None
        if chosen is None:
            met, crowd = index.candidates(profile) if profile.names else ({}, 1)
            if profile.strand:
                found = strand_candidates(profile, profile.strand, met, owners)
            else:
                found = {own: evidence_on(profile, own, met[own], crowd) for own in met}
            chosen = choose(profile, list(found), list(found.values())) if found else None
        if chosen:
            identity, probability = chosen
            identity.add(profile, probability)
        else:
            identities.append(identity := Identity.of(profile))
        if profile.hint:
            hinted[profile.hint] = identity
        if profile.strand:
            owners[profile.id] = identity
        if profile.names:
            index.add(profile, identity)
    return identities


def _place(profile: Profile) -> tuple[object, ...]:
    if profile.strand:
        # The commonest names have the most ties to go by. Chains come last, in text order.
        return profile.strand.form != VOICE, not profile.names, -profile.strand.uses, profile.id
    name = profile.names[0]
    fullness = -len(core_of(name)), -len(profile.names), -len(name), -profile.size
    return (
        *fullness,
        profile.aliases,
        profile.setting.digest,
        profile.id,
        profile.roles,
        profile.kind,
    )


class _Index:
    """The identities under each key of their names: the latest, and those from like documents."""

    def __init__(self, profiles: Iterable[Profile]) -> None:
        settings = {profile.setting for profile in profiles}
        uses = Counter(name for setting in settings for name in setting.names)
        # The rarest names that a document shares with another.
        self._around: dict[Setting, list[Name]] = {
            own: sorted((n for n in own.names if uses[n] > 1), key=lambda n: (uses[n], n))[
                : _NAMES_AROUND + 1
            ]
            for own in settings
        }
        # Each block is in the order of its identities' last use.
        self._blocks: dict[Hashable, dict[Identity, None]] = {}
        # By a key, and a document or a name in it.
        self._near: dict[int, tuple[Identity, Profile]] = {}

    def add(self, profile: Profile, identity: Identity) -> None:
        for key in [*profile.names, *_keys(profile)]:
            block = self._blocks.setdefault(key, {})
            block.pop(identity, None)
            block[identity] = None
        entry = identity, profile
        self._near.update(dict.fromkeys(self._near_keys(profile), entry))

    def candidates(self, profile: Profile) -> tuple[dict[Identity, list[Profile]], int]:
        """Each with some of its members, and how many there might have been."""
        found: dict[Identity, list[Profile]] = {}
        for near in self._near_keys(profile):
            if entry := self._near.get(near):
                found.setdefault(entry[0], []).append(entry[1])
        own = profile.names[0]
        # A full name is sought whole, and by its ends only where few have them.
        wanted = [*profile.names, *(keys_of(own) if len(core_of(own)) == 1 else keys_of(own)[:1])]
        for key in [*profile.names, *_keys(profile)]:
            block = self._blocks.get(key, {})
            if key in wanted or len(block) <= _IDENTITIES_A_KEY:
                for identity in islice(reversed(block), _IDENTITIES_A_KEY):
                    found.setdefault(identity, [])
        met = {
            identity: members + identity.members[-_MEMBERS_MET:]
            for identity, members in found.items()
            if closest(profile.names, identity.names)[0] not in UNLIKE
            and not identity.refuses(profile)
        }
        return met, max(len(self._blocks.get(keys_of(own)[0], ())), 1)

    def _near_keys(self, profile: Profile) -> list[int]:
        """Hashes, which take less room than the pairs."""
        around = [name for name in self._around[profile.setting] if name != profile.names[0]]
        places = [profile.setting, *around[:_NAMES_AROUND]]
        return [hash((key, place)) for key in keys_of(profile.names[0]) for place in places]


def _keys(profile: Profile) -> Iterable[str]:
    return dict.fromkeys(key for name in profile.names for key in keys_of(name))
