"""One Doc as a stage gets it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from torch import Tensor

from ..annotation.results import Results, Scored
from ..records.hints import Hint
from ..text.reading import Reading
from ..text.words import Bounds
from .heads import KeptSpans


@dataclass(frozen=True)
class Passage:
    reading: Reading
    # [words, width]
    words: Tensor
    # The detector's own scores, if it or the ranker is to run.
    scores: Any
    # The user's input, and the results of the earlier stages.
    known: Results
    hints: Sequence[Hint] = ()
    kept: KeptSpans = field(default_factory=KeptSpans)

    def scored(self, words: Bounds, probability: float, label: str = "") -> Scored:
        """From words to tokens."""
        start, end, part = self.reading.tokens_of(words)
        # `round` with digits goes through a string, and takes longer than all the rest.
        return Scored(start, end, round(1000 * probability) / 1000, label, part)

    def words_of(self, span: Scored) -> Bounds | None:
        """From tokens to words, if the span has any."""
        return self.reading.words_of(span.start, span.end, span.part)
