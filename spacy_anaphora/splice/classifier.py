"""The XGBoost mention classifier, and its file."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ..defaults import BUNDLED_WEIGHTS
from ..files import atomic_path
from ..formats import FormatError
from ..records import Document
from .features import FEATURES_VERSION, Features
from .matrix import encode, named_column

if TYPE_CHECKING:
    from xgboost import Booster

BUNDLED = BUNDLED_WEIGHTS / "splice" / "classifier.ubj"
DEFAULT_THRESHOLD = 0.5

# XGBoost's file has room for named strings, so the settings need no second file.
_ATTRIBUTE = "spacy_anaphora"


def import_xgboost() -> ModuleType:
    try:
        import xgboost
    except ImportError as error:
        message = "SPLICE's classifier needs XGBoost: pip install 'spacy_anaphora[splice]'"
        # A ValueError is what the command line shows without a traceback.
        raise ValueError(f"{message} ({error})") from error
    return xgboost


def fingerprint(document: Document) -> str:
    """Tells a text by its opening words, which its editions and annotation layers share."""
    opening = "".join(word.form for word in document.words[:50])
    return hashlib.sha256(opening.encode(errors="replace")).hexdigest()[:12]


@dataclass(slots=True)
class Settings:
    high_recall_threshold: float
    # The `fingerprint` of each document that the classifier was trained on.
    trained_on: list[str]
    version: int = FEATURES_VERSION


class Classifier:
    """Gives each candidate the probability that it is a mention."""

    def __init__(self, booster: "Booster", settings: Settings) -> None:
        self.settings = settings
        self._booster = booster
        names = booster.feature_names or ()
        self._columns = {named_column(name): index for index, name in enumerate(names)}

    @classmethod
    def load(cls, path: str | Path = BUNDLED) -> "Classifier":
        xgboost = import_xgboost()
        data = Path(path).read_bytes()
        unknown = "this is no whole classifier from `python -m spacy_anaphora.splice train`"
        # XGBoost can crash on a file that is cut short. A whole one ends with its version.
        if not (data.startswith(b"{") and data.endswith(b"}") and b"version" in data[-64:]):
            raise FormatError(path, 0, unknown)
        try:
            booster = xgboost.Booster(model_file=bytearray(data))
            stored = json.loads(booster.attr(_ATTRIBUTE))
            version = stored["version"]
        except (ValueError, TypeError, KeyError) as error:
            raise FormatError(path, 0, unknown) from error
        if version != FEATURES_VERSION:
            cause = (
                f"this classifier reads version {version} of the features, but this release "
                f"makes version {FEATURES_VERSION}; train it again"
            )
            raise FormatError(path, 0, cause)
        return cls(booster, Settings(**stored))

    def save(self, path: str | Path) -> None:
        self._booster.set_attr(**{_ATTRIBUTE: json.dumps(asdict(self.settings))})
        with atomic_path(path) as scratch:
            scratch.write_bytes(self._booster.save_raw("ubj"))

    def predict(self, rows: Iterable[Features]) -> NDArray[np.float32]:
        matrix = encode(rows, self._columns, grow=False)
        if not matrix.shape[0]:
            return np.zeros(0, np.float32)
        return np.asarray(self._booster.inplace_predict(matrix, validate_features=False))

    def has_seen(self, document: Document) -> bool:
        return fingerprint(document) in self.settings.trained_on

    def importances(self) -> dict[str, float]:
        """Each feature's share of the total gain, over all its categories; the largest first."""
        gains: Counter[str] = Counter()
        for name, gain in self._booster.get_score(importance_type="total_gain").items():
            gains.update({named_column(name)[0]: gain})
        total = gains.total()
        return {name: gain / total for name, gain in gains.most_common()}
