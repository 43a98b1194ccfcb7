"""Mentions as the ranker has described them: kept from its stage, or else computed again."""

from typing import NamedTuple

from torch import Tensor

from ..classes import group_odds
from ..features import MentionFacts, placed_facts
from ..packing import Pack
from .module import ClusterRanker


class Described(NamedTuple):
    """Each mention's vector, head word, log odds of being a group, and `portable` facts if kept."""

    vectors: Tensor
    heads: Tensor
    odds: Tensor
    portable: Tensor | None = None

    def facts(self, pack: Pack) -> MentionFacts:
        if self.portable is None:
            return pack.facts(self.heads)
        return placed_facts(self.portable, pack.bounds, pack.firsts)


def described(ranker: ClusterRanker, pack: Pack, reduced: bool) -> Described:
    if kept := pack.recall():
        vectors, head_places, odds, portable = kept
        return Described(vectors, pack.starts + head_places, odds, portable)
    vectors, heads = ranker.mentions.predict(pack, reduced)
    return Described(vectors, heads, group_odds(ranker.classes(vectors)))
