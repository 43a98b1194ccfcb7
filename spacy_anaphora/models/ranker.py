"""Cluster ranking (Yu, Uma and Poesio 2020; Yu et al. 2021, section 3.1).

Each mention takes a class of its own, or joins a cluster through one of K earlier mentions.
Shapes: N mentions in view, B of them being decided, K candidates each.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from . import features
from .features import MentionFacts
from .layers import IMPOSSIBLE, FeatureEmbedding, bucket, feed_forward, rows
from .mention_vectors import MentionVectors

# A mention's own classes. The kinds of non-referring expression follow them.
NO_MENTION, NEW_ENTITY, NEW_GROUP, NON_REFERRING = range(4)
ENTITY_TYPES = (
    *("person", "place", "organization", "object", "event"),
    *("time", "abstract", "animal", "plant", "substance"),
)


def group_odds(class_scores: Tensor) -> Tensor:
    """The log odds that a mention forms a group, given that it is new."""
    return class_scores[:, NEW_GROUP] - class_scores[:, NEW_ENTITY]


@dataclass
class Pairs:
    """All that does not depend on earlier decisions. Indices count the mentions in view."""

    anaphors: Tensor  # [B]
    antecedents: Tensor  # [B, K]
    possible: Tensor  # [B, K]
    coarse: Tensor  # [B, N]
    scores: Tensor  # [B, K]
    hidden: Tensor  # [B, K, state]
    facts: MentionFacts  # [N]
    states: Tensor  # [N, state]
    salience: Tensor  # [N]


class ClusterRanker(nn.Module):
    def __init__(
        self,
        width: int,
        *,
        hidden: int,
        candidates: int,
        history: bool,
        oracle_clusters: bool,
        kinds: list[str],
    ) -> None:
        super().__init__()
        self.candidates = candidates
        self.history = history
        self.oracle_clusters = oracle_clusters
        self.kinds = list(kinds)
        pair, state = 3 * hidden // 4, hidden // 4
        self.dropout = nn.Dropout()
        self.mentions = MentionVectors(width, hidden)
        self.classes = feed_forward(hidden, hidden // 2, NON_REFERRING + len(kinds))
        self.types = nn.Linear(hidden, len(ENTITY_TYPES))
        self.coarse = nn.Linear(hidden, 2 * state)
        self.coarse_bias = FeatureEmbedding([features.COARSE_SIZE], 1)
        self.as_anaphor = nn.Linear(hidden, pair)
        self.as_antecedent = nn.Linear(hidden, pair, bias=False)
        self.product = nn.Linear(hidden, pair, bias=False)
        self.pair_features = FeatureEmbedding(features.PAIR_SIZES, pair)
        self.pair_output = nn.Linear(pair, 1 + state)
        self.state = nn.Linear(hidden, 1 + state)
        self.position = FeatureEmbedding([10], 1)
        self.cluster_features = FeatureEmbedding([12, 18, 8, 8 * features.FORMS, 4], state)
        self.cluster_output = feed_forward(3 * state + 4, state, 1)
        with torch.no_grad():
            # Start from the obvious: near and alike is likely, and most classes are rare.
            value = torch.arange(features.COARSE_SIZE)
            self.coarse_bias.weight[:, 0] = (1.5 * (value // 2 % 3) - 0.3 * (value // 6) - 2) / 4
            self.classes[-1].get_parameter("bias")[NEW_GROUP:] = -4

    def add_kinds(self, kinds: list[str]) -> None:
        """Make room for further kinds of non-referring expression."""
        self.kinds = list(dict.fromkeys([*self.kinds, *kinds]))
        old = self.classes[-1]
        assert isinstance(old, nn.Linear)
        if old.out_features < NON_REFERRING + len(self.kinds):
            new = nn.Linear(
                old.in_features, NON_REFERRING + len(self.kinds), device=old.bias.device
            )
            with torch.no_grad():
                new.bias.fill_(-4)
                new.weight[: old.out_features] = old.weight
                new.bias[: old.out_features] = old.bias
            self.classes[-1] = new

    def class_scores(self, vectors: Tensor, detector_logits: Tensor) -> Tensor:
        """[N, classes]. The detector's doubt is where the score of no mention starts."""
        scores: Tensor = self.classes(self.dropout(vectors))
        doubt = -detector_logits.detach().clamp(-6, 6)[:, None]
        return scores + nn.functional.pad(doubt, (0, scores.shape[1] - 1))

    def score_pairs(self, vectors: Tensor, facts: MentionFacts, first: int) -> Pairs:
        """Choose and score the candidates of the mentions from `first` on."""
        vectors = self.dropout(vectors)
        everyone = torch.arange(len(vectors), device=vectors.device)
        anaphors, own = everyone[first:], vectors[first:]
        own_facts = facts[anaphors[:, None]]
        queries, keys = self.coarse(vectors).chunk(2, 1)
        coarse = queries[first:] @ keys.T * keys.shape[1] ** -0.5
        bias = 4 * self.coarse_bias.weight[:, 0]
        coarse = coarse + rows(bias, features.coarse_feature(own_facts, facts))
        coarse = coarse.masked_fill(everyone >= anaphors[:, None], IMPOSSIBLE)
        best, antecedents = coarse.topk(min(self.candidates, len(vectors)), 1)
        hidden = (
            self.as_anaphor(own)[:, None]
            + rows(self.as_antecedent(vectors), antecedents)
            + self.product(own[:, None] * rows(vectors, antecedents))
            + self.pair_features(features.pair_features(own_facts, facts[antecedents]))
        )
        output = self.pair_output(nn.functional.gelu(hidden))
        state = self.state(vectors)
        return Pairs(
            anaphors=anaphors,
            antecedents=antecedents,
            possible=antecedents < anaphors[:, None],
            coarse=coarse,
            scores=best + output[..., 0],
            hidden=output[..., 1:],
            facts=facts,
            states=state[:, 1:],
            salience=state[:, 0],
        )

    def score_clusters(self, pairs: Pairs, clusters: Tensor) -> Tensor:
        """[B, K] scores for joining each candidate's cluster, given a cluster id a mention.

        A row reads only the ids of earlier mentions, so training can pass every gold id at once.
        """
        everyone = torch.arange(len(clusters), device=clusters.device)
        together = clusters[:, None] == clusters
        # Row j is the cluster of mention j as it was just after j joined.
        so_far = together & (everyone <= everyone[:, None])
        sizes = so_far.sum(1)
        salience = pairs.salience + self.position([bucket(sizes, 10)])[:, 0]
        states = torch.where(so_far, salience, IMPOSSIBLE).softmax(1) @ pairs.states

        own, facts = pairs.anaphors, pairs.facts
        members = together[pairs.antecedents] & (everyone < own[:, None])[:, None]  # [B, K, N]
        latest = len(clusters) - 1 - members.flip(2).byte().argmax(2)
        state = rows(states, pairs.antecedents if self.history else latest)

        rivals = members.gather(2, pairs.antecedents[:, None].expand(-1, members.shape[1], -1))
        evidence = pairs.scores.clamp(-20, 20)[:, None]
        count = rivals.sum(2)
        best = torch.where(rivals, evidence, -20).amax(2)
        mean = (rivals * evidence).sum(2) / count.clamp(min=1)
        pooled = torch.stack([evidence[:, 0], best, mean, best.amax(1, True) - best], 2) / 4

        def any_member(matches: Tensor) -> Tensor:
            return (matches.float() @ so_far.T.float()).gather(1, latest) > 0

        forms = so_far.float() @ nn.functional.one_hot(facts.form, features.FORMS).float() > 0
        genders = forms[:, features.MASCULINE] + 2 * forms[:, features.FEMININE]
        genders = genders + 4 * forms[:, [features.PLURAL, features.SPEAKER_GROUP]].any(1)
        described = self.cluster_features(
            [
                bucket(sizes[latest], 12),
                bucket(facts.position[own, None] - facts.position[latest], 18),
                bucket(count, 8),
                genders[latest] * features.FORMS + facts.form[own, None],
                2 * any_member(facts.head[own, None] == facts.head)
                + forms[:, features.NAME][latest],
            ]
        )
        inputs = [pairs.hidden + described, state, state * pairs.states[own, None], pooled.detach()]
        scores = pairs.scores + self.cluster_output(torch.cat(inputs, 2))[..., 0]
        possible = pairs.possible
        if not self.history:
            # One candidate a cluster: the one that the cheap score put first.
            possible = possible & ~rivals.tril(-1).any(2)
        return scores.masked_fill(~possible, IMPOSSIBLE)
