"""How each quotation lies to the mentions in the narration around it, for all of them at once.

Stored weights depend on every size here: a change needs a new architecture version.
"""

import numpy as np

BEFORE, AFTER = 14, 8
PAIR_SIZES = [2 * 9, 2 * 4 * 3, 2 * 2 * 5, 2 * 2 * 6, 2 * 2 * 4 * 2, 2 * 4 * 2, 4]

_SIDES = np.repeat([0, 1], [BEFORE, AFTER])
_RANKS = np.concatenate([np.arange(BEFORE), np.arange(AFTER)])
_POWERS = 2 ** np.arange(8)


def pair_table(
    quotes: np.ndarray,
    mentions: np.ndarray,
    candidates: np.ndarray,
    sentences: np.ndarray,
    paragraphs: np.ndarray,
) -> np.ndarray:
    """A row for each quotation and each mention near it.

    It has the quotation, the mention's index, its candidate, whether it is in the quotation's
    paragraph, whether in another's instead, and values below `PAIR_SIZES`.

    quotes: Each one's start and end, and how it joins the narration before and after.
    mentions: Each one's index, entity, start, head, form, type, and whether a speech verb is by it.
    candidates: Each quotation's entities.
    sentences: Each word's.
    paragraphs: Their first words. In a text without any, no two words are known to share one.
    """
    starts, ends = quotes[:, 0], quotes[:, 1]
    places = np.searchsorted(mentions[:, 2], starts)[:, None] + np.where(
        _SIDES, _RANKS, -1 - _RANKS
    )
    number, column = np.nonzero((places >= 0) & (places < len(mentions)))
    side, rank = _SIDES[column], _RANKS[column]
    index, entity, start, head, form, kind, is_tagged = mentions[places[number, column]].T

    edges = np.stack([starts, ends - 1], 1)
    edge, earlier = edges[number, side], np.searchsorted(ends, head, "right")
    first = np.where(side, number + 1, earlier)
    last = np.maximum(np.where(side, earlier, number), first)
    quoted = np.concatenate([[0], (ends - starts).cumsum()])
    words = abs(start - edge) - (quoted[last] - quoted[first])
    between, is_next = np.minimum(last - first, 3), last == first
    apart = np.minimum(abs(sentences[head] - sentences[edge]), 2)
    follows_speech = (earlier > 0) & (start - ends[earlier - 1] <= 2)

    own, spoken = (np.searchsorted(paragraphs, word, "right") for word in (head, edges))
    is_same = own == spoken[number, side]
    columns = [
        number,
        index,
        (candidates[number] == entity[:, None]).argmax(1),
        is_same & bool(len(paragraphs)),
        ~is_same & np.isin(own, spoken),
        side * 9 + np.searchsorted(_POWERS, words, "right"),
        (side * 4 + between) * 3 + apart,
        (side * 2 + is_next) * 5 + np.minimum(rank, 4),
        (side * 2 + is_next) * 6 + form,
        ((side * 2 + (is_next & (apart < 2))) * 4 + quotes[number, 2 + side]) * 2 + follows_speech,
        (side * 4 + between) * 2 + is_tagged,
        kind,
    ]
    return np.stack(columns, 1)
