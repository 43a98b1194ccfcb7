"""One pipe's work on one Doc."""

from functools import cached_property

from spacy.tokens import Doc
from torch import Tensor

from ..annotation.stamps import Writer, has_results
from ..models.network import STAGES
from ..models.shared import SharedNetwork
from .reading import Reading, read


class Analysis:
    """What the stages that a pipe runs have in common. The encoder runs only if one asks."""

    def __init__(self, doc: Doc, shared: SharedNetwork, pipe: str) -> None:
        self.doc = doc
        self.reading: Reading = read(doc)
        self._shared = shared
        self._pipe = pipe

    def has_input(self, stage: str) -> bool:
        """Whether an earlier pipe has run `stage`. What this one ran itself, it runs again."""
        return has_results(self.doc, stage, STAGES[: STAGES.index(self._pipe)])

    def writer(self, stage: str) -> Writer:
        return Writer(self.doc, stage, self._pipe)

    @cached_property
    def vectors(self) -> Tensor:
        return self._shared.word_vectors(self.reading.text, self._pipe)
