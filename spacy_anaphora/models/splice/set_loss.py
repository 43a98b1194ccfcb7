"""The bipartite matching loss of set prediction.

Shapes: L decoder layers, S sentences padded to N words, and Q queries a sentence.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from ...text.words import Bounds
from ..layers import IMPOSSIBLE


@dataclass(frozen=True)
class Proposals:
    """What each layer's queries say about a batch of sentences."""

    sentences: list[range]
    # Log odds of a mention against none; IMPOSSIBLE for padding.
    classes: Tensor  # [L, S, Q]
    # Log-probabilities of the first and the last word.
    lefts: Tensor  # [L, S, Q, N]
    rights: Tensor  # [L, S, Q, N]


def set_loss(proposals: Proposals, spans: Sequence[Bounds], *, complete: bool) -> Tensor:
    """Minus the log-likelihood of the matched queries' mentions, as a mean over the layers.

    If `spans`, which are sorted, are `complete`, the other queries should say "none".
    """
    classes = proposals.classes
    sentence, query, left, right = match(proposals, spans).T
    loss = -proposals.lefts[:, sentence, query, left] - proposals.rights[:, sentence, query, right]
    matched = classes[:, sentence, query]
    if complete:
        # -log p(mention) = -log p(none) - log odds
        return (nn.functional.softplus(classes).sum() + (loss - matched).sum()) / len(classes)
    return (loss - nn.functional.logsigmoid(matched)).sum() / len(classes)


@torch.no_grad()
def match(proposals: Proposals, spans: Sequence[Bounds]) -> Tensor:
    """Rows of (sentence, query, first word, last word) that give the last layer its least loss.

    A span that no free query can point to, such as one across sentences, is in no row.
    """
    # Slow to import, and needed only in training.
    from scipy.optimize import linear_sum_assignment

    classes, lefts, rights = (
        scores[-1].cpu().numpy()
        for scores in (proposals.classes, proposals.lefts, proposals.rights)
    )
    matches = []
    for number, words in enumerate(proposals.sentences):
        own = spans[bisect_left(spans, (words.start, 0)) : bisect_left(spans, (words.stop, 0))]
        firsts = [start - words.start for start, end in own if end <= words.stop]
        lasts = [end - 1 - words.start for _, end in own if end <= words.stop]
        gains = classes[number, :, None] + lefts[number][:, firsts] + rights[number][:, lasts]
        for query, span in zip(*linear_sum_assignment(gains, maximize=True), strict=True):
            if gains[query, span] > IMPOSSIBLE / 2:
                matches.append((number, query, firsts[span], lasts[span]))
    return torch.tensor(matches, dtype=torch.long, device=proposals.classes.device).view(-1, 4)
