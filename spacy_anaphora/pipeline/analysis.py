"""One pipe's work on one Doc."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from typing import Any

from spacy.tokens import Doc
from torch import Tensor

from ..annotation.stamps import Writer, has_results
from ..models.linear import reduced_heads
from ..models.network import DETECTOR, STAGES, Network
from ..models.shared import Encoded, SharedNetwork
from ..text.reading import Reading, read


class Analysis:
    """What the stages that a pipe runs have in common. The encoder runs only if one asks."""

    def __init__(
        self, doc: Doc, shared: SharedNetwork, pipe: str, precision: str | None = None
    ) -> None:
        self.doc = doc
        self.reading: Reading = read(doc)
        self._shared = shared
        self._pipe = pipe
        self._precision = precision or shared.precisions.get(pipe, "auto")
        self._encoded: Encoded | None = None
        # The analyses that follow in a batch. They are encoded together with this one.
        self.neighbours: Sequence[Analysis] = ()

    def has_input(self, stage: str) -> bool:
        """Whether an earlier pipe has run `stage`. What this one ran itself, it runs again."""
        return has_results(self.doc, stage, STAGES[: STAGES.index(self._pipe)])

    def writer(self, stage: str) -> Writer:
        return Writer(self.doc, stage, self._pipe)

    def arithmetic(self) -> AbstractContextManager[None]:
        """Inside it, the heads reduce their precision if the encoder does."""
        return reduced_heads(self._shared.is_reduced(self._precision))

    @cached_property
    def vectors(self) -> Tensor:
        if self._encoded is None:
            batch = [self, *(other for other in self.neighbours if other.reading.tokens)]
            texts = [analysis.reading.text for analysis in batch]
            results = self._shared.encode(texts, self._pipe, self._precision)
            for analysis, encoded in zip(batch, results, strict=True):
                analysis._encoded = encoded
        assert self._encoded is not None
        return self._encoded.vectors

    def detector_scores(self, network: Network) -> Any:
        """Computed once for the detector's stage and the ranker's."""
        vectors, encoded = self.vectors, self._encoded
        if encoded is None or encoded.vectors is not vectors or network is not self._shared.loaded:
            return network.head(DETECTOR)(self.reading.text, vectors)
        if encoded.detector_scores is None:
            encoded.detector_scores = network.head(DETECTOR)(self.reading.text, vectors)
        return encoded.detector_scores
