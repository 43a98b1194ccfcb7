"""The metrics as spaCy scorers. Every spaCy pipeline imports this, so they are imported on use."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from spacy import registry
from spacy.scorer import PRFScore
from spacy.training import Example

from ..annotation import from_doc
from ..annotation.stamps import CANDIDATES
from ..records import Document, Entity, Mention

Scorer = Callable[..., dict[str, Any]]

_CLUSTER_METRICS = ("mention", "muc", "b_cubed", "ceaf_e", "ceaf_m", "blanc", "lea", "extended_lea")


def _pairs(examples: Iterable[Example]) -> tuple[list[Document], list[Document]]:
    from ..metrics import project_response, with_expletives

    keys, responses = [], []
    for example in examples:
        keys.append(with_expletives(from_doc(example.reference)))
        responses.append(project_response(keys[-1], from_doc(example.predicted)))
    return keys, responses


def _flat(prefix: str, scores: dict[str, float] | None) -> dict[str, float | None]:
    names = {"p": "p", "r": "r", "f": "f1"}
    return {f"{prefix}_{short}": scores[name] if scores else None for short, name in names.items()}


def score_candidates(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    from ..metrics import project_response, with_expletives

    counts = PRFScore()
    for example in examples:
        key, doc = with_expletives(from_doc(example.reference)), example.predicted
        if key.partial:
            continue
        words = [token.i for token in doc if not token.is_space]
        word_at = {token: word for word, token in enumerate(words)}
        found = [
            Mention(word_at[span.start], word_at[span.end - 1] + 1)
            for span in doc.spans.get(CANDIDATES, ())
            if span.start in word_at and span.end - 1 in word_at
        ]
        response = replace(from_doc(doc), entities=[Entity("", found)], groups=[])
        gold = {mention for entity in key.entities for mention in entity.mentions}
        gold.update(other.mention for other in key.non_referring)
        projected = project_response(key, response).entities
        counts.score_set({mention for entity in projected for mention in entity.mentions}, gold)
    return _flat("candidates", {"p": counts.precision, "r": counts.recall, "f1": counts.fscore})


class _ClusterScorer:
    def __init__(self, match: str, split_antecedents: bool) -> None:
        self._options: dict[str, Any] = {"match": match, "split_antecedents": split_antecedents}

    def __call__(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        from ..metrics import score_documents

        keys, responses = _pairs(examples)
        # Partly annotated documents would count right mentions as wrong ones.
        kept = [i for i, key in enumerate(keys) if not key.partial] or range(len(keys))
        keys, responses = [keys[i] for i in kept], [responses[i] for i in kept]
        scores = score_documents(keys, responses, **self._options)
        chains = score_documents(keys, responses, singletons=False, **self._options)
        flat = {"conll_f": scores["conll"], "conll_no_singletons_f": chains["conll"]}
        for name in (*_CLUSTER_METRICS, "non_referring"):
            flat |= _flat(name, scores.get(name))
        by_type = scores.get("non_referring", {}).get("by_type", {})
        flat["non_referring_per_type"] = {
            kind: {"p": own["p"], "r": own["r"], "f": own["f1"]} for kind, own in by_type.items()
        }
        return flat


def score_splits(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    from ..metrics import score_documents

    scores = score_documents(*_pairs(examples)).get("split", {})
    flat: dict[str, Any] = {}
    for name in ("recognition", "lenient", "strict"):
        flat |= _flat(f"split_{name}", scores.get(name))
    return flat


@registry.scorers("spacy_anaphora.mention_detector_scorer.v1")
def make_candidate_scorer() -> Scorer:
    return score_candidates


@registry.scorers("spacy_anaphora.cluster_ranker_scorer.v1")
def make_cluster_scorer(match: str = "exact", split_antecedents: bool = True) -> Scorer:
    return _ClusterScorer(match, split_antecedents)


@registry.scorers("spacy_anaphora.split_antecedent_scorer.v1")
def make_split_scorer() -> Scorer:
    return score_splits
