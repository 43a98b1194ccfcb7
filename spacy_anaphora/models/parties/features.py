"""The candidates for each pronoun's party, and how lately each has spoken or been mentioned.

Shapes: Q pronouns, K candidates each. Stored weights depend on every size here.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import torch
from torch import Tensor

from ...encoder.tables import Tables, integers
from ...text.counts import MOST_STATED, stated_count
from ..classes import ENTITY_TYPES
from ..heads import Mentions
from .cast import FIRST_YOU, PRONOUNS, Person, Sign, sign_of, speaker_entities

_SPEAKERS, _MENTIONED = 5, 4
CANDIDATES = _SPEAKERS + _MENTIONED
# The turns and the mentions in view, nearest first.
_TURNS = np.array([side * step for step in range(1, 25) for side in (-1, 1)])
_MENTIONS = np.array([*range(-1, -61, -1), *range(1, 13)])
_NEAR_TURNS, _MOST_CAST = 8, 7
# Each sign: before or after, said by the pronoun's speaker or not, as near in words and in turns.
_SIGNS = Sign.NONE * 8
PAIR_FEATURES = _SIGNS + CANDIDATES + _NEAR_TURNS + 4
OWN_FEATURES = _SIGNS + len(PRONOUNS) + MOST_STATED + 1 + 2 * (_MOST_CAST + 1)
_PERSON, _ORGANIZATION = map(ENTITY_TYPES.index, ("person", "organization"))


@dataclass
class PartyTables(Tables):
    # [Q] each: the pronoun's row among the batch's mentions, and its `stated_count`.
    rows: Tensor
    counts: Tensor
    is_we: Tensor
    # [Q], and [Q, K]: its speaker and its candidates, as places among the people. 0 is padding.
    speakers: Tensor
    candidates: Tensor
    own: Tensor  # [Q, OWN_FEATURES]
    pairs: Tensor  # [Q, K, PAIR_FEATURES]


def party_tables(
    batch: Sequence[Mentions], pronouns: Sequence[Mapping[int, int]], types: Sequence[int]
) -> tuple[PartyTables, list[Person]]:
    """For each text's `party_pronouns`, with the people. `types` has one for each mention."""
    people: dict[tuple[int, Person], int] = {(-1, ""): 0}
    turn_rows: list[tuple[int, int, int]] = []
    mention_rows: list[tuple[int, ...]] = []
    asked: list[tuple[int, int, int, int]] = []
    for number, (mentions, forms) in enumerate(zip(batch, pronouns, strict=True)):
        text, first, turn_at = mentions.text, len(mention_rows), list[int]()
        for label, run in groupby(text.speakers):
            size = len(list(run))
            turn_at += [len(turn_rows)] * size
            speaker = people.setdefault((number, label), len(people)) if label else 0
            turn_rows.append((number, speaker, size))
        labels = {entity: label for label, entity in speaker_entities(mentions).items()}
        cast = min(len(set(text.speakers) - {""}), _MOST_CAST)
        for i, (bounds, entity) in enumerate(zip(mentions.spans, mentions.entities, strict=True)):
            turn, kind = turn_at[bounds[0]], types[first + i]
            count = stated_count(text.words, bounds) if i in forms else 0
            if i in forms:
                asked.append((first + i, forms[i], count, cast))
            if i in forms and (count or forms[i] < FIRST_YOU):
                sign = Sign.SAYS_WE if forms[i] < FIRST_YOU else Sign.SAYS_PLURAL_YOU
            elif kind == _ORGANIZATION and entity not in labels:
                sign = Sign.ORGANIZATION
            else:
                sign = sign_of(text, bounds, kind == _PERSON or entity in labels)
            if sign <= Sign.SAYS_THEY:
                person = turn_rows[turn][1]
            else:
                person = people.setdefault((number, labels.get(entity, entity)), len(people))
            mention_rows.append((number, bounds[0], turn, sign, person))
    tables = _tables(*(np.array(own, np.int64).T for own in (turn_rows, mention_rows, asked)))
    return tables, [person for _, person in people]


