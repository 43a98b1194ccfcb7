"""Scores for each quotation's speaker and hearer, from the mentions around it.

Shapes: Q quotations, K candidates each, P pairs of a quotation and a mention.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from ...encoder.tables import integers
from ..heads import Head
from ..layers import IMPOSSIBLE, FeatureEmbedding, rows
from . import chain
from .features import CANDIDATES, ENTITY_FEATURES, GAP_SIZES, IS_CALLED, Scene, Turn
from .pairs import PAIR_SIZES

# There are few labelled quotations, so little may pass from the word vectors.
_VECTOR_WIDTH = 4
# LitBank has lost its paragraphs, so their worth is not learnt but tuned.
_IN_PARAGRAPH, _SAME_PARAGRAPH, _NEW_PARAGRAPH = 3.5, 3.0, -3.0
# An answer is likelier still where no narration comes before it.
_AT_ONCE = 1.0
# Whoever is called hears, and does not speak. LitBank's few calls teach that too weakly.
_CALLED = -4.0, 4.0


@dataclass
class Dialogue:
    """The turns of one text as tensors."""

    # [mentions, 3 * width]: the word before each, its head, and the word after.
    vectors: Tensor
    pairs: Tensor  # [P, 5 + features]: as `pair_table` gives them
    facts: Tensor  # [Q, K, ENTITY_FEATURES]
    listed: Tensor  # [Q, K]
    carried: Tensor  # [Q, K]
    gaps: Tensor  # [Q, features]
    continues: Tensor  # [Q]
    tagged: Tensor  # [Q, 2]
    is_conversation: Tensor  # [Q]

    @classmethod
    def of(cls, scene: Scene, turns: Sequence[Turn], words: Tensor) -> "Dialogue":
        def table(values: object) -> Tensor:
            return integers(values).to(words.device)

        def padded(values: list, filler: object) -> list:
            return values + [filler] * (CANDIDATES - len(values))

        pairs = table(scene.pairs(turns))
        used, pairs[:, 1] = pairs[:, 1].unique(return_inverse=True)
        mentions = (scene.decisions[i] for i in used.tolist())
        places = table([[m.bounds[0] - 1, m.head, m.bounds[1]] for m in mentions]).view(-1, 3)
        vectors = nn.functional.layer_norm(words[places.clamp(0, len(words) - 1)], words.shape[1:])
        carried = [
            padded([turn.entities.index(e) if e in turn.entities else 0 for e in last.entities], 0)
            for last, turn in zip([turns[0], *turns], turns, strict=False)
        ]
        facts = [padded(turn.facts, [0] * ENTITY_FEATURES) for turn in turns]
        return cls(
            vectors.flatten(1),
            pairs,
            torch.from_numpy(np.array(facts, np.float32)).to(words),
            table([padded([1] * len(turn.entities), 0) for turn in turns]).bool(),
            table(carried),
            table([turn.gap for turn in turns]),
            table([turn.continues for turn in turns]),
            table([turn.tagged for turn in turns]),
            table([turn.is_conversation for turn in turns]).bool(),
        )


class SpeakerScorer(Head):
    def __init__(
        self, width: int, *, hidden: int, other_turn: float, answer: float, tag: float
    ) -> None:
        super().__init__()
        self.other_turn, self.answer = other_turn, answer
        self.tag = tag
        self.dropout = nn.Dropout(0.3)
        self.read = nn.Linear(3 * width, _VECTOR_WIDTH)
        self.widen = nn.Linear(_VECTOR_WIDTH, hidden)
        self.features = FeatureEmbedding(PAIR_SIZES, hidden)
        self.pair = nn.Linear(hidden, 2)
        self.direct = FeatureEmbedding(PAIR_SIZES, 2)
        self.entity = FeatureEmbedding([ENTITY_FEATURES], 2)
        self.moves = FeatureEmbedding(GAP_SIZES, chain.MOVES)
        with torch.no_grad():
            # Start from the obvious: speakers take turns, and go on after a tag.
            self.moves.weight[: GAP_SIZES[0] - 1, [chain.GOES_ON, chain.ANSWERS]] = 0.5

    def predict(self, dialogue: Dialogue) -> Tensor:
        """[Q, K, K] probabilities of each speaker and hearer."""
        return self.forward(dialogue).marginals()

    def forward(self, dialogue: Dialogue) -> chain.Chain:
        quotation, mention, candidate, in_paragraph, in_other_turn, *features = dialogue.pairs.T
        read = self.read(self.dropout(dialogue.vectors)) * dialogue.vectors.shape[1] ** -0.25
        hidden = self.features(features) + rows(self.widen(read), mention)
        scores = self.pair(nn.functional.gelu(hidden)) + self.direct(features)
        place = _IN_PARAGRAPH * in_paragraph + self.other_turn * in_other_turn
        scores = scores + nn.functional.pad(place[:, None], (0, 1))
        # An entity has the sum of its mentions' odds, and even odds without any.
        odds = scores.new_ones(dialogue.listed.numel(), 2).index_add(
            0, quotation * CANDIDATES + candidate, scores.clamp(max=30).exp()
        )
        scores = odds.log().view(-1, CANDIDATES, 2) + dialogue.facts @ (4 * self.entity.weight)
        if not self.training:
            scores = scores + dialogue.facts[..., IS_CALLED, None] * scores.new_tensor(_CALLED)
            is_tagged = nn.functional.one_hot(dialogue.tagged, CANDIDATES).transpose(1, 2)
            scores[:, 1:] += self.tag * is_tagged[:, 1:]
        scores = scores.masked_fill(~dialogue.listed[..., None], IMPOSSIBLE)

        moves = self.moves(list(dialogue.gaps.T))
        bonuses = moves.new_tensor([_NEW_PARAGRAPH, 0, _SAME_PARAGRAPH])
        moves[:, chain.GOES_ON] += bonuses[dialogue.continues + 1]
        may_answer = (dialogue.continues < 0) & dialogue.is_conversation
        is_at_once = dialogue.gaps[:, 0] == 0
        moves[:, chain.ANSWERS] += self.answer * may_answer * (1 + _AT_ONCE * is_at_once)
        speakers, hearers = scores.double().unbind(2)
        return chain.Chain(speakers, hearers, moves.double(), dialogue.carried)
