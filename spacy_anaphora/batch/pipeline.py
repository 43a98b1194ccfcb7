"""The pipeline that a command line asks for."""

import json
from collections.abc import Callable
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from .. import annotation  # noqa: F401  (registers the extensions)

_WARM_UP = "Ann met Tom. They left."
_KNOWN_ENTITIES = "spacy_anaphora_known_entities"


@Language.factory(_KNOWN_ENTITIES)
def _make_hint_setter(nlp: Language, name: str, hints: Any) -> Callable[[Doc], Doc]:
    def set_hints(doc: Doc) -> Doc:
        doc._.known_entities = hints
        return doc

    return set_hints


def load_pipeline(
    model: str | None = None,
    *,
    weights: str | None = None,
    encoder: str | None = None,
    threshold: float | None = None,
    precision: str | None = None,
    known_entities: str | None = None,
) -> Language:
    """A saved pipeline, or blank English; with the resolver added where it has none."""
    nlp = spacy.load(model) if model else spacy.blank("en")
    given = {"weights": weights, "encoder": encoder, "precision": precision}
    config = {key: value for key, value in given.items() if value}
    if not _resolves(nlp):
        if threshold is not None:
            nlp.add_pipe("cluster_ranker", config={**config, "threshold": threshold})
        nlp.add_pipe("split_antecedent", config=config)
    elif config or threshold is not None:
        raise ValueError(
            f"the pipeline {model} has a resolver of its own, which --weights, --encoder, "
            "--threshold and --precision do not change; leave them out, or leave out --model"
        )
    if known_entities:
        nlp.add_pipe(_KNOWN_ENTITIES, first=True, config={"hints": json.loads(known_entities)})
    # Weights load on first use. If they cannot, that is one error and not one a document.
    nlp(_WARM_UP)
    return nlp


def _resolves(nlp: Language) -> bool:
    """Whether the pipeline finds entities: with this package's pipes, or with anyone's."""
    factories = {nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}
    if factories & {"cluster_ranker", "split_antecedent"}:
        return True
    return bool(nlp(_WARM_UP)._.discourse_entities)
