"""The settings of each head that no tensor depends on, so that further training can change them."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from ..calibration import Calibration
from ..heads import Head


def require(holds: bool, name: str, value: object, allowed: str) -> None:
    if not holds:
        raise ValueError(f"{name} must be {allowed}; got {value}.")


def names_of(options: Any) -> tuple[str, ...]:
    return tuple(field.name for field in fields(options))


class WithOptions(Head):
    options: Any

    def adjust(self, settings: Mapping[str, Any], calibration: Calibration) -> None:
        """The paper has no threshold for candidates or links."""
        self.options = replace(self.options, **settings)
        if isinstance(self.options, PrunerOptions):
            calibration.candidate_threshold = 0.0
        elif isinstance(self.options, RankerOptions):
            calibration.link_threshold = 0.0
        else:
            calibration.plural_threshold = self.options.threshold


def built_on(earlier: Any, needed: type, architecture: str) -> Any:
    if not isinstance(earlier, needed):
        raise ValueError(
            f"{architecture} needs spacy_anaphora.{needed.__name__}.v1 in the stage before it, and "
            f"has {type(earlier).__name__}. configs/stay_together.cfg has all three heads."
        )
    return earlier


@dataclass(frozen=True)
class PrunerOptions:
    ratio: float
    mention_loss: float

    def __post_init__(self) -> None:
        require(self.ratio > 0, "ratio", self.ratio, "above 0")
        require(self.mention_loss >= 0, "mention_loss", self.mention_loss, "0 or more")


@dataclass(frozen=True)
class RankerOptions:
    max_clusters: int
    prefilter_threshold: float
    history: bool
    oracle_clusters: bool
    gold_mentions: bool

    def __post_init__(self) -> None:
        require(self.max_clusters > 0, "max_clusters", self.max_clusters, "1 or more")
        threshold = self.prefilter_threshold
        require(0 <= threshold <= 1, "prefilter_threshold", threshold, "from 0 to 1")


@dataclass(frozen=True)
class SplitOptions:
    alpha: float
    beta: float
    extra_positives: bool
    every_antecedent: bool
    negative_share: float
    gold_anaphors: bool
    threshold: float
    min_antecedents: int
    max_antecedents: int
    discourse_new: bool

    def __post_init__(self) -> None:
        require(self.alpha >= 0, "alpha", self.alpha, "0 or more")
        require(0 < self.beta < 1, "beta", self.beta, "between 0 and 1")
        share, least, most = self.negative_share, self.min_antecedents, self.max_antecedents
        require(0 < share <= 1, "negative_share", share, "above 0 and at most 1")
        require(0 <= self.threshold <= 1, "threshold", self.threshold, "from 0 to 1")
        require(least >= 2, "min_antecedents", least, "2 or more")
        require(most >= least, "max_antecedents", most, "at least min_antecedents")
