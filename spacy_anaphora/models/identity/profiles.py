"""What is known of a named entity, in a form that is small and outlives its Doc."""

import sys
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress
from operator import not_
from typing import NamedTuple

from spacy.lang.en.stop_words import STOP_WORDS

from ...records.hints import Hint
from ...text import english
from ...text.names import Name, gender_of, name_from
from .strands import Strand

PERSON, UNTYPED = "person", "untyped"
_KINDS = {"person": PERSON, "animal": PERSON, "place": "place", "organization": "organization"}
_COMPANY_FORMS = english.word_set(
    "ag co company corp corporation gmbh inc incorporated llc llp ltd limited nv plc sa"
)
_PUNCTUATION = str.maketrans(dict.fromkeys("\"“”‘’'`(),;:!?-–—/", " "))
# A set of words is a number with one bit for each.
BITS = 4096
MOST_TERMS = 64
_MOST_NAMES = 6
# Names that are no more characters apart than this stand side by side.
_BESIDE = 24
_NOBODY: frozenset[Name] = frozenset()
_THIRD_PERSON = {
    form: own for form, own in english.FAMILY_OF.items() if own in ("he", "she", "it", "they")
}


class Row(NamedTuple):
    """An entity, as a table of entities has it. Each mention is its text and where that starts."""

    id: int
    label: str | None
    aliases: Sequence[str]
    roles: Sequence[str]
    mentions: Sequence[tuple[str, int]]


@dataclass(frozen=True, slots=True, eq=False)
class Setting:
    """A document: the words of its names, its commonest other terms, and its entities' names."""

    name_words: int
    terms: int
    names: tuple[Name, ...]
    # Equal for documents that have the same entities.
    digest: int


@dataclass(frozen=True, slots=True, eq=False)
class Profile:
    id: int
    label: str | None
    aliases: tuple[str, ...]
    roles: tuple[str, ...]
    # The aliases as they are compared.
    names: tuple[Name, ...]
    kind: str
    # "he", "she", "it", "they" or "".
    pronoun: str
    # Whether its name is one word after "the", as "the Senate" is.
    has_article: bool
    size: int
    setting: Setting
    # The ids of the entities that are named beside it.
    beside: tuple[int, ...]
    hint: Hint | None
    # The names of those who are known to be someone else.
    others: frozenset[Name]
    # In a long text, where it may have no names.
    strand: Strand | None


def profiles_of(
    rows: Sequence[Row],
    hints: Sequence[Hint] = (),
    apart: Iterable[frozenset[Name]] = (),
    strands: Mapping[int, Strand] | None = None,
) -> list[Profile]:
    """For each of a document's entities that has a name, or for all if they are `strands`.

    `apart` are pairs of two people.
    """
    named = [row for row in rows if row.aliases]
    if not (named or strands):
        return []
    setting = _setting([], []) if strands else _setting(rows, named)
    beside = {} if strands else _named_beside(named)
    hinted = {plain_name(name): hint for hint in hints for name in hint.names}
    others: dict[Name, set[Name]] = {}
    for pair in apart:
        plain = {plain_name(" ".join(name)) for name in pair}
        for name in plain:
            others.setdefault(name, set()).update(plain - {name} or plain)
    profiles = []
    for row in rows if strands else named:
        is_short = [_is_short_form(alias, row) for alias in row.aliases[:_MOST_NAMES]]
        # "the State" says who is meant only in its own document.
        own = [*row.aliases[:1], *compress(row.aliases, map(not_, is_short))]
        names = tuple(dict.fromkeys(map(plain_name, own)))
        hint = next(filter(None, (hinted.get(plain_name(alias)) for alias in row.aliases)), None)
        known = {other for name in names for other in others.get(name, ())}
        known.update(name for name, other in hinted.items() if hint and other != hint)
        pronoun = (hint and hint.pronoun) or _pronoun(row, names)
        kind = _KINDS.get(row.label or "", "thing" if row.label else UNTYPED)
        profiles.append(
            Profile(
                row.id,
                row.label and sys.intern(row.label),
                tuple(map(sys.intern, row.aliases)),
                tuple(map(sys.intern, row.roles)),
                names,
                PERSON if kind == UNTYPED and pronoun in ("he", "she") else kind,
                pronoun,
                any(is_short[:1]),
                len(row.mentions),
                setting,
                tuple(beside.get(row.id, ())),
                hint,
                frozenset(known) if known else _NOBODY,
                strands[row.id] if strands else None,
            )
        )
    return profiles


