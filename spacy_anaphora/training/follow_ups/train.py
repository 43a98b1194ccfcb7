"""Train the head for follow-up questions on one set of weights' frozen encoder."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
import spacy
import torch
from spacy.tokens import Doc

from ...files import atomic_path
from ...follow_ups.completion import complete, completions, open_slots
from ...follow_ups.context import Context
from ...follow_ups.head import Head
from ...follow_ups.messages import Message, in_view
from ...follow_ups.turns import Turn, encode, ranker_of
from ...models.ranker.scorer import ClusterScorer
from ...models.storage import FOLLOW_UPS
from .chats import Case
from .fitting import fit_calibration, fit_choosers, fit_placer, principal_components
from .labels import Labelled, label
from .scoring import added_terms, is_right, score
from .sources import QUIZZES, WEIGHTS, read_data

Encoded = Mapping[str, tuple[Doc, np.ndarray]]

_CHOOSERS, _BATCH, _LEAST_CALIBRATED = 4, 64, 0.2


def train_follow_ups(
    weights: str, corpus: Path, written: Path, output: Path, encoder: str | None, every: int
) -> None:
    nlp = spacy.blank("en")
    nlp.add_pipe("split_antecedent", config={"weights": weights, "encoder": encoder})
    train, dev = read_data(corpus, written, every)
    texts = texts_of([*train.values(), *dev.values()])
    encoded: dict[str, tuple[Doc, np.ndarray]] = {}
    for batch in spacy.util.minibatch(texts, _BATCH):
        encoded.update(zip(batch, encode(nlp, batch), strict=True))
    head = fit_head(encoded, ranker_of(nlp), train, dev)
    output.mkdir(parents=True, exist_ok=True)
    with atomic_path(output / FOLLOW_UPS) as scratch:
        scratch.write_bytes(head.to_bytes())


def texts_of(sources: Iterable[Sequence[Case]]) -> list[str]:
    return list(dict.fromkeys(m.text for cases in sources for own, _ in cases for m in own))


def fit_head(
    encoded: Encoded,
    ranker: ClusterScorer | None,
    train: Mapping[str, Sequence[Case]],
    dev: Mapping[str, Sequence[Case]],
) -> Head:
    sample = np.concatenate([encoded[text][1][::8] for text in texts_of(train.values())])
    mean, components = principal_components(sample)
    turns = {
        text: Turn(
            text, doc, vectors, lambda own: (own - mean.numpy()) @ components.numpy(), ranker
        )
        for text, (doc, vectors) in encoded.items()
    }
    labelled = {
        name: [_labelled(turns, case, name == QUIZZES) for case in cases]
        for name, cases in train.items()
    }
    head = fit_parts(len(mean), labelled)
    head.mean, head.components = mean, components
    calibrate(head, turns, dev)
    return head


def fit_parts(width: int, labelled: Mapping[str, Sequence[Labelled]]) -> Head:
    choices = [c for own in labelled.values() for case in own for c in case.choices]
    weights = [WEIGHTS[name] for name in labelled for case in labelled[name] for _ in case.choices]
    places = [place for own in labelled.values() for case in own for place in case.places]
    choice, place = choices[0][0], places[0][0]
    rows = (*choice[:4], place.words, choice.doubts, choice.hints, place.cues)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        head = Head([width, _CHOOSERS, *(own.shape[-1] for own in rows)])
        fit_choosers(list(head.choosers), choices, weights)
        fit_placer(head.placer, places)
    return head.eval()


def calibrate(head: Head, turns: Mapping[str, Turn], dev: Mapping[str, Sequence[Case]]) -> None:
    """It prints the scores that result."""
    contexts = {name: [_context(turns, own) for own, _ in cases] for name, cases in dev.items()}
    evidence, are_right = [], []
    for name, cases in dev.items():
        for context, case in zip(contexts[name], cases, strict=True):
            for own in completions(head, context, open_slots(context.last), _LEAST_CALIBRATED):
                evidence.append(own.evidence)
                are_right.append(is_right(own.terms, added_terms(*case)))
    head.calibration = fit_calibration(head.calibration, evidence, are_right)
    for name, cases in dev.items():
        chunks = (complete(head, c, open_slots(c.last), None) for c in contexts[name])
        print(name, score(cases, (chunk.text for chunk in chunks)))


def _labelled(turns: Mapping[str, Turn], case: Case, is_quiz: bool) -> Labelled:
    messages, rewrite = case
    return label(_context(turns, messages), rewrite, added_terms(*case), is_quiz=is_quiz)


def _context(turns: Mapping[str, Turn], messages: Sequence[Message]) -> Context:
    seen = in_view(messages)
    return Context([turns[own.text] for own in seen], [not own.is_answer for own in seen])
