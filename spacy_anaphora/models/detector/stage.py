"""From the detector's scores to candidates."""

from collections.abc import Sequence

from ...annotation.results import Results, Scored
from ...annotation.stamps import DETECTOR
from ...text.words import Bounds
from ..network import Network
from ..passage import Passage


def detect_mentions(
    network: Network, batch: Sequence[Passage], threshold: float | None, reduced: bool
) -> list[Results]:
    detector = network.head(DETECTOR)
    threshold = network.calibration.candidate_threshold if threshold is None else threshold
    results = []
    for passage in batch:
        text = passage.reading.text
        found = detector.decode(text, passage.scores, threshold) if len(text) else {}
        # A span of tokens is one mention. If it holds several, as "1931.[2]Korr" or a merged token
        # may, that is the last of the widest.
        kept: dict[Bounds, tuple[int, Scored]] = {}
        for (start, end), probability in found.items():
            # In a novel's dialogue, the detector can take a mark for the person who speaks.
            if end - start == 1 and text.words[start] in ('"', "'"):
                continue
            candidate = passage.scored((start, end), probability)
            if candidate.bounds not in kept or kept[candidate.bounds][0] <= start:
                kept[candidate.bounds] = end, candidate
        results.append(Results((DETECTOR,), candidates=[span for _, span in kept.values()]))
    return results
