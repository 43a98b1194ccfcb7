"""The loss of each stage on one document: which spans it sees, and what is right for them."""

import dataclasses
from dataclasses import dataclass

import torch
from torch import Tensor

from ..models.network import DETECTOR, RANKER, SPLIT, Network
from ..models.ranker.decode import Role, rank_clusters
from ..models.ranker.loss import UNKNOWN, Target, ranker_loss
from ..models.ranker.module import NO_MENTION, NON_REFERRING
from ..models.split.loss import member_loss, split_loss
from ..models.split.module import SplitScorer
from ..text.words import Bounds, Text, text_order
from .gold import Gold

_CANDIDATE_THRESHOLD = 0.1
_CANDIDATES_PER_WORD = 0.42


@dataclass(frozen=True)
class Lesson:
    text: Text
    vectors: Tensor
    gold: Gold
    # Whether the split loss may reach the parts that the ranker uses.
    joint: bool

    def loss(self, stage: str, network: Network) -> Tensor:
        losses = {DETECTOR: self._detection, RANKER: self._ranking, SPLIT: self._splitting}
        return losses[stage](network)

    def _detection(self, network: Network) -> Tensor:
        gold = self.gold
        # Partial annotation has boundaries of its own, but for these short spans.
        referring = gold.mentions if gold.complete else gold.groups
        detector = network.head(DETECTOR)
        spans = [*referring, *gold.non_referring]
        negatives = None if gold.complete else self._cut_short()
        return detector.loss(detector(self.text, self.vectors), spans, negatives)

    def _cut_short(self) -> list[Bounds]:
        """The beginnings of anaphors, such as "the two" of "the two men", are no mentions."""
        return [
            (start, end)
            for start, whole in self.gold.groups
            for end in range(start + 1, whole)
            if (start, end) not in self.gold.mentions
            and self._is_variant((start, end), (start, whole))
        ]

    def _ranking(self, network: Network) -> Tensor:
        network.add_kinds(list(self.gold.non_referring.values()))
        ranker = network.head(RANKER)
        spans, detected, logits = self._candidates(network)
        if not spans:
            return self.vectors.new_zeros(())
        targets = []
        for bounds in spans:
            if bounds in self.gold.non_referring:
                kind = ranker.kinds.index(self.gold.non_referring[bounds])
                target = Target(*bounds, NON_REFERRING + kind)
            else:
                unlisted = Target(*bounds, NO_MENTION if self.gold.complete else UNKNOWN)
                target = self.gold.mentions.get(bounds, unlisted)
            added = bounds not in detected or not self.gold.complete
            targets.append(dataclasses.replace(target, added=added))
        return ranker_loss(ranker, self.text, self.vectors, targets, logits)

    def _splitting(self, network: Network) -> Tensor:
        gold = self.gold
        entities = {bounds: target.entity for bounds, target in gold.mentions.items()}
        if not entities:
            return self.vectors.new_zeros(())
        unlisted = {} if gold.complete else self._unlisted_entities(network)
        entities |= unlisted
        spans = sorted(entities, key=text_order)
        scorer, owners = network.head(SPLIT), [entities[bounds] for bounds in spans]
        mentions = network.head(RANKER), self.text, self.vectors, spans, owners
        groups = {i: gold.groups[bounds] for i, bounds in enumerate(spans) if bounds in gold.groups}
        masked = gold.unsure | set(unlisted.values())
        loss = split_loss(scorer, *mentions, groups, masked, self.joint)
        if isinstance(scorer, SplitScorer):
            loss = loss + member_loss(scorer, *mentions, gold.members, self.joint)
        return loss

    def _unlisted_entities(self, network: Network) -> dict[Bounds, int]:
        """The model's own entities where partial annotation is silent: they are no members."""
        spans, _, logits = self._candidates(network)
        listed = self.gold.mentions
        roles = [Role.REFERRING if bounds in listed else Role.FREE for bounds in spans]
        calibration = network.calibration
        decisions = rank_clusters(
            network.head(RANKER), self.text, self.vectors, spans, logits, roles, calibration, 0.5
        )
        offset = 1 + max(target.entity for target in listed.values())
        return {
            decision.bounds: offset + decision.cluster
            for decision in decisions
            if decision.cluster is not None and decision.bounds not in listed
        }

    @torch.no_grad()
    def _candidates(self, network: Network) -> tuple[list[Bounds], set[Bounds], Tensor]:
        """The detected and the gold spans, the detected ones alone, and the logits of all."""
        detector = network.head(DETECTOR)
        logits = detector(self.text, self.vectors)
        limit = int(_CANDIDATES_PER_WORD * len(self.text)) + 4
        detected = set(detector.decode(self.text, logits, _CANDIDATE_THRESHOLD, limit))
        listed = {*self.gold.mentions, *self.gold.non_referring}
        if not self.gold.complete:
            ends: dict[int, list[int]] = {}
            for start, end in listed:
                ends.setdefault(start, []).append(end)
            detected = {
                span
                for span in detected
                if not any(self._is_variant(span, (span[0], end)) for end in ends.get(span[0], ()))
            }
        spans = sorted(detected | listed, key=text_order)
        return spans, detected, detector.logits_of(logits, spans) if spans else torch.zeros(0)

    def _is_variant(self, span: Bounds, listed: Bounds) -> bool:
        """Whether a span is likely a listed mention with other boundaries, and so no negative."""
        if span[0] != listed[0] or span == listed:
            return False
        shorter, longer = sorted((span[1], listed[1]))
        last, following = (word.lower() for word in self.text.words[shorter - 1 : shorter + 1])
        possessor = last in ("'s", "'", "my", "your", "his", "her", "its", "our", "their")
        return not possessor and "and" not in self.text.words[shorter:longer] and following != "or"
