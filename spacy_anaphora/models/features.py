"""Categorical facts about mentions and about pairs of them.

Stored weights depend on every list and size here: a change needs a new architecture version.
"""

from dataclasses import dataclass, fields

import torch
from torch import Tensor

from .layers import bucket
from .text import Text

_PRONOUNS = [
    "i me my mine myself",
    "we us our ours ourselves 's",
    "you your yours yourself yourselves thou thee thy",
    "he him his himself",
    "she her hers herself",
    "it its itself",
    "they them their theirs themselves 'em",
    "this that these those",
]
_PRONOUN_FORMS = {word: form for form, words in enumerate(_PRONOUNS) for word in words.split()}
SPEAKER, SPEAKER_GROUP, HEARER, MASCULINE, FEMININE, NEUTER, PLURAL, DEMONSTRATIVE = range(8)
NAME, DEFINITE, INDEFINITE, BARE, FORMS = range(8, 13)

_DEFINITE = frozenset({"the", "this", "that", "these", "those"})
_DEFINITE |= {"my", "your", "his", "her", "its", "our", "their"}
_INDEFINITE = frozenset({"a", "an", "some", "any", "another", "no", "every"})
_UNINFORMATIVE = _DEFINITE | _INDEFINITE | {"'s", "'", '"', ",", ".", "-", "of", "and", "in", "to"}
_CONTENT_WORDS = 6


@dataclass
class MentionFacts:
    """One row a mention. Strings are numbered from 1, and 0 is none."""

    position: Tensor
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
        return MentionFacts(*(getattr(self, field.name)[index] for field in fields(self)))


def mention_facts(text: Text, starts: Tensor, ends: Tensor, heads: Tensor) -> MentionFacts:
    numbers: dict[str, int] = {"": 0}

    def number(string: str) -> int:
        return numbers.setdefault(string, len(numbers))

    def padded(words: list[str]) -> list[int]:
        return ([number(word) for word in words] + [0] * _CONTENT_WORDS)[:_CONTENT_WORDS]

    table, turn, last_voice = [], 0, ("", 0)
    spans = zip(starts.tolist(), ends.tolist(), heads.tolist(), strict=True)
    for position, (start, end, head) in enumerate(spans):
        words = [word.lower() for word in text.words[start:end]]
        content = [word for word in words if word not in _UNINFORMATIVE] or words
        speaker, quotation = text.speakers[start], text.quotations[start]
        voice = (speaker, 0 if speaker else quotation)
        if voice not in (last_voice, ("", 0)):
            turn, last_voice = turn + 1, voice
        table.append(
            [
                *(position, start, end, text.sentences[start], _form(words, text.words[head])),
                *(number(" ".join(content)), number(text.words[head].lower())),
                *(number(speaker), turn, quotation),
                *padded(content),
                *padded(_name_words(speaker)),
            ]
        )
    columns = torch.tensor(table, device=starts.device)
    return MentionFacts(*columns[:, :10].T, *columns[:, 10:].split(_CONTENT_WORDS, 1))


def _form(words: list[str], head: str) -> int:
    if len(words) == 1 and words[0] in _PRONOUN_FORMS and head not in ("US", "IT"):
        return _PRONOUN_FORMS[words[0]]
    if head[0].isupper() and words[0] not in _INDEFINITE:
        return NAME
    if words[0] in _DEFINITE:
        return DEFINITE
    return INDEFINITE if words[0] in _INDEFINITE else BARE


def _name_words(speaker: str) -> list[str]:
    """The words of "Ann Lee", "Ann_Lee" or "AnnLee"."""
    spaced = "".join(
        " " * (b.isupper() and a.islower()) + (b if b.isalnum() else " ")
        for a, b in zip(" " + speaker, speaker, strict=False)
    )
    return spaced.lower().split()


COARSE_SIZE = 18 * 3 * 2


def coarse_feature(anaphor: MentionFacts, antecedent: MentionFacts) -> Tensor:
    """Distance and string match as one value, cheap enough for every pair."""
    match = (anaphor.string == antecedent.string).long() + (anaphor.head == antecedent.head)
    distance = bucket(anaphor.position - antecedent.position, 18)
    return (distance * 3 + match) * 2 + (anaphor.form < NAME)


PAIR_SIZES = [18, 3 * 12, FORMS * FORMS, 4 * 5, 16, 4, 16 * 3 * 4, 16 * 5 * 4, 16 * 4]


def pair_features(anaphor: MentionFacts, antecedent: MentionFacts) -> list[Tensor]:
    """Values below `PAIR_SIZES`, for facts whose shapes broadcast together."""
    a, b = anaphor, antecedent
    kind = (a.form >= NAME).long() + (a.form > NAME)
    match = 2 * (a.string == b.string) + (a.head == b.head)
    shared = (a.content[..., :, None] == b.content[..., None, :]) & (a.content > 0)[..., None]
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
        4 * _overlap(shared.any(-1), a.content) + _overlap(shared.any(-2), b.content),
        nesting,
        (persons * 3 + speakers) * 4 + turns.clamp(max=3),
        (persons * 5 + quoted) * 4 + turns.clamp(max=3),
        persons * 4 + names_speaker,
    ]


def _among(word: Tensor, words: Tensor) -> Tensor:
    return (word[..., None] == words).any(-1)


def _overlap(found: Tensor, content: Tensor) -> Tensor:
    """None, some, half or all of the content words."""
    count, total = found.sum(-1), (content > 0).sum(-1)
    return (count > 0).long() + (2 * count >= total) + (count >= total)
