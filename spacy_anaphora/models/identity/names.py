"""The names that mentions give, and which of them the text keeps apart."""

from collections import Counter

from ...text import english
from ...text.names import Name, are_related, is_name_word, name_from, proper_words
from ...text.words import Bounds, Text
from ..decisions import Decision

# The "I" outside quotations. Where it is known who speaks, their label comes after this.
NARRATOR: Name = ("<I>",)

_AFTER_A_NAME = english.word_set(", who himself herself ( —")
_NAMED_TYPES = ("person", "animal", "place", "organization")
_INTRODUCTIONS = (("i", "am"), ("i", "'m"), ("my", "name", "is"))
_LINKS = english.word_set(", is was the a an")
# Between "his" and "son" there may be "only surviving".
_MOST_MODIFIERS = 2


class Names:
    """`of[i]` is the name that decision i gives, if the mention is little more than a name."""

    def __init__(self, text: Text, decisions: list[Decision]) -> None:
        self._text, self._decisions = text, decisions
        self._spellings = Counter(text.words)
        self.of: dict[int, Name] = {}
        self._bounds: dict[int, Bounds] = {}
        for i, decision in enumerate(decisions):
            if decision.cluster is not None and (found := self._name(decision)):
                self.of[i], self._bounds[i] = found
        self._starting = {start: i for i, (start, _) in self._bounds.items()}
        self._ending = {end: i for i, (_, end) in self._bounds.items()}
        self._add_voices()
        self.of = dict(sorted(self.of.items()))

    def anchors(self) -> list[int]:
        """For each mention, the nearest name up its chain of antecedents, or the chain's start."""
        anchors: list[int] = []
        for i, decision in enumerate(self._decisions):
            antecedent = decision.antecedent
            anchors.append(i if i in self.of or antecedent is None else anchors[antecedent])
        return anchors

    def stated_apart(self) -> set[frozenset[Name]]:
        """The names of relatives, and of "X and Y". A set of one is a name that two people have."""
        pairs = [
            (i, self._starting[end + 1])
            for end, i in self._ending.items()
            if self._word(end) == "and" and end + 1 in self._starting
        ]
        apart = {frozenset((self.of[i], self.of[j])) for i, j in pairs}
        anchors = self.anchors()
        for owner, relative in self._relatives():
            named = anchors[owner]
            # Where the ranker has made "his" the son himself, either link may be the wrong one.
            is_sure = self._decisions[owner].cluster != self._decisions[relative].cluster
            if named in self._bounds and (is_sure or named == owner):
                apart.add(frozenset((self.of[named], self.of[relative])))
        return apart

    def _word(self, i: int) -> str:
        return self._text.words[i].lower() if 0 <= i < len(self._text) else ""

    def _name(self, mention: Decision) -> tuple[Name, Bounds] | None:
        """The run of titles and name words around the head."""
        (start, end), words = mention.bounds, self._text.words
        if not mention.is_name or mention.entity_type not in _NAMED_TYPES:
            return None
        first, last = mention.head, mention.head + 1
        while first > start and (self._is_name_word(first - 1) or self._has_generation(first - 1)):
            first -= 1
        while last < end and self._is_name_word(last):
            last += 1
        if self._has_generation(last):
            last += 2
        rest = words[last:end]
        is_whole = rest in ((), ("'s",), ("'",)) or (rest[0] in _AFTER_A_NAME and "and" not in rest)
        name = name_from(" ".join(words[first:last]))
        if not is_whole or not self._is_name_word(mention.head) or "and" in words[start:first]:
            return None
        # "the Lees" and "the Lee girl" are not Lee.
        is_determined = self._word(start) in ("the", "those", "these") and first > start
        # "the General" is a name, and "Sir" is none.
        if name in ((), ("i",)) or not (is_determined or proper_words(name)):
            return None
        return ("the",) * is_determined + name, (first, last)

    def _has_generation(self, i: int) -> bool:
        """Whether word i is the comma before "Jr."."""
        return self._word(i) == "," and self._word(i + 1).rstrip(".") in ("jr", "sr")

    def _is_name_word(self, i: int) -> bool:
        word = self._text.words[i]
        is_initial = len(word) == 1 and word.isupper()
        return word == "." or is_initial or is_name_word(word, self._spellings)

    def _add_voices(self) -> None:
        """A speaker's "I" is one person's. So is a narrator's, until another says who they are."""
        narrators: list[Name] = []
        narrator = NARRATOR
        for i, decision in enumerate(self._decisions):
            start, end = decision.bounds
            is_own = self._word(start) in english.I_FORMS and not self._text.quotations[start]
            if decision.cluster is None or end > start + 1 or not is_own:
                continue
            speaker = self._text.speakers[start]
            if not speaker and (name := self._introduced_at(start)):
                known = next((other for other in narrators if are_related(name, other)), name)
                if known not in narrators:
                    narrators.append(known)
                narrator = (*NARRATOR, " ".join(known))
            self.of[i] = (*NARRATOR, speaker) if speaker else narrator
        if narrators:
            first = (*NARRATOR, " ".join(narrators[0]))
            self.of |= {i: first for i, name in self.of.items() if name == NARRATOR}

    def _introduced_at(self, start: int) -> Name | None:
        for words in _INTRODUCTIONS:
            end = start + len(words)
            if tuple(map(self._word, range(start, end))) == words and end in self._starting:
                i = self._starting[end]
                is_owner = self._word(self._bounds[i][1]) in english.POSSESSIVE_MARKS
                return (
                    None if is_owner or self._decisions[i].entity_type != "person" else self.of[i]
                )
        return None

    def _relatives(self) -> list[tuple[int, int]]:
        """The mentions of X and Y in "X's son, Y", "Y, X's son" and "Y, the son of X"."""
        owners = {
            decision.bounds[1]: i
            for i, decision in enumerate(self._decisions)
            if decision.cluster is not None
            and self._word(decision.bounds[1] - 1) in english.POSSESSIVE_DETERMINERS
        }
        owners |= {
            e + 1: i for e, i in self._ending.items() if self._word(e) in english.POSSESSIVE_MARKS
        }
        found = []
        for kin in (i for i, word in enumerate(self._text.words) if word in english.KIN):
            edges = range(kin, kin - _MOST_MODIFIERS - 1, -1)
            owner = next((owners[edge] for edge in edges if edge in owners), None)
            if owner is not None:
                after = self._starting.get(kin + 1 + (self._word(kin + 1) == ","))
                found.append((owner, after or self._name_before(self._decisions[owner].bounds[0])))
            elif self._word(kin + 1) == "of" and kin + 2 in self._starting:
                before = (self._name_before(edge) for edge in edges)
                found.append(
                    (self._starting[kin + 2], next((i for i in before if i is not None), None))
                )
        return [(owner, relative) for owner, relative in found if relative is not None]

    def _name_before(self, i: int) -> int | None:
        """The name that a comma or "is" ties to the phrase at word i."""
        end = i
        while end > i - 2 and self._word(end - 1) in _LINKS:
            end -= 1
        return self._ending.get(end) if end < i else None
