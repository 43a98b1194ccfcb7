"""All that the `score` command says, as plain data."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from ..records import Document
from .counts import Counts, Name
from .expletives import with_expletives
from .genres import genre_of
from .resampling import confidence_intervals, paired_test
from .scoring import count_documents, score_counts


def score_report(
    keys: Sequence[Document],
    responses: Sequence[Document],
    baseline: Sequence[Document] | None,
    *,
    by_genre: bool,
    resamples: int,
    seed: int,
    **options: Any,
) -> dict[str, Any]:
    """`options` go to `count_documents`. With 0 resamples there are no intervals."""
    if resamples < 0:
        raise ValueError(f"the number of resamples must be 0 or more, not {resamples}")
    notes = []
    if _needs_expletives(keys, [*responses, *(baseline or ())]):
        keys = [with_expletives(key) for key in keys]
        notes.append(
            'The key marks no expletives, so they were taken from its tree: "it" and "there" '
            'with the relation expl, and any "it" that is no mention.'
        )
    if any(key.partial for key in keys):
        notes.append("The key is partly annotated, so mentions that it does not mark are left out.")
    if not any(response.entities for response in responses):
        notes.append("The response has no entity.")
    elif options["singletons"] and _has_singletons(keys) != _has_singletons(responses):
        side = "key" if _has_singletons(keys) else "response"
        notes.append(f"Only the {side} has singletons. --no-singletons leaves them out.")
    fewest = min(Counter(map(genre_of, keys)).values(), default=0) if by_genre else len(keys)
    if resamples and len(keys) < 2:
        notes.append("There are no intervals: they need at least 2 documents.")
    elif resamples and fewest < 10:
        notes.append("An interval that rests on fewer than 10 documents tends to be too narrow.")

    counts = count_documents(keys, responses, **options)
    report = _summary(counts, resamples, seed)
    if baseline is not None:
        other = count_documents(keys, baseline, **options)
        report["comparison"] = _conll_as_f1(
            paired_test(counts, other, resamples=resamples, seed=seed)
        )
    if by_genre:
        genres: dict[str, list[dict[Name, Counts]]] = {}
        for key, document in zip(keys, counts, strict=True):
            genres.setdefault(genre_of(key), []).append(document)
        report["by_genre"] = {g: _summary(genres[g], resamples, seed) for g in sorted(genres)}
    return report | {"settings": {**options, "resamples": resamples, "seed": seed}, "notes": notes}


def _summary(counts: Sequence[Mapping[Name, Counts]], resamples: int, seed: int) -> dict[str, Any]:
    def sizes(*name: str) -> dict[str, int]:
        return {
            "key": int(sum(document[name].r_denominator for document in counts)),
            "response": int(sum(document[name].p_denominator for document in counts)),
        }

    summary = _conll_as_f1(score_counts(counts))
    summary["counts"] = {
        "documents": len(counts),
        "mentions": sizes("mention"),
        "non_referring": sizes("non_referring"),
        "split_anaphors": sizes("split", "recognition"),
    }
    if resamples and len(counts) > 1:
        intervals = confidence_intervals(counts, resamples=resamples, seed=seed)
        summary["intervals"] = _conll_as_f1(intervals)
    return summary


def _conll_as_f1(figures: dict[str, Any]) -> dict[str, Any]:
    """In a report, every metric's F1 is found the same way."""
    return figures | {"conll": {"f1": figures["conll"]}}


def _needs_expletives(keys: Sequence[Document], responses: Sequence[Document]) -> bool:
    return (
        any(response.non_referring for response in responses)
        and not any(key.non_referring or key.partial for key in keys)
        and any(word.deprel for key in keys for word in key.words)
        # Where singletons are not marked, an "it" that is no mention may well refer.
        and _has_singletons(keys)
    )


def _has_singletons(documents: Sequence[Document]) -> bool:
    return any(len(entity.mentions) == 1 for document in documents for entity in document.entities)
