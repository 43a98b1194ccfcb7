"""One Doc as a stage gets it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Span
from torch import Tensor

from ..annotation.results import Results, Scored
from ..records.hints import Hint
from ..text.reading import Reading
from ..text.words import Bounds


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

    def scored(self, words: Bounds, probability: float, label: str = "") -> Scored:
        """From words to tokens."""
        span = self.reading.span(words)
        return Scored(span.start, span.end, round(probability, 3), label, span.id_)

    def words_of(self, span: Scored) -> Bounds | None:
        """From tokens to words, if the span has any."""
        return self.reading.bounds(Span(self.reading.doc, *span.bounds, span_id=span.part))
