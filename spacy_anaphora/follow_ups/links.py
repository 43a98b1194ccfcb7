"""Which offers the ranker takes the pronouns and descriptions of a chat to stand for.

Shapes: N spans in all the turns, C offers. A span's 2 shares of an offer are whether it is that
very phrase, and how many of the offer's terms it has.
"""

import numpy as np
from scipy.special import expit

from ..models.layers import IMPOSSIBLE
from ..models.linear import times
from ..text.words import Bounds
from .context import Context, Offer
from .ranked import score_links
from .slots import Kind, Slot

_MOST_ODDS, _LEAST_SHARE = 8.0, 0.02
# The ranker doubts many a link between turns, as it has not read them together.
_PRONOUN_DOUBT = 0.3


class Links:
    """A link to an earlier pronoun or description leads on to what that one stands for."""

    def __init__(self, context: Context) -> None:
        self._context, self._last = context, len(context.turns) - 1
        turns = context.turns
        spans = [(i, s) for i, turn in enumerate(turns) if turn.ranked for s in turn.ranked.spans]
        self._rows = {span: row for row, (i, span) in enumerate(spans) if i == self._last}
        self._turns = np.array([i for i, _ in spans], int)
        phrases = [turns[i].phrases[span] for i, span in spans]
        self._are_pronouns = np.array([not own for own in phrases], bool)
        self._are_anaphors = np.array(
            [i == self._last or span in turns[i].pointers for i, span in spans], bool
        )
        # [N, 2, C]: what each span says, and what it points back to in earlier turns.
        self._said = _shares(context, phrases) * (self._turns < self._last)[:, None, None]
        self._meant = np.zeros_like(self._said)
        # [N, 3]: the log odds of a link to an earlier turn and of one within its own turn,
        # each against none, and of the first against both.
        self._odds = np.full((len(spans), 3), -_MOST_ODDS, np.float32)
        if self._are_anaphors.any():
            self._follow()
        self._shared = self._for_every_slot()

    def at(self, slot: Slot) -> tuple[np.ndarray, np.ndarray]:
        """Features of each offer, and of the slot. A gap has its likeliest description's link."""
        is_gap, row = slot.kind is Kind.GAP, self._rows.get((slot.start, slot.end))
        if is_gap:
            rows = np.flatnonzero((self._turns == self._last) & ~self._are_pronouns).tolist()
            row = max(rows, key=lambda own: self._odds[own, 2], default=None)
        meant, odds = np.zeros(self._meant.shape[1:], np.float32), np.full(3, -_MOST_ODDS)
        if row is not None:
            meant, odds = self._meant[row], self._odds[row]
        offers, own = _spread(meant.T), np.hstack([odds / 4, meant.max(axis=1)], dtype=np.float32)
        return (
            np.hstack([offers * is_gap, offers * (not is_gap), self._shared]),
            np.hstack([own * is_gap, own * (not is_gap)]),
        )

    def chance(self, span: Bounds, offer: Offer) -> float:
        """That a span of the last turn stands for the offer's terms."""
        if span not in self._rows:
            return 0.0
        row, columns = self._rows[span], [own.terms for own in self._context.offers]
        return float(expit(self._odds[row, 2]) * self._meant[row, 1, columns.index(offer.terms)])

    def _follow(self) -> None:
        context = self._context
        read = [(t.ranked, own) for t, own in zip(context.turns, context.is_own, strict=True)]
        antecedents, odds = score_links(
            [ranked for ranked, _ in read if ranked],
            [is_own for ranked, is_own in read if ranked],
            self._are_anaphors,
        )
        is_earlier = self._turns[antecedents] < self._turns[:, None]
        outer, inner = (np.where(own, odds, IMPOSSIBLE) for own in (is_earlier, ~is_earlier))
        far, near = (np.logaddexp.reduce(own, axis=1) for own in (outer, inner))
        totals = np.stack([far, near, far - np.logaddexp(0, near)], axis=1)
        self._odds[self._are_anaphors] = totals[self._are_anaphors].clip(-_MOST_ODDS, _MOST_ODDS)
        shares, chances = self._said.copy(), expit(self._odds[:, 2])
        for row in np.flatnonzero(self._are_anaphors & (far > IMPOSSIBLE / 2)):
            weights, chance = np.exp(outer[row] - far[row]), chances[row]
            meant = self._meant[row] = np.einsum("k,ksc->sc", weights, shares[antecedents[row]])
            if self._are_pronouns[row]:
                shares[row] = chance**_PRONOUN_DOUBT * meant
            else:
                shares[row] = np.maximum((1 - chance / 2) * shares[row], chance * meant)

    def _for_every_slot(self) -> np.ndarray:
        context, chances = self._context, expit(self._odds[:, 2])
        linked, is_last = self._meant * chances[:, None, None], self._turns == self._last
        groups = (
            is_last & ~self._are_pronouns,
            is_last & self._are_pronouns,
            np.isin(self._turns, context.own[-1:]),
            np.isin(self._turns, context.answers[-1:]),
        )
        columns = [linked[rows].max(axis=0, initial=0) for rows in groups]
        columns.append(np.log1p(linked[np.isin(self._turns, context.own)].sum(axis=0)))
        # "The city" is a poor offer if it points back itself.
        said = self._said[:, 0]
        columns.append(times(chances, said) / (said.sum(axis=0) + 1e-6))
        return _spread(np.vstack(columns).T)


def _shares(context: Context, phrases: list[set[frozenset[str]]]) -> np.ndarray:
    offers = {offer.terms: i for i, offer in enumerate(context.offers)}
    has_term = np.zeros((len(phrases), len(context.vocabulary)), np.float32)
    is_offer = np.zeros((len(phrases), len(context.offers)), np.float32)
    for row, own in enumerate(phrases):
        for terms in own:
            if terms in offers:
                is_offer[row, offers[terms]] = 1
            for term in terms & context.vocabulary.keys():
                has_term[row, context.vocabulary[term]] = 1
    return np.stack([is_offer, times(has_term, context.term_shares.T)], axis=1)


def _spread(shares: np.ndarray) -> np.ndarray:
    return np.log1p(shares / _LEAST_SHARE) / 2
