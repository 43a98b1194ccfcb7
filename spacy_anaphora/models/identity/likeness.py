"""How two names are alike. Stored scores know these kinds by their names."""

from difflib import SequenceMatcher
from functools import lru_cache

from ...text import english
from ...text.names import Name, generation, has_pet_form

# From the most alike to the least.
LIKENESSES = (
    *("equal", "retitled", "respelt", "middle", "acronym"),
    *("last", "first", "inside", "pet", "overlap", "none"),
)
UNLIKE = LIKENESSES[-2:]
_RANKS = {likeness: rank for rank, likeness in enumerate(LIKENESSES)}
_FILLERS = english.NAME_PARTICLES | english.word_set("for in on at")
_LEAST_SAME_LETTERS = 0.8


@lru_cache(2**16)
def core_of(name: Name) -> Name:
    """Without the titles that open it, and without particles."""
    start = 0
    while start < len(name) - 1 and name[start] in english.TITLES:
        start += 1
    return tuple(word for word in name[start:] if word not in _FILLERS) or name


@lru_cache(2**16)
def keys_of(name: Name) -> tuple[str, ...]:
    """Names that are alike have one of these in common."""
    core = core_of(name)
    last = core[-2] if generation(core) else core[-1]
    return tuple(dict.fromkeys(["".join(core), last, core[0], *_acronyms(name)]))


def closest(names: tuple[Name, ...], others: tuple[Name, ...]) -> tuple[str, Name, Name]:
    """The likeness of the two that are most alike, and those two."""
    if len(names) == len(others) == 1:
        return likeness(names[0], others[0]), names[0], others[0]
    pairs = ((likeness(name, other), name, other) for name in names for other in others)
    return min(pairs, key=lambda pair: (_RANKS[pair[0]], -len(core_of(pair[1]))))


@lru_cache(2**17)
def likeness(name: Name, other: Name) -> str:
    if name == other:
        return "equal"
    short, long = sorted((core_of(name), core_of(other)), key=len)
    if short == long:
        return "retitled"
    if "".join(short) == "".join(long):
        return "respelt"
    if len(short) == 1 and short[0] in (*_acronyms(name), *_acronyms(other)):
        return "acronym"
    if len(short) < len(long) and generation(long) and not generation(short):
        long = long[:-1]
        if short == long:
            return "middle"
    if long[-len(short) :] == short:
        return "last"
    if long[: len(short)] == short:
        return "first"
    if set(short).isdisjoint(long):
        return "pet" if has_pet_form(short, long) else "none"
    return _of_crossing(short, long)


def _of_crossing(short: Name, long: Name) -> str:
    # Two first names before one surname, or the reverse, are by far the commonest case.
    if len(short) == len(long) == 2 and short[0] != long[1]:
        (first, last), (other_first, other_last) = short, long
        if first[0] != other_first[0] or last[0] != other_last[0]:
            return "overlap"
    if len(short) == len(long) and sorted(short) == sorted(long):
        return "respelt"
    rest = iter(long)
    if all(any(_may_stand_for(word, own) for own in rest) for word in short):
        has_ends = _may_stand_for(short[0], long[0]) and short[-1] == long[-1]
        return "middle" if has_ends else "inside"
    if len(short) == len(long):
        pairs = [(a, b) for a, b in zip(short, long, strict=True) if a != b]
        if len(pairs) == 1 and _is_respelt(*pairs[0]):
            return "respelt"
    is_pet = short[-1] == long[-1] and has_pet_form(short, long)
    return "pet" if is_pet else "overlap"


def _may_stand_for(word: str, other: str) -> bool:
    """As an initial does, or "Ben" for "Benjamin"."""
    short, long = sorted((word, other), key=len)
    is_cut = short.isalpha() and (len(short) == 1 or len(long) - len(short) > 2)
    return word == other or (is_cut and long.startswith(short))


def _is_respelt(word: str, other: str) -> bool:
    """Another ending makes another name, as with "Daniel" and "Daniela"."""
    if min(len(word), len(other)) < 5 or word[-1] != other[-1] or not word.isalpha():
        return False
    return SequenceMatcher(None, word, other).ratio() >= _LEAST_SAME_LETTERS


def _acronyms(name: Name) -> list[str]:
    forms = (name, tuple(word for word in name if word not in _FILLERS))
    return ["".join(word[0] for word in words) for words in forms if len(words) > 1]
