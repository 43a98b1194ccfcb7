"""Learn the confidence of a replacement from its evidence."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from ...output.rewrite.analysis import Analysis
from ...output.rewrite.choice import Choice
from ...output.rewrite.evidence import Evidence
from ...output.rewrite.replacements import (
    Replacement,
    pronoun_person,
    replace_description,
    replace_pronoun,
    short_description,
)
from ...records import Document
from ...text.terms import terms_of
from ..evaluation.judge import Judge
from ..licences import is_non_commercial
from .fitting import fit_logistic

# Clashes are too rare in the labels to be learnt from nothing.
_PRIOR = {"path": 1.0, "animacy_clash": -3.0, "gender_clash": -3.0, "usage_clash": -1.0}


class Example(NamedTuple):
    evidence: Evidence
    is_right: bool
    weight: float


def fit_replacements(
    resolved: Iterable[tuple[Document, Doc]],
    prior: Mapping[str, float] = _PRIOR,
    firmness: float = 4.0,
) -> dict[str, float]:
    """The weight of each piece of evidence, from keys and their resolved Docs."""
    usable = ((key, doc) for key, doc in resolved if not is_non_commercial(key))
    examples = [example for key, doc in usable for example in examples_of(key, doc)]
    names = [*Evidence._fields[1:], "offset"]
    inputs = np.array([own.evidence[1:] for own in examples], float).reshape(-1, len(names) - 1)
    weights = fit_logistic(
        inputs,
        [own.is_right for own in examples],
        [prior.get(name, 0.0) for name in names],
        firmness,
        counts=[own.weight for own in examples],
        least=None,
    )
    return dict(zip(names, weights, strict=True))


def examples_of(key: Document, doc: Doc) -> Iterator[Example]:
    """Every phrase that could be put for an anaphor that the key judges."""
    analysis, judge = Analysis(doc, None, False), Judge(key, doc)
    text, mentions = analysis.text, analysis.mentions
    for mention in mentions.in_text_order():
        start, end = text[mention.start].start, text[mention.end - 1].end
        person = pronoun_person(text, mention)
        own = None if person else short_description(text, mention)
        weight = judge.weight(start, end)
        if not weight or not (own or person == 3) or mention.entity not in mentions.paths:
            continue
        found = {
            phrase.text: (phrase, evidence)
            for fullest in (True, False)
            for phrase, evidence in Choice(
                text, mentions, analysis.antecedents, mention, own, fullest=fullest
            ).with_evidence()
        }
        for phrase, evidence in found.values():
            replace = replace_description if own else replace_pronoun
            if not isinstance(replace(text, mentions, mention, phrase), Replacement):
                continue
            if own is None:
                yield Example(evidence, judge.has_head(start, phrase.text), weight)
            elif added := terms_of(phrase.fuller().text) - terms_of(own.text):
                yield Example(evidence, judge.has_terms(start, end, added), weight)
