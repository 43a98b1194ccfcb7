"""Sequence-to-set mention detection (Tan et al. 2021, arXiv 2105.08901).

Shapes: L decoder layers, S sentences padded to N words, and Q queries a sentence.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from ...text.words import Bounds, Text
from ..detector.base import Detector
from ..detector.module import BiaffineDetector
from ..layers import IMPOSSIBLE, bucket, rows
from .set_decoder import HEADS, SetDecoder, sentence_batches
from .set_loss import Proposals, set_loss

# Buckets of the distance from a query's word to a boundary.
_DISTANCES = 12
_LEAST_PROBABILITY = 1e-7


@dataclass(frozen=True)
class SetScores:
    # [words, max_width], as a `BiaffineDetector` gives them.
    logits: Tensor
    # Kept only in training.
    proposals: list[Proposals]


class SetDetector(Detector):
    """Each query gives a class, and points to a first and a last word on either side of its own.

    A span's probability is the sum over the queries, so a low threshold finds their second choices.
    """

    def __init__(
        self, width: int, *, hidden: int, layers: int, queries: int, max_width: int
    ) -> None:
        if hidden < HEADS or hidden % HEADS or min(layers, queries, max_width) < 1:
            raise ValueError(
                f"SetDetector needs a `hidden` that is a multiple of {HEADS}, and `layers`, "
                "`queries` and `max_width` of at least 1."
            )
        super().__init__()
        self.queries = queries
        self.dropout = nn.Dropout()
        self.project = nn.Sequential(nn.Linear(width, hidden), nn.LayerNorm(hidden))
        self.decoder = SetDecoder(hidden, layers=layers, queries=queries)
        # Its two networks describe each word as a boundary, and it decodes the spans' scores.
        self.spans = BiaffineDetector(width, hidden=hidden, max_width=max_width)
        self.spans.width_bias.requires_grad_(False)
        self.classes = nn.Linear(hidden, 1)
        self.pointers = nn.Linear(hidden, 2 * (hidden // 2 + _DISTANCES))
        # [query, side, distance]. A word's queries start out as if it were the first word of a
        # mention, or the last, in turn. That settles the matching early.
        prior = -torch.arange(_DISTANCES).float().repeat(queries, 2, 1) / 2
        prior[0::2, 0, 1:] -= 4
        prior[1::2, 1, 1:] -= 4
        self.distance_prior = nn.Parameter(prior)
        nn.init.constant_(self.classes.bias, -2)

    def forward(self, text: Text, vectors: Tensor) -> SetScores:
        vectors = self.dropout(vectors)
        tables = self.project(vectors), self.spans.start(vectors), self.spans.end(vectors)
        probabilities = vectors.new_zeros(len(vectors), self.spans.max_width)
        kept = []
        for sentences in sentence_batches(text):
            edges = torch.tensor([(s.start, s.stop) for s in sentences], device=vectors.device)
            index = edges[:, :1] + torch.arange(len(sentences[-1]), device=vectors.device)
            present = index < edges[:, 1:]
            words, starts, ends = (rows(table, index * present) for table in tables)
            states = self.decoder(words, present)
            # Training asks every layer for the answer.
            asked = torch.stack(states if torch.is_grad_enabled() else states[-1:])
            proposals = self._propose(sentences, asked, starts, ends, present)
            probabilities[index[present]] = self._span_probabilities(proposals)[present]
            kept += [proposals] if torch.is_grad_enabled() else []
        return SetScores(probabilities.logit(_LEAST_PROBABILITY), kept)

    def _propose(
        self, sentences: list[range], states: Tensor, starts: Tensor, ends: Tensor, present: Tensor
    ) -> Proposals:
        positions = torch.arange(present.shape[1], device=states.device)
        offsets = positions - positions.repeat_interleave(self.queries)[:, None]  # [Q, N]
        pointers = self.pointers(states).chunk(2, -1)
        priors = self.distance_prior.repeat(len(positions), 1, 1).unbind(1)
        boundaries = []
        for keys, distances, pointer, prior in zip(
            (starts, ends), (-offsets, offsets), pointers, priors, strict=True
        ):
            query, by_distance = pointer[..., _DISTANCES:], pointer[..., :_DISTANCES] + prior
            scores = query @ keys[..., 1:].mT * query.shape[-1] ** -0.5 + keys[:, None, :, 0]
            buckets = bucket(distances, _DISTANCES).expand_as(scores)
            allowed = (distances >= 0) & (distances < self.spans.max_width) & present[:, None]
            scores = torch.where(allowed, scores + by_distance.gather(-1, buckets), IMPOSSIBLE)
            boundaries.append(scores.log_softmax(-1))
        real = present.repeat_interleave(self.queries, 1)
        classes = torch.where(real, self.classes(states)[..., 0], IMPOSSIBLE)
        return Proposals(sentences, classes, *boundaries)

    def _span_probabilities(self, proposals: Proposals) -> Tensor:
        """[S, N, max_width], by the last layer."""
        lefts = proposals.classes[-1, ..., None].sigmoid() * proposals.lefts[-1].exp()
        pairs = nn.functional.pad(lefts.mT @ proposals.rights[-1].exp(), (0, self.spans.max_width))
        widths = torch.arange(self.spans.max_width, device=pairs.device)
        lasts = torch.arange(pairs.shape[1], device=pairs.device)[:, None] + widths
        return pairs.gather(2, lasts.expand(len(pairs), -1, -1))

    def decode(
        self, text: Text, scores: SetScores, threshold: float, limit: int | None = None
    ) -> dict[Bounds, float]:
        return self.spans.decode(text, scores.logits, threshold, limit)

    def logits_of(self, scores: SetScores, spans: Sequence[Bounds]) -> Tensor:
        return self.spans.logits_of(scores.logits, spans)

    def loss(
        self, scores: SetScores, spans: Sequence[Bounds], negatives: Sequence[Bounds] | None
    ) -> Tensor:
        """Without a list of `negatives`, every query that matches no span should say "none"."""
        spans = sorted(set(spans))
        losses = [set_loss(own, spans, complete=negatives is None) for own in scores.proposals]
        if negatives:
            losses.append(self.spans.loss(scores.logits, [], negatives))
        return torch.stack(losses).sum()
