"""From documents to counts, and from counts to scores."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from ..records import Document
from .comparison import Comparison
from .counts import Counts, Name, as_array, figures, names_in, nest
from .extended_lea import extended_lea
from .locations import locate
from .non_referring import count_non_referring
from .partial import within_key
from .plural_sets import count_coreference
from .split import count_split


def score_documents(
    keys: Sequence[Document],
    responses: Sequence[Document],
    *,
    singletons: bool = True,
    match: str = "exact",
    split_antecedents: bool = True,
    split_importance: float = 1.0,
) -> dict[str, Any]:
    """Every score of the responses, from 0 to 1, as plain data. Documents pair by position.

    `match` is "exact" or "head". `split_antecedents` says whether they count in the standard
    metrics, and `split_importance` is the weight of plural entities in the extended LEA.
    """
    return score_counts(
        count_documents(
            keys,
            responses,
            singletons=singletons,
            match=match,
            split_antecedents=split_antecedents,
            split_importance=split_importance,
        )
    )


def count_documents(
    keys: Sequence[Document],
    responses: Sequence[Document],
    *,
    singletons: bool = True,
    match: str = "exact",
    split_antecedents: bool = True,
    split_importance: float = 1.0,
) -> list[dict[Name, Counts]]:
    """The counts behind `score_documents`, for each document, to resample or to subset."""
    check_comparable(keys, responses, match)
    if not 0 < split_importance < math.inf:
        raise ValueError(f"the split importance must be above 0 and finite, not {split_importance}")
    documents = []
    for key, response in zip(keys, responses, strict=True):
        whole = comparison = Comparison(key, response, match)
        if key.partial:
            response = within_key(key, response, match)
            comparison = Comparison(key, response, match)
        clusters = comparison.clusters(singletons=singletons, plurals=split_antecedents)
        counts = count_coreference(*clusters, comparison.entity_overlap)
        counts["extended_lea",] = extended_lea(
            comparison, singletons=singletons, importance=split_importance
        )
        counts |= count_non_referring(
            key.non_referring, response.non_referring, match, comparison.words
        )
        documents.append(counts | count_split(whole))
    return documents


def score_counts(counts: Sequence[Mapping[Name, Counts]]) -> dict[str, Any]:
    """The scores of some documents' counts. No documents score 0 everywhere."""
    if not counts:
        counts = count_documents([Document("", [])], [Document("", [])])
    names = names_in(counts)
    totals = as_array(counts, names).sum(axis=0)
    scores = nest({name: float(value) for name, value in figures(names, totals).items()})
    if "non_referring" in scores:
        scores["non_referring"].setdefault("by_type", {})
    return scores


def check_comparable(keys: Sequence[Document], responses: Sequence[Document], match: str) -> None:
    if match not in ("exact", "head"):
        raise ValueError(f"match must be 'exact' or 'head', not {match!r}")
    if len(keys) != len(responses):
        raise ValueError(f"the key has {len(keys)} documents, and the response {len(responses)}")
    for key, response in zip(keys, responses, strict=True):
        if len(key.words) != len(response.words):
            raise ValueError(
                f"{locate(response)}: the response has {len(response.words)} words, and the key "
                f"{len(key.words)}; use project_response() if only the tokenisation differs"
            )
