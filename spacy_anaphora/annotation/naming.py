"""What an entity is called, from what each of its mentions calls it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..text import english
from ..text.names import Wording, acronyms, bare_name, generation, name_from, proper_words

# A name needs one use up to so many mentions in the third person, two up to four times as many...
_MENTIONS_FOR_ONE_USE = 25
# A thing's fuller name beats its commonest if it is used at least this often, relative to that.
_FULL_NAME_SHARE = 0.1
# One who has no name, and is called "the General" so often, is known by the office.
_LEAST_OFFICE_USES = 3
# Of a pronoun, a description and a name, on their entity's type.
_VOTES = (1, 2, 4)


@dataclass(frozen=True, slots=True)
class Naming:
    """`aliases` begin with the entity's name."""

    aliases: list[str]
    roles: list[str]
    # The indices of the mentions that give the name, and of those whose names it does not take.
    sources: list[int]
    refused: set[int]


def name_entity(
    wordings: Sequence[Wording | None], pronouns: list[str], label: str | None
) -> Naming:
    """For each mention, its wording, and its subject form if it is a pronoun."""
    if len(wordings) == 1 and not ((only := wordings[0]) and only.name):
        # Most entities are of this kind, and need no vote.
        return Naming([], [only.roles] if only and only.roles else [], [], set())
    is_person = label == "person" or _has_pronouns_of_a_person(pronouns)
    is_plural = label in ("person", "animal", None) and _is_plural(wordings, pronouns)
    named = {i: own for i, own in enumerate(wordings) if own and own.name and label != "time"}
    kept = {i: own for i, own in named.items() if own.is_plural or not is_plural}
    names = _respelt({i: bare_name(own.name) for i, own in kept.items()})
    if is_person:
        names = {i: name for i, name in names.items() if is_plural or " and " not in name}
    spoken_of = sum(pronoun not in ("i", "you", "we") for pronoun in pronouns)
    names = _supported(names, spoken_of)
    refused = named.keys() - names.keys()
    roles = _respelt(
        {
            i: role
            for i, own in enumerate(wordings)
            if own and i not in refused and (role := own.roles)
        }
    )
    if not names and is_person and not is_plural:
        names = _office(roles)
    uses = Counter(names.values())
    name = _fullest(uses, is_person) if uses else ""
    return Naming(
        sorted(uses, key=lambda alias: (alias != name, -uses[alias])),
        [role for role, _ in Counter(roles.values()).most_common() if role not in uses],
        [i for i, own in names.items() if own == name],
        refused,
    )


def entity_type(types: Iterable[str], wordings: Iterable[Wording | None]) -> str | None:
    """The vote of an entity's mentions, in which a name counts most and a pronoun least."""
    votes: dict[str, int] = {}
    for own, wording in zip(types, wordings, strict=True):
        if own:
            votes[own] = votes.get(own, 0) + _VOTES[bool(wording) + bool(wording and wording.name)]
    return max(votes, key=votes.__getitem__, default=None)


def _has_pronouns_of_a_person(pronouns: list[str]) -> bool:
    return 2 * sum(own in ("i", "he", "she") for own in pronouns) > sum(map(bool, pronouns))


def _is_plural(wordings: Sequence[Wording | None], pronouns: list[str]) -> bool:
    """One person may be "they", but is not introduced by it or described in the plural."""
    phrases = [own.is_plural for own in wordings if own]
    many = sum(phrases) + pronouns.count("they") + pronouns.count("we")
    one = phrases.count(False) + sum(own in ("i", "he", "she", "it") for own in pronouns)
    return many >= one and (any(phrases) or pronouns[0] in ("we", "they"))


def _respelt(phrases: dict[int, str]) -> dict[int, str]:
    """Those that differ only in capitals and full stops, as running text spells them most."""
    if len(set(phrases.values())) < 2:
        return phrases
    usual: dict[tuple[str, ...], str] = {}
    uses = Counter(phrases.values())
    for phrase in sorted(uses, key=lambda phrase: (phrase.isupper(), -uses[phrase])):
        usual.setdefault(name_from(phrase), phrase)
    return {i: usual[name_from(phrase)] for i, phrase in phrases.items()}


def _supported(names: dict[int, str], mentions: int) -> dict[int, str]:
    """Without those that a wrong link may have brought. Names with a word in common add up."""
    if mentions <= _MENTIONS_FOR_ONE_USE:
        return names
    words = {
        name: {*proper_words(name_from(name)), *acronyms(name)} for name in set(names.values())
    }
    uses = Counter(word for name in names.values() for word in words[name])
    # The mention that introduces an entity counts twice.
    uses.update(words[names[0]] if 0 in names else ())
    support = {name: max(map(uses.__getitem__, own), default=1) for name, own in words.items()}
    return {i: n for i, n in names.items() if support[n] ** 2 * _MENTIONS_FOR_ONE_USE >= mentions}


def _office(roles: dict[int, str]) -> dict[int, str]:
    for role, uses in Counter(roles.values()).most_common(1):
        is_address = not proper_words(name_from(role)) and role.lower() in english.ADDRESSES
        if uses >= _LEAST_OFFICE_USES and role.istitle() and not is_address:
            return {i: own for i, own in roles.items() if own == role}
    return {}


def _fullest(uses: Counter[str], is_person: bool) -> str:
    """The commonest name, or a fuller form of it. A text gives a person's first name only once."""
    if len(uses) == 1:
        return next(iter(uses))
    words = {name: proper_words(name_from(name)) for name in uses}
    commonest, first = max(uses, key=uses.__getitem__), next(iter(uses))
    short = words[commonest]

    def is_fuller(name: str) -> bool:
        if "".join(short) in acronyms(name):
            return True
        is_introduction = name == first and words[name][: len(short)] == short
        is_common = uses[name] >= _FULL_NAME_SHARE * uses[commonest]
        is_full_name = is_person and not generation(words[name])
        return set(short) <= set(words[name]) and (is_full_name or is_introduction or is_common)

    fuller = [name for name in uses if is_fuller(name)]
    return max(fuller, key=lambda name: (len(words[name]), uses[name], len(name)))