def _tables(turns: np.ndarray, mentions: np.ndarray, asked: np.ndarray) -> PartyTables:
    (turn_text, turn_speaker, turn_size), (rows, forms, counts, cast) = turns, asked
    text, start, turn, sign, person = mentions
    speaker = turn_speaker[turn[rows]]

    near_turns, in_text = _window(turn[rows], _TURNS, turn_text)
    voices = turn_speaker[near_turns] * in_text
    others = _first_distinct(voices * (voices != speaker[:, None]), _SPEAKERS)
    near, in_text = _window(rows, _MENTIONS, text)
    signs, shown = np.where(in_text, sign[near], Sign.NONE), person[near]
    is_new = (signs >= Sign.HE_OR_SHE) & (signs < Sign.ORGANIZATION) & (_MENTIONS < 0)
    is_new &= (shown != speaker[:, None]) & (shown[:, :, None] != others[:, None]).all(2)
    candidates = np.concatenate([others, _first_distinct(shown * is_new, _MENTIONED)], 1)
    is_real = candidates[:, :, None] > 0

    nearness = 1 / np.stack(
        [1 + abs(start[near] - start[rows, None]) / 12, 1 + abs(turn[near] - turn[rows, None])], 2
    ).astype(np.float32)
    cells = (signs * 2 + (_MENTIONS > 0)) * 2 + (turn_speaker[turn[near]] == speaker[:, None])
    own_signs = np.zeros((len(rows), _SIGNS // 2, 2), np.float32)
    q, m = np.nonzero(signs < Sign.NONE)
    np.maximum.at(own_signs, (q, cells[q, m]), nearness[q, m])
    pair_signs = np.zeros((*candidates.shape, _SIGNS // 2, 2), np.float32)
    is_shown = (candidates[:, :, None] == np.where(signs < Sign.NONE, shown, -1)[:, None]) & is_real
    q, k, m = np.nonzero(is_shown)
    np.maximum.at(pair_signs, (q, k, cells[q, m]), nearness[q, m])

    speaks = (candidates[:, :, None] == voices[:, None]) & is_real
    lately = speaks / np.sqrt(abs(_TURNS))
    said = (speaks * turn_size[near_turns][:, None])[..., : 2 * _NEAR_TURNS].sum(2)
    activity = lately[..., ::2].max(2), lately[..., 1::2].max(2), speaks.any(2), np.log1p(said) / 4
    slots = np.broadcast_to(np.eye(CANDIDATES), (len(rows), CANDIDATES, CANDIDATES))
    pairs = pair_signs.reshape(*candidates.shape, -1), slots, speaks[..., :_NEAR_TURNS]
    present = speaks[..., :_NEAR_TURNS].any(2).sum(1).clip(max=_MOST_CAST)
    own: list[np.ndarray] = [
        own_signs.reshape(len(rows), -1),
        np.eye(len(PRONOUNS))[forms],
        np.eye(MOST_STATED + 1)[counts],
        *(np.tri(_MOST_CAST + 1)[number] for number in (cast, present)),
    ]
    return PartyTables(
        integers(rows),
        integers(counts),
        torch.from_numpy(forms < FIRST_YOU),
        integers(speaker),
        integers(candidates),
        torch.from_numpy(np.concatenate(own, 1, dtype=np.float32)),
        torch.from_numpy(np.concatenate([*pairs, np.stack(activity, 2)], 2, dtype=np.float32)),
    )


def _window(
    places: np.ndarray, steps: np.ndarray, texts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The rows so many `steps` from each of the `places`, and whether they are in its text."""
    wanted = places[:, None] + steps
    near = wanted.clip(0, len(texts) - 1)
    return near, (near == wanted) & (texts[near] == texts[places, None])


def _first_distinct(people: np.ndarray, count: int) -> np.ndarray:
    """The first `count` of each row that are not 0, each once, and then zeros."""
    found = []
    for _ in range(count):
        found.append(np.take_along_axis(people, (people > 0).argmax(1)[:, None], 1))
        people = people * (people != found[-1])
    return np.concatenate(found, 1)
