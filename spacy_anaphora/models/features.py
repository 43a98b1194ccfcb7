"""Categorical facts about mentions and about pairs of them.

Stored weights depend on every list and size here: a change needs a new architecture version.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from itertools import compress

import numpy as np
import torch
from torch import Tensor

from ..encoder.tables import Tables, integers
from ..text import english
from ..text.words import Text
from .layers import bucket, rows

_PRONOUNS = [
    english.I_FORMS,
    english.WE_FORMS | {"'s"},
    english.YOU_FORMS | {"thou", "thee", "thy"},
    english.HE_FORMS,
    english.SHE_FORMS,
    english.IT_FORMS,
    english.THEY_FORMS | {"'em"},
    english.DEMONSTRATIVES,
]
_PRONOUN_FORMS = {word: form for form, words in enumerate(_PRONOUNS) for word in words}
SPEAKER, SPEAKER_GROUP, HEARER, MASCULINE, FEMININE, NEUTER, PLURAL, DEMONSTRATIVE = range(8)
NAME, DEFINITE, INDEFINITE, BARE, FORMS = range(8, 13)

_DEFINITE = {"the"} | english.DEMONSTRATIVES | (english.POSSESSIVE_DETERMINERS - {"thy"})
_INDEFINITE = frozenset({"a", "an", "some", "any", "another", "no", "every"})
_UNINFORMATIVE = _DEFINITE | _INDEFINITE | {"'s", "'", '"', ",", ".", "-", "of", "and", "in", "to"}
_CONTENT_WORDS = 6


@dataclass
class MentionFacts(Tables):
    """One row a mention. Strings are numbered from 1, and 0 is none."""

    position: Tensor
    # The position of the first mention of its text, where texts are packed.
    first: Tensor
    start: Tensor
    end: Tensor
    sentence: Tensor
    form: Tensor
    string: Tensor
    head: Tensor
    speaker: Tensor
    turn: Tensor
    quotation: Tensor
    # [mentions, _CONTENT_WORDS] each
    content: Tensor
    speaker_words: Tensor

    def __getitem__(self, index: Tensor) -> "MentionFacts":
        return MentionFacts(*(rows(column, index) for column in vars(self).values()))

    def portable(self) -> Tensor:
        """As one table, without what depends on the other mentions. `placed_facts` reads it."""
        own = self.sentence, self.form, self.string, self.head, self.speaker, self.quotation
        return torch.cat([torch.stack(own, 1), self.content, self.speaker_words], 1)


def placed_facts(portable: Tensor, bounds: np.ndarray, owners: np.ndarray) -> MentionFacts:
    """For any mentions whose rows were kept. A string's number holds only within its text."""
    own, content, speaker_words = portable.split([6, _CONTENT_WORDS, _CONTENT_WORDS], 1)
    sentence, form, string, head, speaker, quotation = own.T.contiguous()
    turns = _turns((-speaker).tolist(), quotation.tolist(), owners.tolist())
    places = (np.arange(len(owners)), owners, *bounds.T, turns)
    position, first, start, end, turn = (integers(column).to(own.device) for column in places)
    return MentionFacts(
        *(position, first, start, end, sentence, form, string, head, speaker, turn, quotation),
        *(content.contiguous(), speaker_words.contiguous()),
    )


@dataclass
class HeadlessFacts(Tables):
    """All that is known of some mentions before the model has chosen their head words."""

    facts: MentionFacts
    may_be_name: Tensor
    # One value a word.
    word_ids: Tensor
    capitals: Tensor

    def with_heads(self, heads: Tensor) -> MentionFacts:
        form = self.facts.form.masked_fill(self.may_be_name & self.capitals[heads], NAME)
        return replace(self.facts, head=self.word_ids[heads], form=form)


def headless_facts(
    text: Text, start: np.ndarray, end: np.ndarray, owners: np.ndarray
) -> HeadlessFacts:
    """`owners` has, for each mention, the position of the first one of its text."""
    lower = list(map(str.lower, text.words))
    numbers = {word: number for number, word in enumerate(dict.fromkeys(["", *lower]))}

    def numbered(strings: Iterable[str]) -> np.ndarray:
        return np.array([numbers.setdefault(string, len(numbers)) for string in strings], np.int64)

    firsts = start.tolist()
    # Each mention's content is a stretch of `words`: the informative words, and then all of them.
    informative = ~np.fromiter(map(_UNINFORMATIVE.__contains__, lower), bool)
    words = [*compress(lower, informative.tolist()), *lower]
    ids = np.fromiter(map(numbers.__getitem__, lower), np.int64)
    before = np.concatenate([[0], informative.cumsum()])
    has_content = before[end] > before[start]
    left = np.where(has_content, before[start], before[-1] + start)
    right = np.where(has_content, before[end], before[-1] + end)
    cells = left[:, None] + np.arange(_CONTENT_WORDS)
    content = np.concatenate([ids[informative], ids]).take(cells, mode="clip")

    speakers = [text.speakers[i] for i in firsts]
    quotations = [text.quotations[i] for i in firsts]
    names = {s: numbered([*name_words(s), *[""] * _CONTENT_WORDS]) for s in set(speakers)}
    voices = dict(zip(names, range(len(names)), strict=True))
    is_phrase = end - start > 1
    forms = np.array(list(map(_form, (text.words[i] for i in firsts), is_phrase.tolist())))
    columns = [
        np.arange(len(firsts)),
        owners,
        start,
        end,
        np.array([text.sentences[i] for i in firsts]),
        forms,
        numbered(" ".join(words[i:j]) for i, j in zip(left.tolist(), right.tolist(), strict=True)),
        ids[start],
        numbered(speakers),
        np.array(_turns(speakers, quotations, owners.tolist())),
        np.array(quotations),
        content * (cells < right[:, None]),
        np.array([own[:_CONTENT_WORDS] for own in names.values()])[[voices[s] for s in speakers]],
    ]
    return HeadlessFacts(
        MentionFacts(*map(integers, columns)),
        torch.from_numpy(is_phrase & (forms != INDEFINITE)),
        integers(ids),
        torch.from_numpy(np.fromiter((word[0].isupper() for word in text.words), bool)),
    )


