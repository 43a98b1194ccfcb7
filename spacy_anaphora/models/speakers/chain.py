"""Turn-taking: a Markov chain over who speaks each quotation and who is spoken to.

Shapes: Q quotations, K candidates each. A state is [speaker, hearer].
"""

from functools import cache

import torch
from torch import Tensor

# From one quotation to the next: nothing changes; the hearer answers; the speaker turns to another;
# another speaks to the speaker; the hearer speaks to another; any two.
GOES_ON, ANSWERS, MOVES = 0, 1, 6
_TINY = 1e-20


class Chain:
    def __init__(self, speakers: Tensor, hearers: Tensor, moves: Tensor, carried: Tensor) -> None:
        """
        speakers, hearers: [Q, K] scores. Candidate 0 is anyone who is not listed.
        moves: [Q, MOVES] scores of the way to each quotation from the one before.
        carried: [Q, K] the place that each candidate of the quotation before has in this one.
        """
        self._size = speakers.shape[1]
        self._kinds, allowed = (table.to(speakers) for table in _tables(self._size))
        self._fits = (_by_state(speakers.softmax(1), hearers.softmax(1)) + _TINY) * allowed
        self._moves = moves.softmax(1)
        self._places = (carried[:, :, None] * self._size + carried[:, None]).flatten(1)

    def marginals(self) -> Tensor:
        """[Q, K, K] probabilities of the states."""
        backward = [torch.ones_like(self._fits[0])]
        for q in range(len(self._fits) - 1, 0, -1):
            states = self._moves[q] @ (backward[-1] * self._fits[q] @ self._kinds)
            backward.append(states[self._places[q]] / states.sum())
        both = self._forward(self._fits) * torch.stack(backward[::-1])
        return (both / both.sum(1, keepdim=True)).view(-1, self._size, self._size)

    def loss(self, speakers: Tensor, hearers: Tensor) -> Tensor:
        """Minus the log-likelihood of the labels, which are [Q, K] weights from 0 to 1."""
        free, bound = (
            self._forward(fits).sum(1).log().sum()
            for fits in (self._fits, self._fits * _by_state(speakers, hearers))
        )
        return free - bound

    def _forward(self, fits: Tensor) -> Tensor:
        """Each row adds up to the likelihood of its quotation, given those before."""
        first, *later = fits
        found = [first]
        for fit, moves, places in zip(later, self._moves[1:], self._places[1:], strict=True):
            before = torch.zeros_like(fit).index_add(0, places, found[-1] / found[-1].sum())
            found.append(moves @ (self._kinds @ before) * fit)
        return torch.stack(found)


def _by_state(speakers: Tensor, hearers: Tensor) -> Tensor:
    return (speakers[:, :, None] * hearers[:, None]).flatten(1)


@cache
@torch.inference_mode(False)
def _tables(size: int) -> tuple[Tensor, Tensor]:
    """[MOVES, new state, old state], and the states in which nobody talks to themself."""
    speaker, hearer = torch.cartesian_prod(torch.arange(size), torch.arange(size)).T
    speaks_again, answers = speaker[:, None] == speaker, speaker[:, None] == hearer
    hears_again, is_answered = hearer[:, None] == hearer, hearer[:, None] == speaker
    kinds = [
        speaks_again & hears_again,
        answers & is_answered,
        speaks_again,
        is_answered,
        answers,
        torch.ones_like(answers),
    ]
    table = torch.stack(kinds).float()
    return table / table.sum(1, keepdim=True), ((speaker != hearer) | (speaker == 0)).float()
