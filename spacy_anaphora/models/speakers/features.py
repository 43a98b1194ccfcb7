"""Each quotation's likely speakers, and what the text around it says of them.

Stored weights depend on every list and size here: a change needs a new architecture version.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import log1p

import numpy as np

from ...text import english
from ...text.speech import Quote
from ...text.words import Text
from ..decisions import Decision
from .pairs import AFTER, BEFORE, pair_table
from .tags import Tag

CANDIDATES = 8
# The entity of candidate 0.
NOBODY = -1
ENTITY_FEATURES = 11
# The one of them that says that the quotation itself calls the entity.
IS_CALLED = 1
GAP_SIZES = [7, 3 * 2]

_TYPES = {"person": 0, "animal": 1, "organization": 2}
_NEIGHBOURS = 3
# Whoever was called so many quotations ago is still a candidate, if there is room for one more.
_MEMORY = 20
# A remark asks, exclaims, calls someone or is short. Where so many of the quotations nearby are
# remarks, people talk to each other. Elsewhere they make statements, as in the news.
_REMARK_WORDS, _NEARBY, _REMARKS = 8, 10, 0.3
_SENTENCE_ENDS = frozenset(".!?")
_AROUND_A_CALL = frozenset(",.!?;:—\"'")


@dataclass
class Turn:
    """What the head reads of one quotation. Candidate 0 is anyone who is not listed."""

    # For each candidate, its entity and its nearest mention.
    entities: list[int]
    nearest: list[int]
    facts: list[list[float]]
    gap: list[int]
    # 1 in the paragraph of the quotation before, -1 in another, and 0 in a text without any.
    continues: int
    # The candidates that its tag names as speaker and as hearer, or 0.
    tagged: list[int]
    is_conversation: bool


class Scene:
    """`paragraphs` are their first words. The `quotes` are speech, and in text order.

    `tags` are None for weights that read none, which have only the candidates that they trained on.
    """

    def __init__(
        self,
        text: Text,
        quotes: Sequence[Quote],
        paragraphs: Sequence[int],
        decisions: Sequence[Decision],
        tags: Mapping[Quote, Tag] | None,
    ) -> None:
        self.quotes, self.decisions = quotes, decisions
        self._text, self._paragraphs, self._tags = text, paragraphs, tags or {}
        self._memory = _NEIGHBOURS if tags is None else _MEMORY
        # With two empty words, which stand beyond either end.
        forms = {word: english.fold(word) for word in set(text.words)}
        self._folded = [*map(forms.__getitem__, text.words), "", ""]
        self._ends = [quote.end for quote in quotes]
        # The mentions in each quotation, and those in the narration that could speak.
        self.inside: list[list[int]] = [[] for _ in quotes]
        self._narrated: list[int] = []
        self._forms: dict[int, int] = {}
        reach = 0
        for i, mention in enumerate(decisions):
            if mention.cluster is None:
                continue
            number = bisect_right(self._ends, mention.head)
            if number < len(quotes) and quotes[number].start <= mention.head:
                self.inside[number].append(i)
            elif self._may_speak(mention):
                self._narrated.append(i)
                self._forms[i] = self._form(mention, is_nested=mention.bounds[1] <= reach)
            reach = max(reach, mention.bounds[1])
        self._starts = [decisions[i].bounds[0] for i in self._narrated]
        self._tagged = {i for i in self._narrated if self._is_by_speech_verb(decisions[i])}
        self._talkers = {decisions[i].cluster for i in self._tagged}
        self.named = {mention.cluster for mention in decisions if mention.is_name}
        self._sizes = Counter(decisions[i].cluster for i in self._narrated)
        # The mentions in each quotation that call someone, as in "Yes, Tom."
        self.calls = [[i for i in own if self._is_call(decisions[i])] for own in self.inside]
        self._called_names = {
            number: [i for i in own if decisions[i].is_name]
            for number, own in enumerate(self.calls)
            if own
        }
        remarks = (
            quote.last in ("?", "!") or bool(calls) or quote.end - quote.start <= _REMARK_WORDS
            for quote, calls in zip(quotes, self.calls, strict=True)
        )
        self._remarks = [0, *accumulate(remarks)]

    def pronoun(self, mention: Decision) -> str:
        start, end = mention.bounds
        return english.FAMILY_OF.get(self._folded[start], "") if end - start == 1 else ""

    def turn(self, number: int, hidden: Container[int | None] = ()) -> Turn:
        """The `hidden` entities are no candidates."""
        quote, decisions = self.quotes[number], self.decisions
        split = bisect_left(self._starts, quote.start)
        costs = list(enumerate(reversed(self._narrated[max(split - BEFORE, 0) : split])))
        costs += zip(range(1, 2 * AFTER, 2), self._narrated[split : split + AFTER], strict=False)
        for other in range(max(number - _NEIGHBOURS, 0), number + _NEIGHBOURS + 1):
            costs += ((3 + abs(other - number), i) for i in self._called_names.get(other, ()))
        for other in range(max(number - self._memory, 0), number - _NEIGHBOURS):
            if other in self._called_names:
                costs += ((2 * BEFORE + number - other, i) for i in self._called_names[other])
        tag = self._tags.get(quote, (None, None))
        costs += [(-1, i) for i in tag if i is not None]
        nearest: dict[int | None, int] = {NOBODY: -1}
        for _, i in sorted(costs):
            if len(nearest) < CANDIDATES and decisions[i].cluster not in hidden:
                nearest.setdefault(decisions[i].cluster, i)
        places = {entity: place for place, entity in enumerate(nearest)}
        entities = [entity for entity in nearest if entity is not None]
        continues = 0
        if number and self._paragraphs:
            last, first = self._ends[number - 1] - 1, quote.start
            is_same = bisect_right(self._paragraphs, last) == bisect_right(self._paragraphs, first)
            continues = 1 if is_same else -1
        return Turn(
            entities,
            list(nearest.values()),
            self._facts(number, entities),
            self._gap(number),
            continues,
            [0 if i is None else places.get(decisions[i].cluster, 0) for i in tag],
            self._is_conversation(number),
        )

    def _is_conversation(self, number: int) -> bool:
        first, last = max(number - _NEARBY, 0), min(number + _NEARBY + 1, len(self.quotes))
        return self._remarks[last] - self._remarks[first] >= _REMARKS * (last - first)

    def pairs(self, turns: Sequence[Turn]) -> np.ndarray:
        """The `pair_table` of the mentions in the narration, given each quotation's turn."""
        quotes = [
            (own.start, own.end, self._opening(own), self._ending(own)) for own in self.quotes
        ]
        mentions = [
            (
                i,
                m.cluster,
                m.bounds[0],
                m.head,
                form,
                _TYPES.get(m.entity_type, 3),
                i in self._tagged,
            )
            for i, form in self._forms.items()
            for m in [self.decisions[i]]
        ]
        candidates = [own.entities + [NOBODY] * (CANDIDATES - len(own.entities)) for own in turns]
        return pair_table(
            np.array(quotes, np.int64),
            np.array(mentions, np.int64).reshape(-1, 7),
            *(
                np.array(own, np.int64)
                for own in (candidates, self._text.sentences, self._paragraphs)
            ),
        )

    def _facts(self, number: int, entities: list[int]) -> list[list[float]]:
        decisions, calls = self.decisions, self.calls

        def called(other: int) -> set[int | None]:
            return (
                {decisions[i].cluster for i in calls[other]} if 0 <= other < len(calls) else set()
            )

        uses: dict[str, set[int | None]] = {"i": set(), "you": set(), "": set()}
        for i in self.inside[number]:
            if i not in calls[number]:
                uses.get(self.pronoun(decisions[i]), uses[""]).add(decisions[i].cluster)
        sets = [*map(called, range(number - 1, number + 2)), *uses.values()]
        sets += [self.named, self._talkers]
        return [
            [
                *[entity in own for own in sets],
                log1p(min(self._sizes.get(entity, 0), 20)) / 3,
                entity == NOBODY,
                entity == NOBODY and len(entities) < 3,
            ]
            for entity in entities
        ]

    def _gap(self, number: int) -> list[int]:
        """What stands between it and the quotation before, and how that one ends."""
        if not number:
            return [6, 0]
        before, quote = self.quotes[number - 1], self.quotes[number]
        gap = self._text.words[before.end : quote.start]
        if not gap:
            kind = 0
        elif len(gap) > 50:
            kind = 5 if len(gap) <= 150 else 6
        elif _SENTENCE_ENDS.intersection(gap[:-1]):
            kind = 4
        elif gap[-1] not in _SENTENCE_ENDS:
            kind = 1
        else:
            is_tag = before.last == "," or not gap[0][0].isupper()
            kind = 2 if is_tag or english.SPEECH_VERBS.intersection(gap[:4]) else 3
        return [kind, {",": 0, "?": 1}.get(before.last, 2) * 2 + (kind > 0)]

    def _opening(self, quote: Quote) -> int:
        return {",": 0, ":": 1}.get(self._folded[quote.start - 1], 2)

    def _ending(self, quote: Quote) -> int:
        is_capital = "".join(self._text.words[quote.end : quote.end + 1])[:1].isupper()
        return {",": 0, ".": 3}.get(quote.last, 1 + is_capital)

    def _may_speak(self, mention: Decision) -> bool:
        pronoun = self.pronoun(mention)
        if pronoun in ("i", "he", "she") or self._is_by_speech_verb(mention):
            return True
        return not pronoun and mention.entity_type in ("person", "animal", "")

    def _form(self, mention: Decision, *, is_nested: bool) -> int:
        start, end = mention.bounds
        if self.pronoun(mention):
            word = self._folded[start]
            return 0 if word == "i" else 1 if word in english.SUBJECT_PRONOUNS else 2
        if is_nested or self._folded[end - 1] in english.POSSESSIVE_MARKS:
            return 3
        return 4 if mention.is_name else 5

    def _is_by_speech_verb(self, mention: Decision) -> bool:
        start, end = mention.bounds
        is_inverted = self._folded[start - 1] in english.SPEECH_VERBS
        is_inverted &= self._folded[start - 2] not in english.SUBJECT_PRONOUNS
        return is_inverted or self._folded[end] in english.SPEECH_VERBS

    def _is_call(self, mention: Decision) -> bool:
        start, end = mention.bounds
        is_set_off = {self._folded[start - 1], self._folded[end]} <= _AROUND_A_CALL | {"oh", "dear"}
        return is_set_off and not self.pronoun(mention) and mention.entity_type in _TYPES
