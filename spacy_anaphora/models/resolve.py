"""The way of a batch through the encoder and the stages. It returns values, and changes no Doc."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch
from spacy.tokens import Doc
from torch import Tensor

from ..annotation.extensions import hints_of
from ..annotation.results import Results, given_keys, read_results
from ..annotation.stamps import (
    CANDIDATES,
    DETECTOR,
    NAME_HEAD,
    PLURALS,
    RANKER,
    SPEAKER_HEAD,
    SPLIT,
    STAGES,
)
from ..records.hints import Hint
from ..text.names import Wording
from ..text.reading import Reading, read
from .decisions import Decision
from .detector.stage import detect_mentions
from .identity.bridges import cut_bridges
from .identity.joining import join_by_score
from .identity.long_texts import is_long
from .identity.rejoining import rejoin_groups
from .identity.stated import follow_identities
from .names.stage import find_names, name_results
from .network import Network
from .parties.regrouping import regroup_parties
from .passage import Passage
from .ranker.given import Given
from .ranker.stage import entity_results, rank_mentions
from .speakers.stage import Attribution, attribute_quotations
from .split.stage import resolve_plurals

# The group that makes a stage needless if the user gives it.
_OUTPUTS = {DETECTOR: CANDIDATES, SPLIT: PLURALS}


@dataclass(frozen=True)
class Request:
    """A Doc, the stages to run on it, and what they are to take as known."""

    reading: Reading
    stages: tuple[str, ...]
    known: Results
    hints: Sequence[Hint]
    # Whether a later pipe will ask for the same word vectors.
    is_followed: bool = False


def make_request(doc: Doc, first: str, last: str, *, is_followed: bool = False) -> Request:
    """For the stages from `first` to `last`, on the Doc's results of the stages before them."""
    reading, given, start = read(doc), given_keys(doc), STAGES.index(first)
    stages = tuple(
        s for s in STAGES[start : STAGES.index(last) + 1] if _OUTPUTS.get(s) not in given
    )
    known, hints = read_results(doc, STAGES[:start]), hints_of(doc)
    return Request(reading, stages, known, hints, is_followed)


@torch.no_grad()
def resolve(
    network: Network,
    requests: Sequence[Request],
    vectors: Sequence[Tensor],
    thresholds: Mapping[str, float | None],
    reduced: bool,
) -> list[Results]:
    """`vectors` are the encoder's. A stage without a threshold has that of the weights."""
    network.place_heads(training=False)
    scores = _detector_scores(network, requests, vectors, reduced)
    passages = [
        Passage(request.reading, words, scores.get(i), request.known, request.hints)
        for i, (request, words) in enumerate(zip(requests, vectors, strict=True))
    ]
    found = [Results() for _ in requests]
    for stage, run in zip(STAGES, (detect_mentions, _find_entities, resolve_plurals), strict=True):
        if chosen := [i for i, request in enumerate(requests) if stage in request.stages]:
            batch = [replace(passages[i], known=passages[i].known | found[i]) for i in chosen]
            for i, new in zip(
                chosen, run(network, batch, thresholds.get(stage), reduced), strict=True
            ):
                found[i] |= new
    return found


def _find_entities(
    network: Network, batch: Sequence[Passage], threshold: float | None, reduced: bool
) -> list[Results]:
    results, decided = [], decide(network, batch, threshold, reduced)
    settled = settle(network, batch, decided, threshold)
    pairs = zip(batch, decided, strict=True)
    free = [(p, own) for p, (given, own) in pairs if not given.clustered]
    regroup_parties(network, free, threshold, reduced)
    for passage, (given, decisions), (wordings, said) in zip(batch, decided, settled, strict=True):
        found = entity_results(network, passage, given, decisions, said)
        results.append(replace(found, names=name_results(passage, decisions, wordings)))
    return results


def decide(
    network: Network, batch: Sequence[Passage], threshold: float | None, reduced: bool
) -> list[tuple[Given, list[Decision]]]:
    """What each candidate is, before names, hints and who speaks the quotations are known."""
    threshold = network.calibration.link_threshold if threshold is None else threshold
    ranked = rank_mentions(network, batch, threshold, reduced)
    speaker_head = network.layers.get(SPEAKER_HEAD)
    regrouped = []
    for passage, (given, decisions) in zip(batch, ranked, strict=True):
        text = passage.reading.text
        if speaker_head is not None and not given.clustered and any(text.quotations):
            cut_bridges(text, decisions)
        if not given.clustered:
            regrouped.append((passage, decisions))
    rejoin_groups(network, regrouped, reduced)
    return ranked


def settle(
    network: Network,
    batch: Sequence[Passage],
    decided: Sequence[tuple[Given, list[Decision]]],
    threshold: float | None,
) -> list[tuple[dict[int, Wording], list[Attribution]]]:
    """The passes after `decide`, which change its decisions. It returns names and quotations."""
    threshold = network.calibration.link_threshold if threshold is None else threshold
    pairs = [(passage, own) for passage, (_, own) in zip(batch, decided, strict=True)]
    named = find_names(network.layers.get(NAME_HEAD), pairs)
    said = []
    for passage, (given, decisions), wordings in zip(batch, decided, named, strict=True):
        if is_long(decisions) or not given.clustered:
            join_by_score(network, passage, decisions, wordings, threshold)
        # After every other join, as the user's word overrules them all.
        follow_identities(passage.reading.text, decisions, passage.hints)
        said.append(attribute_quotations(network.layers.get(SPEAKER_HEAD), passage, decisions))
    return list(zip(named, said, strict=True))


def _detector_scores(
    network: Network, requests: Sequence[Request], vectors: Sequence[Tensor], reduced: bool
) -> dict[int, Any]:
    """The ranker needs them too, and more exactly than `doc.spans` holds them."""
    chosen = [
        i
        for i, request in enumerate(requests)
        if request.reading.tokens and {DETECTOR, RANKER}.intersection(request.stages)
    ]
    if not chosen:
        return {}
    inputs = [requests[i].reading.text for i in chosen], [vectors[i] for i in chosen], reduced
    return dict(zip(chosen, network.layer(DETECTOR).predict(inputs), strict=True))
