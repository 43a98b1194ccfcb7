"""Features as a sparse matrix, with a column for each quantity and each category."""

from array import array
from collections.abc import Iterable
from urllib.parse import quote, unquote

import numpy as np
from scipy.sparse import csr_matrix

from .features import Features

# A feature's name, and its category; None for a quantity.
Column = tuple[str, str | None]


def encode(rows: Iterable[Features], columns: dict[Column, int], *, grow: bool) -> csr_matrix:
    """Features that `columns` lacks are added to it with `grow`, and otherwise left out."""
    values, indices, offsets = array("f"), array("i"), array("q", [0])
    for features in rows:
        for name, value in features.items():
            column, amount = ((name, value), 1) if isinstance(value, str) else ((name, None), value)
            index = columns.setdefault(column, len(columns)) if grow else columns.get(column)
            if index is not None:
                indices.append(index)
                values.append(amount)
        offsets.append(len(indices))
    arrays = np.asarray(values), np.asarray(indices), np.asarray(offsets)
    matrix = csr_matrix(arrays, shape=(len(offsets) - 1, len(columns)))
    matrix.sort_indices()
    return matrix


def column_name(column: Column) -> str:
    """Such as "parent.label=VP". Escaped, as XGBoost refuses names with "[", "]" or "<"."""
    return "=".join(quote(part, safe=" $:,'") for part in column if part is not None)


def named_column(name: str) -> Column:
    feature, equals, category = name.partition("=")
    return unquote(feature), unquote(category) if equals else None
