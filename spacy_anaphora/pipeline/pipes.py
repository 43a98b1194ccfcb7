"""The three pipes."""

from collections.abc import Iterable
from typing import Any

from spacy.training import Example

from ..annotation.stamps import DETECTOR, RANKER, SPLIT
from .base import AnaphoraPipe
from .scorers import make_cluster_scorer


class MentionDetector(AnaphoraPipe):
    """Writes `doc.spans["mention_candidates"]`: nested spans that may be mentions."""

    stage = DETECTOR


class ClusterRanker(AnaphoraPipe):
    """Writes the mentions, the entities and the non-referring expressions."""

    stage = RANKER


class SplitAntecedent(AnaphoraPipe):
    """Writes the plural entities and their members."""

    stage = SPLIT

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Score the `examples`, with the ranker's scores too where this pipe does its work."""
        examples = list(examples)
        scores = dict(super().score(examples, **kwargs))
        if self.scorer is not None and all(
            p.stage != RANKER for p in self.neighbours(enabled=True)
        ):
            scores |= make_cluster_scorer()(examples)
        return scores
