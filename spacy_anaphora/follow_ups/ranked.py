"""The ranker's scores across turns, from word vectors that were each encoded with one turn."""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..models.classes import NEW_ENTITY
from ..models.features import headless_facts
from ..models.heads import Spans
from ..models.layers import IMPOSSIBLE
from ..models.packing import Pack
from ..models.ranker.scorer import ClusterScorer
from ..text.words import Bounds, Text
from .messages import ASSISTANT, USER


class Ranked(NamedTuple):
    """What the ranker makes of each of a turn's spans by itself."""

    ranker: ClusterScorer
    text: Text
    spans: Sequence[Bounds]
    parts: list[Tensor]
    heads: Tensor
    # The score of needing no antecedent.
    alone: Tensor


@torch.inference_mode()
def rank(ranker: ClusterScorer, text: Text, words: np.ndarray, spans: Sequence[Bounds]) -> Ranked:
    pack = Pack([Spans(text, torch.from_numpy(words).to(ranker.number.device), spans)])
    vectors, heads = ranker.mentions.predict(pack, True)
    logits = vectors.new_zeros(len(spans))
    alone = ranker.class_scores(vectors, logits)[:, NEW_ENTITY:].logsumexp(1)
    return Ranked(ranker, text, spans, ranker.project(vectors, logits, True), heads, alone)


@torch.inference_mode()
def score_links(
    turns: Sequence[Ranked], are_own: Sequence[bool], are_anaphors: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For the spans of all the turns, some antecedents each, and their log odds against none.

    Only the rows of anaphors are scored in full.
    """
    device = turns[0].heads.device
    placed = list(zip(turns, accumulate((len(t.text) for t in turns), initial=0), strict=False))
    starts, ends = np.concatenate([np.add(own.spans, first) for own, first in placed]).T
    heads = torch.cat([own.heads + first for own, first in placed])
    text = _joined([own.text for own in turns], are_own)
    facts = headless_facts(text, starts, ends, np.zeros_like(starts)).to(device).with_heads(heads)
    parts = [torch.cat(own) for own in zip(*(turn.parts for turn in turns), strict=True)]
    floors = torch.where(torch.from_numpy(are_anaphors), -torch.inf, torch.inf).to(device)
    pairs = turns[0].ranker.score_pairs(parts, facts, 0, floors[:, None])
    odds = pairs.scores - torch.cat([own.alone for own in turns])[:, None]
    odds = odds.masked_fill(~pairs.possible, IMPOSSIBLE)
    return pairs.antecedents.cpu().numpy(), odds.cpu().numpy()


def _joined(texts: Sequence[Text], are_own: Sequence[bool]) -> Text:
    firsts = accumulate((text.sentences[-1] + 1 for text in texts), initial=0)
    speakers = (USER if is_own else ASSISTANT for is_own in are_own)
    return Text(
        tuple(chain(*(text.words for text in texts))),
        tuple(chain(*(text.spaced for text in texts))),
        tuple(first + i for t, first in zip(texts, firsts, strict=False) for i in t.sentences),
        tuple(who for text, who in zip(texts, speakers, strict=True) for _ in text.words),
        tuple(chain(*(text.quotations for text in texts))),
    )
