"""From candidates to entities and non-referring expressions."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...annotation.results import Results, Scored
from ...annotation.stamps import DETECTOR, RANKER
from ...text.words import text_order
from ..heads import Candidates
from ..passage import Passage
from .characters import join_characters
from .choice import Decision
from .given import Given
from .identities import follow_identities

if TYPE_CHECKING:
    from ..network import Network


def rank_mentions(
    network: "Network", batch: Sequence[Passage], threshold: float | None, reduced: bool
) -> list[Results]:
    threshold = network.calibration.link_threshold if threshold is None else threshold
    givens = [Given(passage) for passage in batch]
    inputs = []
    for passage, given in zip(batch, givens, strict=True):
        if spans := list(given.roles):
            logits = network.head(DETECTOR).logits_of(passage.scores, spans)
            roles = list(given.roles.values())
            inputs.append(Candidates(passage.reading.text, passage.words, spans, logits, roles))
    decided = iter(network.layer(RANKER).predict((inputs, network.calibration, threshold, reduced)))
    results = []
    for passage, given in zip(batch, givens, strict=True):
        decisions = next(decided) if given.roles else []
        join_characters(passage.reading.text, decisions, threshold)
        follow_identities(passage.reading.text, decisions, passage.hints)
        results.append(_results(passage, given, decisions, network.head(RANKER).knows_types))
    return results


def _results(passage: Passage, given: Given, decisions: list[Decision], typed: bool) -> Results:
    known = passage.known
    entities: dict[int | None, list[Scored]] = {}
    for decision in given.additions(decisions):
        spans = (
            s._replace(entity_type=decision.entity_type * typed) for s in given.spans_of(decision)
        )
        entities.setdefault(decision.cluster, []).extend(spans)
    clusters = (entity for entity in entities.values() if len(entity) > 1)
    mentions = [span for entity in entities.values() for span in entity]
    mentions += [span._replace(score=1.0) for span in given.clustered.values()]
    mentions.sort(key=lambda span: text_order(span.bounds))
    others = [
        passage.scored(d.bounds, d.probability, d.non_referring)
        for d in decisions
        if d.non_referring
    ]
    return Results(
        (RANKER,),
        clusters=dict(enumerate(clusters, max(known.clusters, default=0) + 1)),
        mentions=mentions if known.mentions is None else None,
        non_referring=others if known.non_referring is None else None,
    )
