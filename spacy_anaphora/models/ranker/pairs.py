"""The ranker's scores of pairs of mentions.

Shapes: N mentions in view, B of them being decided, K candidates each.
"""

from dataclasses import dataclass, replace
from typing import Any

from torch import Tensor

from ...encoder.tables import Tables
from ..features import MentionFacts
from ..layers import rows


@dataclass
class Reach(Tables):
    """What the layout of a training batch settles, so that no step need ask the device."""

    # No mention has more earlier ones in its text.
    width: int
    # Those of [B, K], flattened, that hold a possible pair.
    cells: Tensor


@dataclass
class Pairs:
    """All that does not depend on earlier decisions. Indices count the mentions in view."""

    anaphors: Tensor  # [B]
    antecedents: Tensor  # [B, K]
    possible: Tensor  # [B, K]
    # [B, K]: those to score as clusters. Any other that is possible keeps its score as a pair.
    contending: Tensor
    coarse: Tensor | None  # in training, [B, the reach's width]
    others: Tensor | None  # the mentions of those columns
    scores: Tensor  # [B, K]
    hidden: Tensor  # [scored pairs, state]
    hidden_rows: Tensor  # [B, K]
    facts: MentionFacts  # [N]
    states: Tensor  # [N, state]
    salience: Tensor  # [N]
    # Whether products may be in int8.
    reduced: bool

    def of_rows(self, index: Tensor) -> "Pairs":
        """For some of the mentions being decided."""
        names = ("anaphors", "antecedents", "possible", "contending", "scores", "hidden_rows")
        cut: dict[str, Any] = {name: rows(getattr(self, name), index) for name in names}
        return replace(self, **cut)
