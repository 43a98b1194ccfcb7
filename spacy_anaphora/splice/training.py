"""Train the classifier on a corpus that marks singletons."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ..formats import FormatError
from ..formats.errors import quote
from ..records import Document, Mention
from .classifier import Classifier, Settings, fingerprint, import_xgboost
from .features import Features, describe
from .matrix import Column, column_name, encode
from .trees import PlacedTree

ParsedDocument = tuple[Document, Sequence[PlacedTree]]

_PARAMETERS = {
    "objective": "binary:logistic",
    "tree_method": "hist",
    "grow_policy": "lossguide",
    "max_leaves": 48,
    "max_depth": 0,
    "eta": 0.1,
    "colsample_bytree": 0.5,
    "seed": 0,
}
_ROUNDS = 300
# A category gets a column if one candidate in this many has it.
_RAREST = 3000
# The share of the dev corpus's noun-phrase mentions that the high-recall threshold keeps.
_HIGH_RECALL = 0.985


def mentions_of(document: Document) -> set[Mention]:
    return {mention for entity in document.entities for mention in entity.mentions}


def train(corpus: Iterable[ParsedDocument], dev: Iterable[ParsedDocument]) -> Classifier:
    """Fit on `corpus`, and choose the high-recall threshold on `dev`."""
    xgboost = import_xgboost()
    # The dev corpus comes first, so that a fault in it does not waste a training run.
    dev_rows = list(_noun_phrase_mentions(dev))
    if not dev_rows:
        raise ValueError("no noun phrase of the dev corpus is a mention, so it sets no threshold")
    labels: list[bool] = []
    seen: list[str] = []

    def rows() -> Iterator[Features]:
        for number, (document, trees) in enumerate(corpus, 1):
            _check_complete(document)
            seen.append(fingerprint(document))
            mentions = mentions_of(document)
            # Some documents lose their function tags, so that trees without any are familiar.
            for example in describe(trees, function_tags=number % 3 > 0):
                if example.mention is not None:
                    labels.append(example.mention in mentions)
                    yield example.features

    columns: dict[Column, int] = {}
    matrix = encode(rows(), columns, grow=True)
    if all(labels) or not any(labels):
        raise ValueError("training needs noun phrases that are mentions, and some that are not")
    common = np.flatnonzero(matrix.getnnz(axis=0) >= len(labels) / _RAREST)
    by_index = list(columns)
    names = [column_name(by_index[index]) for index in common]
    data = xgboost.DMatrix(matrix[:, common], np.array(labels), feature_names=names)
    classifier = Classifier(xgboost.train(_PARAMETERS, data, _ROUNDS), Settings(0.0, seen))
    threshold = np.quantile(classifier.predict(dev_rows), 1 - _HIGH_RECALL, method="lower")
    classifier.settings.high_recall_threshold = float(threshold)
    return classifier


def _noun_phrase_mentions(corpus: Iterable[ParsedDocument]) -> Iterator[Features]:
    for document, trees in corpus:
        mentions = mentions_of(document)
        for example in describe(trees):
            if example.is_noun_phrase and example.mention in mentions:
                yield example.features


def _check_complete(document: Document) -> None:
    if document.partial:
        cause = (
            f"document {quote(document.name)} is only partly annotated, "
            "so its unmarked phrases cannot serve as negative examples"
        )
        raise FormatError(document.path, 0, cause)
