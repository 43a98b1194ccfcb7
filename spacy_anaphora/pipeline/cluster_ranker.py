"""The `cluster_ranker` pipe."""

from spacy.tokens import Span

from ..annotation.stamps import (
    CANDIDATES,
    MENTIONS,
    NON_REFERRING,
    cluster_key,
    is_given,
    remove_predictions,
)
from ..models.network import DETECTOR, RANKER, SPLIT, Network
from ..models.ranker.characters import join_characters
from ..models.ranker.decode import Decision, rank_clusters
from ..text.words import text_order
from .analysis import Analysis
from .base import AnaphoraPipe
from .given import Given
from .mention_detector import detect_mentions


class ClusterRanker(AnaphoraPipe):
    """Writes the mentions, the entities and the non-referring expressions."""

    stage = RANKER

    def annotate(self, analysis: Analysis, network: Network) -> None:
        rank_mentions(analysis, network, self.threshold)


def rank_mentions(analysis: Analysis, network: Network, threshold: float | None = None) -> None:
    doc = analysis.doc
    remove_predictions(doc, RANKER, SPLIT)
    if not analysis.has_input(DETECTOR):
        detect_mentions(analysis, network)
    given = Given(analysis.reading)
    with analysis.arithmetic():
        decisions = decide(analysis, network, given, threshold)

    entities: dict[int, list[tuple[Span, float]]] = {}
    for decision in given.additions(decisions):
        assert decision.cluster is not None
        score = round(decision.probability, 3)
        scored = [(span, score) for span in given.spans_of(decision.bounds)]
        entities.setdefault(decision.cluster, []).extend(scored)
    writer = analysis.writer(RANKER)
    clusters = (entity for entity in entities.values() if len(entity) > 1)
    for number, cluster in enumerate(clusters, given.last_cluster + 1):
        writer.write(cluster_key(number), [s for s, _ in cluster], scores=[p for _, p in cluster])
    if not is_given(doc, MENTIONS):
        mentions = [scored for entity in entities.values() for scored in entity]
        mentions += [(span, 1.0) for span in given.clustered.values()]
        mentions.sort(key=lambda scored: text_order((scored[0].start, scored[0].end)))
        writer.write(MENTIONS, [s for s, _ in mentions], scores=[p for _, p in mentions])
    if not is_given(doc, NON_REFERRING):
        others = [decision for decision in decisions if decision.non_referring]
        spans = [analysis.reading.span(other.bounds, other.non_referring) for other in others]
        writer.write(NON_REFERRING, spans, scores=[round(o.probability, 3) for o in others])


def decide(
    analysis: Analysis, network: Network, given: Given, threshold: float | None
) -> list[Decision]:
    roles = given.roles(analysis.doc.spans[CANDIDATES])
    if not roles:
        return []
    spans = sorted(roles, key=text_order)
    detector = network.head(DETECTOR)
    if threshold is None:
        threshold = network.calibration.link_threshold
    decisions = rank_clusters(
        network.head(RANKER),
        analysis.reading.text,
        analysis.vectors,
        spans,
        detector.logits_of(analysis.detector_scores(network), spans),
        [roles[bounds] for bounds in spans],
        network.calibration,
        threshold,
    )
    join_characters(analysis.reading.text, decisions, threshold)
    return decisions
