"""The default ranker: its scores, with their decoding and their loss."""

from collections.abc import Callable, Sequence
from functools import partial

import torch
from torch import Tensor

from ...annotation.stamps import DETECTOR
from ..calibration import Calibration
from ..classes import Target
from ..decisions import Decision
from ..heads import Candidates, Step
from ..lesson import Lesson
from .decode import rank_clusters, ranking_packs
from .loss import ranker_loss
from .scorer import ClusterScorer
from .tables import RankerTables, ranker_tables


class ClusterRanker(ClusterScorer):
    def predict(
        self, batch: Sequence[Candidates], calibration: Calibration, threshold: float, reduced: bool
    ) -> list[list[Decision]]:
        return [
            decisions
            for pack in ranking_packs(batch)
            for decisions in rank_clusters(self, pack, calibration, threshold, reduced)
        ]

    @staticmethod
    def in_view(targets: list[Target]) -> list[Target]:
        """What it learns from, of one document's targets."""
        return targets

    def tabulator(self) -> Callable[[Sequence[Lesson]], RankerTables | None]:
        return partial(ranker_tables, candidates=self.candidates, in_view=self.in_view)

    def batch_loss(self, step: Step, tables: RankerTables) -> Tensor:
        self.add_kinds(tables.kinds)
        self.knows_types |= tables.has_types
        with torch.no_grad():
            logits = step.heads[DETECTOR].batch_logits(step, tables.spans.bounds)
        if step.muffled:
            logits = logits.clamp(-6, 6) * torch.rand_like(logits)
        return ranker_loss(self, step.words, tables, logits)
