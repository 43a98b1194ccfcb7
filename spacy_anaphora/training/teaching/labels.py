"""A teacher's own answers on unlabelled text, as gold annotation."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor

from ...annotation.results import Results
from ...annotation.stamps import DETECTOR, RANKER, SPLIT
from ...models.classes import ENTITY_TYPES, NEW_EITHER, NEW_ENTITY, NEW_GROUP, UNKNOWN, Target
from ...models.decisions import Decision
from ...models.detector.stage import detect_mentions
from ...models.gold import Gold
from ...models.groups import FoundGroup
from ...models.heads import Mentions
from ...models.network import Network
from ...models.passage import Passage
from ...models.resolve import decide, settle
from ...records import Scheme
from ...text.coordination import conjuncts, ends_by_start
from ...text.reading import Reading
from .recipe import Teaching


@torch.no_grad()
def label(
    teacher: Network,
    readings: Sequence[Reading],
    vectors: Sequence[Tensor],
    reduced: bool,
    teaching: Teaching,
) -> list[Gold]:
    scores = teacher.head(DETECTOR).predict([own.text for own in readings], vectors, reduced)
    passages = [Passage(*own, Results()) for own in zip(readings, vectors, scores, strict=True)]
    found = detect_mentions(teacher, passages, None, reduced)
    passages = [replace(own, known=new) for own, new in zip(passages, found, strict=True)]
    golds, decided = [], decide(teacher, passages, None, reduced)
    settle(teacher, passages, decided, None)
    for passage, (_, decisions) in zip(passages, decided, strict=True):
        golds.append(gold := _entities(decisions, teacher.head(RANKER).knows_types))
        if gold.mentions:
            mentions = Mentions.of(passage.reading.text, passage.words, decisions, passage.kept)
            arguments = teacher.head(RANKER), [mentions], teacher.calibration, reduced
            _add_groups(gold, mentions, teacher.head(SPLIT).predict(*arguments)[0], teaching)
    return golds


def _entities(decisions: list[Decision], knows_types: bool) -> Gold:
    gold = Gold(True, Scheme())
    for own in decisions:
        if own.cluster is not None:
            entity_type = ENTITY_TYPES.index(own.entity_type) if knows_types else UNKNOWN
            number = UNKNOWN if own.is_plural is None else int(own.is_plural)
            target = Target(*own.bounds, NEW_ENTITY, own.cluster, own.head, entity_type, number)
            gold.mentions[own.bounds] = target
        elif own.non_referring:
            gold.non_referring[own.bounds] = own.non_referring
    return gold


def _add_groups(
    gold: Gold, mentions: Mentions, found: list[FoundGroup], teaching: Teaching
) -> None:
    ends, sizes = ends_by_start(mentions.spans), Counter(mentions.entities)
    for span, entity in zip(mentions.spans, mentions.entities, strict=True):
        parts = conjuncts(mentions.text.words, span, ends) if sizes[entity] > 1 else ()
        if len(members := frozenset(gold.mentions[part].entity for part in parts) - {entity}) > 1:
            gold.members.setdefault(entity, members)
    for group in found:
        span, entity = mentions.spans[group.anaphor], mentions.entities[group.anaphor]
        if group.probability < teaching.possible_group or entity in gold.members:
            continue
        is_sure = min(group.members.values()) >= teaching.sure_member
        own_class = NEW_GROUP if is_sure else NEW_EITHER
        gold.mentions[span] = replace(gold.mentions[span], own_class=own_class)
        if is_sure:
            gold.groups[span] = gold.members[entity] = frozenset(group.members)
        else:
            gold.unsure |= {entity}
