"""The `mention_detector` pipe."""

from ..annotation.stamps import CANDIDATES, is_given, remove_predictions
from ..models.network import DETECTOR, STAGES, Network
from .analysis import Analysis
from .base import AnaphoraPipe


class MentionDetector(AnaphoraPipe):
    """Writes `doc.spans["mention_candidates"]`: nested spans that may be mentions."""

    stage = DETECTOR

    def annotate(self, analysis: Analysis, network: Network) -> None:
        detect_mentions(analysis, network, self.threshold)


def detect_mentions(analysis: Analysis, network: Network, threshold: float | None = None) -> None:
    doc, reading = analysis.doc, analysis.reading
    if is_given(doc, CANDIDATES):
        return
    if threshold is None:
        threshold = network.calibration.candidate_threshold
    found = {}
    if reading.tokens:
        detector = network.head(DETECTOR)
        with analysis.arithmetic():
            found = detector.decode(reading.text, analysis.detector_scores(network), threshold)
    # What later stages made of the old candidates is out of date.
    remove_predictions(doc, *STAGES)
    scores = [round(probability, 3) for probability in found.values()]
    analysis.writer(DETECTOR).write(CANDIDATES, map(reading.span, found), scores=scores)
