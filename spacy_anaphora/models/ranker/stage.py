"""From candidates to entities and non-referring expressions."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...annotation.results import Results, Scored, Speech
from ...annotation.stamps import DETECTOR, RANKER, SPEAKER_HEAD
from ...text.words import text_order
from ..heads import Candidates
from ..passage import Passage
from ..speakers.addressed import join_addressed
from ..speakers.bridges import cut_bridges
from ..speakers.stage import Attribution, attribute_quotations
from ..split.rejoining import rejoin_groups
from .characters import join_characters
from .choice import Decision
from .given import Given
from .identities import follow_identities

if TYPE_CHECKING:
    from ..network import Network


def rank_mentions(
    network: "Network", batch: Sequence[Passage], threshold: float | None, reduced: bool
) -> list[Results]:
    results = []
    for passage, (given, decisions) in zip(
        batch, decide(network, batch, threshold, reduced), strict=True
    ):
        said = attribute_quotations(network.layers.get(SPEAKER_HEAD), passage, decisions)
        results.append(_results(network, passage, given, decisions, said))
    return results


def decide(
    network: "Network", batch: Sequence[Passage], threshold: float | None, reduced: bool
) -> list[tuple[Given, list[Decision]]]:
    """What each candidate is, before it is known who speaks the quotations."""
    threshold = network.calibration.link_threshold if threshold is None else threshold
    givens = [Given(passage) for passage in batch]
    inputs = []
    for passage, given in zip(batch, givens, strict=True):
        if spans := list(given.roles):
            logits = network.head(DETECTOR).logits_of(passage.scores, spans)
            roles = list(given.roles.values())
            text, kept = passage.reading.text, passage.kept
            inputs.append(Candidates(text, passage.words, spans, logits, roles, kept=kept))
    decided = iter(network.layer(RANKER).predict((inputs, network.calibration, threshold, reduced)))
    results = [(given, next(decided) if given.roles else []) for given in givens]
    regrouped = []
    for passage, (given, decisions) in zip(batch, results, strict=True):
        text = passage.reading.text
        if SPEAKER_HEAD in network.layers and not given.clustered and any(text.quotations):
            cut_bridges(text, decisions)
        characters = join_characters(text, decisions, threshold)
        if not given.clustered:
            join_addressed(network.layers.get(SPEAKER_HEAD), passage, decisions, characters)
            regrouped.append((passage, decisions))
    rejoin_groups(network, regrouped, reduced)
    # Last, as the user's word overrules all else.
    for passage, (_, decisions) in zip(batch, results, strict=True):
        follow_identities(passage.reading.text, decisions, passage.hints)
    return results


def _results(
    network: "Network",
    passage: Passage,
    given: Given,
    decisions: list[Decision],
    said: list[Attribution],
) -> Results:
    known, is_typed = passage.known, network.head(RANKER).knows_types
    entities: dict[int | None, list[Scored]] = {}
    # Each mention's place in its entity.
    places: dict[int, int] = {}
    for i in given.additions(decisions):
        decision = decisions[i]
        entity = entities.setdefault(decision.cluster, [])
        links = tuple(
            (places[other], round(share, 2))
            for other, share in decision.links
            if other in places and decisions[other].cluster == decision.cluster
        )
        places[i] = len(entity)
        entity += [
            Scored(*span[:5], decision.entity_type * is_typed, decision.is_plural, links)
            for span in given.spans_of(decision)
        ]
    clusters = (entity for entity in entities.values() if len(entity) > 1)
    mentions = [span for entity in entities.values() for span in entity]
    mentions += [span._replace(score=1.0) for span in given.clustered.values()]
    mentions.sort(key=lambda span: text_order(span.bounds))
    others = [
        passage.scored(d.bounds, d.probability, d.non_referring)
        for d in decisions
        if d.non_referring
    ]
    speeches = [
        Speech(
            passage.scored((quote.start, quote.end), 1).bounds,
            None if speaker is None else given.spans_of(decisions[speaker])[0].bounds,
            round(score, 3),
        )
        for quote, speaker, score in said
    ]
    return Results(
        (RANKER,),
        clusters=dict(enumerate(clusters, max(known.clusters, default=0) + 1)),
        mentions=mentions if known.mentions is None else None,
        non_referring=others if known.non_referring is None else None,
        quotations=speeches or None,
        path_fit=(*network.calibration.path, network.calibration.path_threshold),
    )
