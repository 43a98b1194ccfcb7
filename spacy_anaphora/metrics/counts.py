"""Counts that add up over documents, and the figures that follow from them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

# A figure's place in the nested result, such as ("split", "strict").
Name = tuple[str, ...]

BLANC_HALVES = (("blanc", "coreference"), ("blanc", "non_coreference"))
_CONLL_PARTS = ("muc", "b_cubed", "ceaf_e")
_MEASURES = ("p", "r", "f1")


class Counts(NamedTuple):
    """The numerators and denominators of one precision and one recall."""

    p_numerator: float
    p_denominator: float
    r_numerator: float
    r_denominator: float


class Score(NamedTuple):
    p: float
    r: float
    f1: float


def score_of(counts: Counts) -> Score:
    p = counts.p_numerator / counts.p_denominator if counts.p_denominator else 0.0
    r = counts.r_numerator / counts.r_denominator if counts.r_denominator else 0.0
    return Score(p, r, 2 * p * r / (p + r) if p + r else 0.0)


def names_in(documents: Sequence[Mapping[Name, Counts]]) -> list[Name]:
    return list(dict.fromkeys(name for counts in documents for name in counts))


def as_array(documents: Sequence[Mapping[Name, Counts]], names: Sequence[Name]) -> np.ndarray:
    """Shape (documents, names, 4). A name that a document lacks counts as zero."""
    rows = [[counts.get(name, (0, 0, 0, 0)) for name in names] for counts in documents]
    return np.array(rows, dtype=float).reshape(len(documents), len(names), 4)


def figures(names: Sequence[Name], totals: np.ndarray) -> dict[Name, np.ndarray]:
    """Every figure of totals shaped (..., names, 4), so that all resamples go in one call."""
    p = _ratio(totals[..., 0], totals[..., 1])
    r = _ratio(totals[..., 2], totals[..., 3])
    measures = dict(zip(_MEASURES, (p, r, _ratio(2 * p * r, p + r)), strict=True))
    result = {
        (*name, measure): values[..., column]
        for column, name in enumerate(names)
        for measure, values in measures.items()
    }
    if all(half in names for half in BLANC_HALVES):
        halves = [names.index(half) for half in BLANC_HALVES]
        # A kind of link that neither side has is left out of the mean.
        kinds = (totals[..., halves, 1] + totals[..., halves, 3] > 0).sum(axis=-1)
        for measure, values in measures.items():
            result["blanc", measure] = _ratio(values[..., halves].sum(axis=-1), kinds)
    if all((part,) in names for part in _CONLL_PARTS):
        result["conll",] = np.mean([result[part, "f1"] for part in _CONLL_PARTS], axis=0)
    for name in names:
        if name[0] == "split" and name[-1] == "strict":
            result[(*name[:-1], "accuracy")] = result[(*name, "r")]
    return result


def nest(flat: Mapping[Name, Any]) -> dict[str, Any]:
    tree: dict[str, Any] = {}
    for name, value in flat.items():
        branch = tree
        for step in name[:-1]:
            branch = branch.setdefault(step, {})
        branch[name[-1]] = value
    return tree


def _ratio(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    return numerator / np.where(denominator == 0, 1, denominator)
