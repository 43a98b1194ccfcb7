"""The cluster ranker's loss over a batch.

Shapes: N candidates, R earlier ones in the reach of each, and K of those kept.
"""

import numpy as np
import torch
from torch import Tensor, nn

from ..classes import NEW_EITHER, NEW_ENTITY, NEW_GROUP, NO_MENTION, NON_REFERRING, UNKNOWN
from ..features import NAME, MentionFacts, share_a_word
from ..layers import IMPOSSIBLE, marginal_loss, rows
from .cluster_layout import ClusterLayout
from .pairs import Pairs
from .scorer import ClusterScorer
from .tables import RankerTables


def ranker_loss(
    ranker: ClusterScorer, words: Tensor, tables: RankerTables, detector_logits: Tensor
) -> Tensor:
    """The marginal log-likelihood of the right choices, with lighter losses on the parts."""
    vectors, heads, attention = ranker.mentions(words, tables.spans)
    facts, own_class = tables.facts.with_heads(heads), tables.own_class
    for number, kind in enumerate(tables.kinds, NON_REFERRING):
        column = NON_REFERRING + ranker.kinds.index(kind)
        own_class = own_class.masked_fill(tables.own_class == number, column)
    classes = ranker.class_scores(vectors, detector_logits)
    columns = torch.arange(classes.shape[1], device=words.device)
    classes = classes.masked_fill(
        (tables.excused[:, None] > 0) & (columns == NO_MENTION), IMPOSSIBLE
    )
    is_new = (columns == NEW_ENTITY) | (columns == NEW_GROUP)
    right_class = (columns == own_class[:, None]) | ((own_class == NEW_EITHER)[:, None] & is_new)

    parts = ranker.project(vectors, detector_logits, reduced=False)
    pairs = ranker.score_pairs(parts, facts, reach=tables.reach)
    assert pairs.coarse is not None and pairs.others is not None
    clusters = tables.clusters if ranker.oracle_clusters else _own_clusters(classes, pairs)
    links = ranker.score_clusters(pairs, clusters, tables.reach)

    def choice_loss(links: Tensor, others: Tensor, may_be_right: Tensor | bool = True) -> Tensor:
        """A doubtful link is right where no link is known to be, and otherwise no choice."""
        ids = tables.clusters.ids
        is_earlier = (facts.first[:, None] <= others) & (others < facts.position[:, None])
        right_links = (rows(ids, others) == ids[:, None]) & is_earlier & may_be_right
        is_linked = right_links.any(1, True)
        if tables.has_gaps:
            is_unmarked = is_earlier & (rows(tables.may_corefer, others) > 0)
            doubtful = is_unmarked & _could_be_one(facts, others)
            links = links.masked_fill(doubtful & is_linked, IMPOSSIBLE)
            right_links = right_links | doubtful
        right = torch.cat([right_class & ~is_linked, right_links], 1)
        losses = marginal_loss(torch.cat([classes, links], 1), right)
        return torch.where(own_class != UNKNOWN, losses, 0).sum()

    head_loss, type_loss = (
        nn.functional.cross_entropy(scores, right, ignore_index=UNKNOWN, reduction="sum")
        for scores, right in ((attention, tables.head), (ranker.types(vectors), tables.entity_type))
    )
    number_loss = nn.functional.binary_cross_entropy_with_logits(
        vectors @ ranker.number,
        tables.number.float(),
        (tables.number != UNKNOWN).float(),
        reduction="sum",
    )
    return (
        0.6 * choice_loss(links, pairs.antecedents, links > IMPOSSIBLE / 2)
        + 0.6 * choice_loss(pairs.scores, pairs.antecedents)
        + 0.3 * choice_loss(pairs.coarse, pairs.others)
        + 0.15 * (head_loss + type_loss + number_loss)
    )


def _could_be_one(facts: MentionFacts, others: Tensor) -> Tensor:
    """A pronoun with anything, and phrases that have a word in common.

    If any unmarked span would do, the ranker learns to link everything to one, such as a dateline.
    """
    return share_a_word(facts, others) | (facts.form < NAME)[:, None]


def _own_clusters(classes: Tensor, pairs: Pairs) -> ClusterLayout:
    best, choice = pairs.scores.max(1)
    linked = (best > classes[:, :NON_REFERRING].amax(1)).tolist()
    clusters = list(range(len(linked)))
    for i, antecedent in enumerate(pairs.antecedents.gather(1, choice[:, None])[:, 0].tolist()):
        if linked[i]:
            clusters[i] = clusters[antecedent]
    return ClusterLayout.of(np.array(clusters)).to(classes.device)