@lru_cache(2**16)
def plain_name(spelling: str) -> Name:
    """Without accents, marks, "the" and "Inc.", and with "U. S." as one word."""
    letters = unicodedata.normalize("NFKD", spelling.replace("&", " and "))
    words = name_from(
        "".join(c for c in letters if not unicodedata.combining(c)).translate(_PUNCTUATION)
    )
    if len(words) > 1 and all(len(word) == 1 for word in words):
        return ("".join(words),)
    words = tuple(word for word in words if word not in ("the", "s")) or words or (spelling,)
    while len(words) > 1 and words[-1] in _COMPANY_FORMS:
        words = words[:-1]
    return tuple(map(sys.intern, words))


def bits_of(words: Iterable[str]) -> int:
    bits = 0
    for word in words:
        bits |= 1 << zlib.crc32(word.encode(errors="replace")) % BITS
    return bits


@lru_cache(2**16)
def terms_of(phrase: str) -> tuple[str, ...]:
    words = phrase.lower().translate(_PUNCTUATION).split()
    return tuple(w.rstrip(".s") for w in words if len(w) > 2 and w not in STOP_WORDS)


def _setting(rows: Sequence[Row], named: Sequence[Row]) -> Setting:
    commonest = sorted(named, key=lambda row: -len(row.mentions))[:MOST_TERMS]
    names = tuple(dict.fromkeys(plain_name(row.aliases[0]) for row in commonest))
    words = {word for name in names for word in name} - english.NAME_PARTICLES - english.TITLES
    phrases = [text for row in rows for text, _ in row.mentions]
    uses = Counter(term for phrase in phrases for term in terms_of(phrase) if term not in words)
    terms = (term for term, _ in uses.most_common(MOST_TERMS))
    digest = zlib.crc32("\n".join(phrases).encode(errors="replace"))
    return Setting(bits_of(words), bits_of(terms), names, digest)


def _named_beside(rows: Sequence[Row]) -> dict[int, set[int]]:
    places = sorted(
        (start + at, start + at + len(alias), row.id)
        for row in rows
        for text, start in row.mentions
        for alias in row.aliases[:_MOST_NAMES]
        if (at := text.find(alias)) >= 0
    )
    found: dict[int, set[int]] = {}
    for i, (_, end, own) in enumerate(places):
        for start, _, other in places[i + 1 : i + 1 + _MOST_NAMES]:
            if start - end <= _BESIDE and other != own:
                found.setdefault(own, set()).add(other)
                found.setdefault(other, set()).add(own)
    return found


def _is_short_form(alias: str, row: Row) -> bool:
    if not (alias.isalpha() and alias.istitle()):
        return False
    forms = {f"{article} {alias}" for article in ("the", "The", "this", "This", "our")}
    return any(
        text.removesuffix("'s").removesuffix("’s").strip() in forms for text, _ in row.mentions
    )


def _pronoun(row: Row, names: Sequence[Name]) -> str:
    """By a title, or else by most of its pronouns."""
    if row.label in (PERSON, None) and (title := next(filter(None, map(gender_of, names)), "")):
        return title
    uses = [own for text, _ in row.mentions if (own := _THIRD_PERSON.get(text.lower()))]
    usual = max(uses, key=Counter(uses).__getitem__) if uses else ""
    return usual if 3 * uses.count(usual) > 2 * len(uses) else ""