def _turns(speakers: list[str] | list[int], quotations: list[int], owners: list[int]) -> list[int]:
    turns, turn, last_voice = [], 0, None
    for speaker, quotation, owner in zip(speakers, quotations, owners, strict=True):
        if (voice := speaker or quotation) and (voice, owner) != last_voice:
            turn, last_voice = turn + 1, (voice, owner)
        turns.append(turn)
    return turns


@lru_cache(2**14)
def _form(word: str, is_phrase: bool) -> int:
    """By the mention's first word. Whether a phrase is a name depends on its head."""
    first = word.lower()
    if not is_phrase and first in _PRONOUN_FORMS and word not in ("US", "IT"):
        return _PRONOUN_FORMS[first]
    if not is_phrase and word[0].isupper() and first not in _INDEFINITE:
        return NAME
    if first in _DEFINITE:
        return DEFINITE
    return INDEFINITE if first in _INDEFINITE else BARE


@lru_cache(maxsize=4096)
def name_words(speaker: str) -> tuple[str, ...]:
    """The words of "Ann Lee", "Ann_Lee" or "AnnLee"."""
    spaced = "".join(
        " " * (b.isupper() and a.islower()) + (b if b.isalnum() else " ")
        for a, b in zip(" " + speaker, speaker, strict=False)
    )
    return tuple(spaced.lower().split())


COARSE_SIZE = 18 * 3 * 2


def coarse_feature(anaphor: MentionFacts, facts: MentionFacts, others: Tensor) -> Tensor:
    """Distance and string match as one value, cheap enough for every pair."""
    match = (anaphor.string == rows(facts.string, others)).long()
    match += anaphor.head == rows(facts.head, others)
    distance = bucket(anaphor.position - rows(facts.position, others), 18)
    return (distance * 3 + match) * 2 + (anaphor.form < NAME)


PAIR_SIZES = [18, 3 * 12, FORMS * FORMS, 4 * 5, 16, 4, 16 * 3 * 4, 16 * 5 * 4, 16 * 4]


def pair_features(anaphor: MentionFacts, antecedent: MentionFacts) -> list[Tensor]:
    """Values below `PAIR_SIZES`, for facts whose shapes broadcast together."""
    a, b = anaphor, antecedent
    kind = (a.form >= NAME).long() + (a.form > NAME)
    match = 2 * (a.string == b.string) + (a.head == b.head)
    nesting = 2 * ((b.start <= a.start) & (a.end <= b.end)) + (a.start - b.end).abs().le(1)
    persons = 4 * a.form.clamp(max=3) + b.form.clamp(max=3)
    speakers = ((a.speaker > 0) & (b.speaker > 0)) * (1 + (a.speaker == b.speaker))
    quoted = 2 * (a.quotation > 0) + (b.quotation > 0)
    quoted = quoted + ((a.quotation > 0) & (a.quotation == b.quotation))
    turns = (a.turn - b.turn).abs()
    names_speaker = 2 * _among(b.head, a.speaker_words) + _among(a.head, b.speaker_words)
    return [
        bucket((a.position - b.position).abs(), 18),
        kind * 12 + bucket((a.sentence - b.sentence).abs(), 12),
        a.form * FORMS + b.form,
        match * 5 + torch.where(kind == 0, 4, 2 * (kind - 1) + (b.form == NAME)),
        4 * _overlap(a.content, b.content) + _overlap(b.content, a.content),
        nesting,
        (persons * 3 + speakers) * 4 + turns.clamp(max=3),
        (persons * 5 + quoted) * 4 + turns.clamp(max=3),
        persons * 4 + names_speaker,
    ]


def share_a_word(facts: MentionFacts, others: Tensor) -> Tensor:
    """[N, R]: whether each mention has a content word in common with each of its `others`."""
    words = facts.content.int().T
    theirs = words.masked_fill(words == 0, -1)[:, others].movedim(0, -1)
    return reduce(torch.logical_or, (_among(word[:, None], theirs) for word in words))


def _among(word: Tensor, words: Tensor) -> Tensor:
    """Column by column, as torch is slow to reduce a short last axis."""
    return reduce(torch.logical_or, (word == column for column in words.unbind(-1)))


def _overlap(content: Tensor, other: Tensor) -> Tensor:
    """None, some, half or all of the content words are among the other's."""
    words = content[(None,) * (other.dim() - content.dim())].movedim(-1, 0).contiguous()
    is_word = words > 0
    count, total = (_among(words, other) & is_word).sum(0), is_word.sum(0)
    return (count > 0).long() + (2 * count >= total) + (count >= total)
