"""Proper names in a long text, and which of them are one character's."""

from collections import Counter
from dataclasses import dataclass, field

from ...text import english
from ...text.names import Name, is_name_word, proper_words
from ...text.words import Text
from .decode import Decision

# The "I" outside quotations. That of a known speaker has the speaker's label after this.
NARRATOR: Name = ("<I>",)

_AFTER_A_NAME = english.word_set(", who himself herself ( —")
_NAMED_TYPES = ("person", "animal", "place", "organization")


class NameReader:
    def __init__(self, text: Text) -> None:
        self._text = text
        self._counts = Counter(text.words)

    def name_of(self, mention: Decision) -> Name | None:
        """The run of titles and name words around the head, if the mention is little more."""
        (start, end), words = mention.bounds, self._text.words
        if end - start == 1 and words[start].lower() in english.I_FORMS:
            speaker = self._text.speakers[start]
            voice = (*NARRATOR, speaker) if speaker else NARRATOR
            return None if self._text.quotations[start] else voice
        if not mention.is_name or mention.entity_type not in _NAMED_TYPES:
            return None
        first, last = mention.head, mention.head + 1
        while first > start and self._is_name_word(words[first - 1]):
            first -= 1
        while last < end and self._is_name_word(words[last]):
            last += 1
        rest = words[last:end]
        is_whole = rest in ((), ("'s",), ("'",)) or (rest[0] in _AFTER_A_NAME and "and" not in rest)
        is_determined = words[start].lower() in ("the", "those", "these") and first > start
        if (
            not is_whole
            or not self._is_name_word(words[mention.head])
            or "and" in words[start:first]
        ):
            return None
        name = tuple(word.lower().rstrip(".") for word in words[first:last] if word != ".")
        # "the Lees" and "the Lee girl" are not Lee.
        return (("the", *name) if is_determined else name) if proper_words(name) else None

    def _is_name_word(self, word: str) -> bool:
        return word == "." or is_name_word(word, self._counts)


@dataclass(eq=False)
class Character:
    """Some names, with how often each is used, and how often "he", "she" and "you" are."""

    names: Counter[Name] = field(default_factory=Counter)
    pronouns: Counter[str] = field(default_factory=Counter)
    quoted: int = 0
    is_person: bool = True

    def gender(self) -> str:
        titles = {name[0] for name in self.names}
        if titles & english.MASCULINE_TITLES or titles & english.FEMININE_TITLES:
            return "he" if titles & english.MASCULINE_TITLES else "she"
        he, she = self.pronouns["he"], self.pronouns["she"]
        return "he" if he > 2 * she else "she" if she > 2 * he else ""

    def clashes_with(self, other: "Character") -> bool:
        """In gender, as "Mrs" against "Miss", or in full names of which neither holds the other."""
        if {self.gender(), other.gender()} >= {"he", "she"}:
            return True
        for mine in self.names:
            for theirs in other.names:
                a, b = set(proper_words(mine)), set(proper_words(theirs))
                if {mine[0], theirs[0]} == {"mrs", "miss"} and a == b:
                    return True
                if (mine[0] in NARRATOR) != (theirs[0] in NARRATOR):
                    continue
                if len(a) > 1 and len(b) > 1 and not (a <= b or b <= a):
                    return True
        return False


def merge_aliases(characters: dict[Name, Character], links: Counter[tuple[Name, Name]]) -> None:
    """Make the names of one person share a Character. `links` counts the ranker's own links."""
    uses = {name: character.names[name] for name, character in characters.items()}
    people = [
        name
        for name in characters
        if characters[name].is_person and name[0] not in ("the", *NARRATOR)
    ]

    def merge(name: Name, other: Name) -> None:
        kept, dropped = characters[other], characters[name]
        if kept is not dropped and not kept.clashes_with(dropped):
            kept.names += dropped.names
            kept.pronouns += dropped.pronouns
            kept.quoted += dropped.quoted
            characters.update(dict.fromkeys(dropped.names, kept))

    with_word: dict[str, list[Name]] = {}
    for name in people:
        for word in proper_words(name):
            with_word.setdefault(word, []).append(name)
    # A short name joins the fuller one that holds it, unless several have a fair claim.
    for name in sorted(
        people, key=lambda name: (-len(proper_words(name)), -len(name), -uses[name])
    ):
        own, words = characters[name], set(proper_words(name))
        claims: Counter[Character] = Counter()
        for other in with_word[proper_words(name)[0]]:
            theirs = set(proper_words(other))
            is_fuller = words < theirs or (words == theirs and len(other) > len(name))
            if (
                is_fuller
                and characters[other] is not own
                and not own.clashes_with(characters[other])
            ):
                claims[characters[other]] += uses[other] + 3 * (
                    links[name, other] + links[other, name]
                )
        for character, claim in claims.most_common(1):
            if claim >= 0.6 * claims.total():
                merge(name, next(iter(character.names)))
    # Names with no word in common need the ranker to have linked them again and again.
    for (name, other), count in links.most_common():
        count += links[other, name]
        if (
            name != other
            and NARRATOR not in (name, other)
            and count >= max(3, 0.2 * min(uses[name], uses[other]))
        ):
            merge(name, other)


def name_the_narrator(characters: dict[Name, Character], words: int) -> None:
    """In a first-person story, that is whoever is spoken to by name, but hardly ever spoken of."""
    if NARRATOR not in characters or characters[NARRATOR].names.total() < words / 300:
        return
    addressed = [
        character
        for character in characters.values()
        if character.quoted >= max(5, 0.85 * character.names.total())
        and character.pronouns["you"] > 2 * (character.pronouns["he"] + character.pronouns["she"])
    ]
    if addressed:
        characters[NARRATOR] = max(addressed, key=lambda character: character.quoted)
