"""The cluster ranker's loss over one document, in one batched computation."""

from dataclasses import dataclass
from functools import singledispatch

import torch
from torch import Tensor, nn

from ...text.words import Text
from ..features import mention_facts
from ..layers import IMPOSSIBLE, marginal_loss
from .module import NEW_ENTITY, NEW_GROUP, NO_MENTION, NON_REFERRING, ClusterRanker

UNKNOWN = -1
# New, and perhaps a group.
NEW_EITHER = -2


@dataclass(frozen=True)
class Target:
    """What is known about one candidate span."""

    start: int
    end: int
    # The class to take when no earlier mention of the entity is in view.
    own_class: int
    entity: int = UNKNOWN
    head: int = UNKNOWN
    entity_type: int = UNKNOWN
    # Added from the gold annotation, and so no evidence on what the detector's spans are worth.
    added: bool = False


@singledispatch
def ranker_loss(
    ranker: ClusterRanker, text: Text, words: Tensor, targets: list[Target], detector_logits: Tensor
) -> Tensor:
    """The marginal log-likelihood of the right choices, with lighter losses on the parts."""
    table = [
        [t.start, t.end, t.own_class, t.entity, t.head, t.entity_type, t.added] for t in targets
    ]
    starts, ends, own_class, entity, gold_heads, types, added = torch.tensor(
        table, device=words.device
    ).T
    vectors, heads, head_loss = ranker.mentions(words, starts, ends, gold_heads)
    classes = ranker.class_scores(vectors, detector_logits)
    columns = torch.arange(classes.shape[1], device=words.device)
    classes = classes.masked_fill(added.bool()[:, None] & (columns == NO_MENTION), IMPOSSIBLE)
    pairs = ranker.score_pairs(vectors, mention_facts(text, starts, ends, heads), 0)

    everyone = pairs.anaphors
    clusters = torch.where(entity >= 0, entity, -1 - everyone)
    coreferent = (clusters[:, None] == clusters) & (everyone < everyone[:, None])
    right_class = (columns == own_class[:, None]) | (
        (own_class == NEW_EITHER)[:, None] & ((columns == NEW_ENTITY) | (columns == NEW_GROUP))
    )
    known = own_class != UNKNOWN

    def choice_loss(links: Tensor, right_links: Tensor) -> Tensor:
        right = torch.cat([right_class & ~right_links.any(1, True), right_links], 1)
        return marginal_loss(torch.cat([classes, links], 1), right)[known].sum()

    if not ranker.oracle_clusters:
        clusters = _own_clusters(classes, pairs.scores, pairs.antecedents)
    links = ranker.score_clusters(pairs, clusters)
    right_links = coreferent.gather(1, pairs.antecedents)
    type_loss = nn.functional.cross_entropy(
        ranker.types(vectors), types, ignore_index=UNKNOWN, reduction="sum"
    )
    return (
        0.6 * choice_loss(links, right_links & (links > IMPOSSIBLE / 2))
        + 0.6 * choice_loss(pairs.scores, right_links)
        + 0.3 * choice_loss(pairs.coarse, coreferent)
        + 0.15 * (head_loss + type_loss)
    )


def _own_clusters(classes: Tensor, links: Tensor, antecedents: Tensor) -> Tensor:
    best, choice = links.max(1)
    linked = (best > classes[:, :NON_REFERRING].amax(1)).tolist()
    clusters = list(range(len(linked)))
    for i, antecedent in enumerate(antecedents.gather(1, choice[:, None])[:, 0].tolist()):
        if linked[i]:
            clusters[i] = clusters[antecedent]
    return torch.tensor(clusters, device=links.device)
