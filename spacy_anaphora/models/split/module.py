"""The default split scorer: its scores, with their decoding and their loss."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor

from ...annotation.stamps import RANKER
from ..calibration import Calibration
from ..groups import FoundGroup
from ..heads import Mentions, Spans, Step
from ..lesson import Lesson
from ..packing import Pack, packs
from ..ranker.described import described
from ..ranker.module import ClusterRanker
from .decode import find_groups
from .loss import split_loss
from .scorer import MemberScorer
from .tables import SplitTables, split_tables

_PACK_SPANS = 2048


class SplitScorer(MemberScorer):
    @classmethod
    def inputs(cls, width: int, earlier: Any) -> int:
        if not isinstance(earlier, ClusterRanker):
            raise ValueError(f"SplitScorer cannot read the mentions of {type(earlier).__name__}.")
        return earlier.hidden

    def predict(
        self, ranker: Any, batch: Sequence[Mentions], calibration: Calibration, reduced: bool
    ) -> list[list[FoundGroup]]:
        return [
            groups
            for pack in packs(batch, _PACK_SPANS)
            for groups in find_groups(self, ranker, pack, calibration, reduced)
        ]

    def group_odds(self, ranker: Any, batch: Sequence[Spans]) -> list[float]:
        return described(ranker, Pack(batch), False).odds.tolist()

    def tabulator(self) -> Callable[[Sequence[Lesson]], SplitTables | None]:
        return partial(split_tables, limit=self.candidates)

    def batch_loss(self, step: Step, tables: SplitTables) -> Tensor:
        with torch.set_grad_enabled(step.joint):
            vectors, heads, _ = step.heads[RANKER].mentions(step.words, tables.spans)
        scores = self(vectors, tables.facts.with_heads(heads), tables.candidates)
        return split_loss(scores, tables.candidates, tables.sizes, tables.is_extra)
