"""Who is in which cluster, and in what order, without a table of every pair of mentions."""

import numpy as np
import torch
from torch import Tensor, nn

from ..features import FEMININE, MASCULINE, NAME, PLURAL, SPEAKER_GROUP


class ClusterLayout:
    """What it says of mention j is of j's cluster as that was just after j joined.

    The counting is in NumPy, whose small operations cost a fraction of torch's.
    """

    def __init__(self, clusters: Tensor) -> None:
        self._device = clusters.device
        self._count = len(clusters)
        ids = clusters.cpu().numpy()
        # The mentions cluster by cluster, and each one's place in that order.
        self._order = (ids * self._count + np.arange(self._count)).argsort()
        self._places = np.empty_like(self._order)
        self._places[self._order] = np.arange(self._count)
        # The place of a cluster's first mention also serves as its id.
        ordered = ids[self._order]
        opens = np.concatenate([[True], ordered[1:] != ordered[:-1]])
        firsts = np.maximum.accumulate(np.arange(self._count) * opens)
        self._keys = firsts * self._count + self._order
        self._firsts = firsts[self._places]
        self._sizes = self._places - self._firsts + 1
        self.ids = self._tensor(self._firsts)
        self.sizes = self._tensor(self._sizes)

    def latest(self, anaphors: Tensor, antecedents: Tensor) -> Tensor:
        """For each pair, the last mention before each anaphor in its candidate's cluster."""
        candidates = antecedents.cpu().numpy()
        wanted = self._firsts[candidates] * self._count + anaphors.cpu().numpy()
        return self._tensor(self._order[self._keys.searchsorted(wanted) - 1])

    def has_head(self, heads: Tensor, anaphors: Tensor, antecedents: Tensor) -> Tensor:
        """For each pair, whether an earlier mention in that cluster has the anaphor's head."""
        words, own = heads.cpu().numpy(), anaphors.cpu().numpy()
        size = int(words.max()) + 1
        # Each cluster's heads, and the first mention with each.
        keys, mentions = np.unique(self._firsts * size + words, return_index=True)
        wanted = self._firsts[antecedents.cpu().numpy()] * size + words[own]
        found = keys.searchsorted(wanted).clip(max=len(keys) - 1)
        return self._tensor((keys[found] == wanted) & (mentions[found] < own))

    def genders_and_names(self, forms: Tensor) -> tuple[Tensor, Tensor]:
        """[N] each: a bit for each of he, she and a plural pronoun; and whether there is a name."""
        ordered = forms.cpu().numpy()[self._order]

        def has(marks: np.ndarray) -> np.ndarray:
            seen = np.concatenate([[0], marks.cumsum()])
            return np.asarray(seen[self._places + 1] > seen[self._firsts])

        plural = has((ordered == PLURAL) | (ordered == SPEAKER_GROUP))
        genders = has(ordered == MASCULINE) + 2 * has(ordered == FEMININE) + 4 * plural
        return self._tensor(genders), self._tensor(has(ordered == NAME))

    def attended(self, salience: Tensor, states: Tensor) -> Tensor:
        """[N, state]: the members' states, weighed by a softmax of their salience."""
        offsets = self._sizes.cumsum() - self._sizes
        places = np.arange(self._sizes.sum()) + (self._firsts - offsets).repeat(self._sizes)
        members = self._tensor(self._order[places])
        owners = self._tensor(np.arange(self._count).repeat(self._sizes))
        scores = salience.index_select(0, members)
        peaks = salience.detach().scatter_reduce(0, owners, scores.detach(), "amax")
        weights = (scores - peaks.index_select(0, owners)).exp()
        totals = torch.zeros_like(salience).index_add_(0, owners, weights)
        weights = (weights / totals.index_select(0, owners)).to(states.dtype)
        return nn.functional.embedding_bag(
            members, states, self._tensor(offsets), mode="sum", per_sample_weights=weights
        )

    def _tensor(self, values: np.ndarray) -> Tensor:
        return torch.from_numpy(values).to(self._device)
