"""From the detector's scores to candidates."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...annotation.results import Results, Scored
from ...annotation.stamps import DETECTOR
from ...text.words import Bounds
from ..passage import Passage

if TYPE_CHECKING:
    from ..network import Network


def detect_mentions(
    network: "Network", batch: Sequence[Passage], threshold: float | None, reduced: bool
) -> list[Results]:
    detector = network.head(DETECTOR)
    threshold = network.calibration.candidate_threshold if threshold is None else threshold
    results = []
    for passage in batch:
        text = passage.reading.text
        found = detector.decode(text, passage.scores, threshold) if len(text) else {}
        # Where the user has merged tokens, several spans of words can be one span of tokens.
        candidates: dict[Bounds, Scored] = {}
        for candidate in map(passage.scored, found, found.values()):
            candidates.setdefault(candidate.bounds, candidate)
        results.append(Results((DETECTOR,), candidates=list(candidates.values())))
    return results
