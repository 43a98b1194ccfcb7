"""The head's small networks. Shapes: B slots, C offers, W words, V terms."""

import torch
from torch import Tensor, nn

from .slots import REPLACES

# The encoder's vectors are cut down to so many principal components.
WIDTH = 96
_NARROW, _HIDDEN, _GATES, _DROPOUT = 12, 48, 5, 0.15
_RULED_OUT, _NEED_PRIOR = -1e4, -2.0


class Reader(nn.Module):
    """Reads a row of features that ends in a word vector, through a narrow pass for the vector."""

    def __init__(self, size: int, outputs: int, narrow: int = _NARROW) -> None:
        super().__init__()
        self.vector = nn.Sequential(_Dropout(0.5), nn.Linear(WIDTH, narrow, bias=False))
        self.output = nn.Linear(size - WIDTH + narrow, outputs)

    def forward(self, rows: Tensor) -> Tensor:
        return self.output(torch.cat([rows[..., :-WIDTH], self.vector(rows[..., -WIDTH:])], -1))


class Chooser(nn.Module):
    """Scores a slot's offers against leaving it alone.

    A gate for each of the asker's turns learns whether that turn stands alone. Such a turn opens
    a topic, so the gates of an offer's own turn and of the later ones show whether it is still on.
    """

    def __init__(self, slot: int, turn: int, offer: int, pair: int, doubt: int, hint: int) -> None:
        super().__init__()
        self.gate = nn.Sequential(Reader(turn, 16), nn.GELU(), nn.Linear(16, 1))
        self.slot, self.turn = Reader(slot, 2 * _HIDDEN), Reader(turn, 2 * _HIDDEN)
        self.offer, self.pair = Reader(offer, _HIDDEN), nn.Linear(pair + _GATES, _HIDDEN)
        self.doubts = nn.Linear(doubt, 2 * _HIDDEN, bias=False)
        self.hints = nn.Linear(hint, _HIDDEN, bias=False)
        self.score, self.nothing = _output(2), _output(1)
        self.rivals = Rivals()

    def forward(
        self,
        slot: Tensor,
        turns: Tensor,
        offers: Tensor,
        pairs: Tensor,
        homes: Tensor,
        allowed: Tensor,
        doubts: Tensor,
        hints: Tensor,
        terms: Tensor,
        has_answers: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Logits for padded `Choice`s.

        They are for the slot's filler [B, 1 + C], of which the first is nothing, for the share of
        each offer's terms that the turn needs anywhere [B, C], and for the last turn's gate [B].
        """
        lasts = turns.any(dim=-1).sum(dim=1, keepdim=True) - 1
        logits = self.gate(turns)[..., 0]
        gates = logits.sigmoid() * (torch.arange(turns.shape[1]) < lasts)
        later = (gates.cumsum(1) - gates.sum(1, keepdim=True)).exp()
        at_home, since = (
            own.gather(1, homes.flatten(1)).view(homes.shape) for own in (gates, later)
        )
        topic = 2 * torch.cat([at_home, since, (at_home * since)[..., 1:]], dim=-1)
        last = turns[torch.arange(len(turns)), lasts[:, 0]]
        asking = self.slot(slot) + self.turn(last) + self.doubts(doubts)
        for_offers, for_nothing = asking.chunk(2, dim=-1)
        hidden = self.offer(offers) + self.pair(torch.cat([pairs, topic], -1)) + self.hints(hints)
        hidden = hidden + for_offers[:, None]
        both, nothing = self.score(hidden), self.nothing(for_nothing)
        # The few offers of a chat without answers are ranked better without a second look.
        if has_answers.any():
            chances = both[..., 0].masked_fill(~allowed, _RULED_OUT).softmax(dim=1)
            gains, gain = self.rivals(hidden, for_nothing, chances, terms)
            both, nothing = both + has_answers[..., None] * gains, nothing + has_answers * gain
        scores, needs = both.masked_fill(~allowed[..., None], _RULED_OUT).unbind(-1)
        return torch.cat([nothing, scores], 1), needs + _NEED_PRIOR, logits.gather(1, lasts)[:, 0]


class Rivals(nn.Module):
    """A second look at each offer, beside the likeliest ones and those that share its terms."""

    def __init__(self) -> None:
        super().__init__()
        self.offer, self.best = (
            nn.Linear(2 * _HIDDEN + 3, _HIDDEN),
            nn.Linear(_HIDDEN + 1, 2 * _HIDDEN),
        )
        self.score, self.nothing = _output(2), _output(1)

    def forward(
        self, hidden: Tensor, for_nothing: Tensor, chances: Tensor, terms: Tensor
    ) -> tuple[Tensor, Tensor]:
        """What to add to the offers' logits [B, C, 2], and to that of nothing [B, 1]."""
        states, chances = nn.functional.gelu(hidden), chances[..., None]
        weights = chances + 1e-4
        by_term = (terms > 0).float().mT @ torch.cat([chances, weights, weights * states], -1)
        pooled, total, near = (terms @ by_term).split([1, 1, _HIDDEN], dim=-1)
        near = near / (total + 1e-6)
        rows = torch.cat([states, near, 2 * pooled, (pooled + 0.02).log() / 2, 2 * chances], -1)
        best = self.best(torch.cat([(chances * states).sum(dim=1), pooled.amax(dim=1)], -1))
        best_for_offers, best_for_nothing = best.chunk(2, dim=-1)
        gains = self.score(self.offer(rows) + best_for_offers[:, None])
        return gains, self.nothing(for_nothing + best_for_nothing)


class Placer(nn.Module):
    """Scores each way of putting a phrase after each word."""

    def __init__(self, word: int, offer: int, cue: int) -> None:
        super().__init__()
        self.word, self.offer = Reader(word, _HIDDEN, _HIDDEN), Reader(offer, _HIDDEN)
        self.cues = nn.Linear(cue, _HIDDEN, bias=False)
        self.score = nn.Sequential(nn.GELU(), nn.Dropout(0.2), nn.Linear(_HIDDEN, REPLACES + 1))
        self.precedents = nn.Parameter(torch.ones(2))

    def forward(
        self, words: Tensor, offer: Tensor, allowed: Tensor, cues: Tensor, precedents: Tensor
    ) -> Tensor:
        """For padded `Places`: logits [B, W, JOINTS and REPLACES]."""
        scores = self.score(self.word(words) + self.cues(cues) + self.offer(offer)[:, None])
        return (scores + precedents @ self.precedents).masked_fill(~allowed, _RULED_OUT)


class _Dropout(nn.Dropout):
    """With one mask for all the rows of an example, which is far quicker to draw."""

    def forward(self, input: Tensor) -> Tensor:
        if not self.training:
            return input
        shape = len(input), *[1] * (input.dim() - 2), input.shape[-1]
        return input * super().forward(input.new_ones(shape))


def _output(size: int) -> nn.Sequential:
    return nn.Sequential(nn.Sequential(nn.GELU(), _Dropout(_DROPOUT)), nn.Linear(_HIDDEN, size))
