"""What the name head reads of each word of a mention, beside the encoder's vectors.

Stored weights depend on every list and size here: a change needs a new architecture version.
"""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import accumulate, chain

import numpy as np

from ...text import english
from ...text.words import Text
from ..classes import ENTITY_TYPES
from ..decisions import Decision

_SHAPES, _PLACES, _SPELLINGS = 11, 9, 4
SIZES = [
    *(_SHAPES * _PLACES, _SHAPES * _SHAPES, _SHAPES * _SHAPES, _SHAPES * _SHAPES),
    *((len(ENTITY_TYPES) + 1) * 3 * 2, _SPELLINGS * 2 * 3, 3 * 2 * _SHAPES, 3 * _SHAPES * 2),
]
_BEYOND = 10
_TYPES = {name: number for number, name in enumerate(ENTITY_TYPES, 1)}
# A name or a role reaches no further past the head.
_REACH = 9


def is_worded(text: Text, mention: Decision) -> bool:
    """Whether it refers, and is more than a pronoun."""
    start, end = mention.bounds
    is_pronoun = end - start == 1 and english.is_pro_form(text.words[start])
    return mention.cluster is not None and not is_pronoun


def words_of(mention: Decision) -> range:
    return range(mention.bounds[0], min(mention.bounds[1], mention.head + _REACH))


def word_rows(texts: Sequence[Text], mentions: Sequence[Collection[Decision]]) -> np.ndarray:
    """For each of the `words_of` each mention: its place, the head's, and values below SIZES.

    Each text's mentions are in text order. Places count the words of the texts end to end.
    """
    shapes, capitals, spellings, opens = _word_columns(texts)
    offsets = accumulate(map(len, texts), initial=0)
    table = [
        (m.bounds[0] + offset, m.bounds[1] + offset, m.head + offset, _TYPES.get(m.entity_type, 0))
        for offset, own in zip(offsets, mentions, strict=False)
        for m in own
    ]
    starts, ends, heads, kinds = np.array(table, np.int64).reshape(-1, 4).T
    # A word is in a nested mention if a later one holds it.
    innermost = np.zeros(len(shapes), np.int64)
    np.maximum.at(innermost, *_ranges(starts, ends))
    ends = np.minimum(ends, heads + _REACH)
    i, mention = _ranges(starts, ends)
    head, start = heads[mention], starts[mention]
    shape, of_head, side = shapes[i], shapes[head], np.sign(i - head) + 1
    columns = [
        *(i, head, shape * _PLACES + (i - head).clip(-4, 4) + 4),
        shape * _SHAPES + np.where(i > start, np.roll(shape, 1), _BEYOND),
        shape * _SHAPES + np.where(i + 1 < ends[mention], np.roll(shape, -1), _BEYOND),
        shapes[start] * _SHAPES + of_head,
        (kinds[mention] * 3 + side) * 2 + capitals[i],
        (spellings[i] * 2 + opens[i]) * 3 + side,
        (side * 2 + (innermost[i] > mention)) * _SHAPES + shape,
        (side * _SHAPES + of_head) * 2 + capitals[i],
    ]
    return np.stack(columns, 1)


def _word_columns(texts: Sequence[Text]) -> np.ndarray:
    """Each word's shape and capital, how else its text spells it, and if it opens a sentence."""
    words = list(chain.from_iterable(text.words for text in texts))
    numbers = {word: number for number, word in enumerate(dict.fromkeys(words))}
    own = np.fromiter(map(numbers.__getitem__, words), np.int64, len(words))
    types = [
        (_shape(w), w[0].isupper(), numbers.get(w.capitalize(), -1), numbers.get(w.lower(), -1))
        for w in numbers
    ]
    shapes, capitals, capitalized, lowered = np.array(types, np.int64).reshape(-1, 4)[own].T
    # With this added, a word's number is that of the word in its own text.
    base = np.repeat(np.arange(len(texts)) * (len(numbers) + 1), list(map(len, texts)))
    sentences = np.fromiter(chain.from_iterable(text.sentences for text in texts), np.int64)
    opens = (np.diff(base, prepend=-1) | np.diff(sentences, prepend=-1)) != 0
    opens[1:] |= own[:-1] == numbers.get('"', -1)
    spelt = np.isin(base + np.stack([capitalized, lowered]), (base + own)[~opens])
    return np.stack([shapes, capitals, 2 * spelt[0] + spelt[1], opens])


def _ranges(starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places in all the ranges, and for each the number of its range."""
    sizes = ends - starts
    numbers = np.repeat(np.arange(len(sizes)), sizes)
    return np.arange(len(numbers)) + (ends - sizes.cumsum())[numbers], numbers


@lru_cache(2**14)
def _shape(word: str) -> int:
    low = word.lower()
    if low in english.TITLES and word[0].isupper():
        return 0
    if low in english.DETERMINERS and word != "A":
        return 1
    if low in english.POSSESSIVE_MARKS:
        return 2
    if word in english.COORDINATORS:
        return 3
    if word in english.NAME_PARTICLES or word in ("-", "."):
        return 4
    if word.islower():
        return 5
    if word.isupper():
        return 6
    if word != low:
        return 7
    return 8 if word[0].isdigit() else 9
