"""A trial's responses when it is given the key's mentions, clusters or split anaphors."""

import copy
from dataclasses import replace

import torch
from spacy.tokens import Doc, Span

from ...annotation import to_doc
from ...annotation.stamps import MENTIONS, cluster_keys
from ...annotation.view import forget_view
from ...pipeline.split_antecedent import Mentions
from ...records import Document, Group, Mention
from ...text.reading import SPEAKERS
from ..trial import Trial


def split_anaphors(key: Document) -> set[Mention]:
    return {group.anaphor for group in key.groups if group.kind == "split"}


def with_split_anaphors(trial: Trial) -> Trial:
    """Only the documents that have any. The two trials share those Docs."""
    kept = [i for i, key in enumerate(trial.keys) if split_anaphors(key)]
    part = copy.copy(trial)
    part.keys, part.analyses = [trial.keys[i] for i in kept], [trial.analyses[i] for i in kept]
    return part


def give_mentions(trial: Trial, *, clusters: bool) -> Trial:
    """Replace the trial's results by the key's mentions, in its clusters or in predicted ones."""
    for key, analysis in zip(trial.keys, trial.analyses, strict=True):
        doc = analysis.doc
        for name in set(doc.spans) - {SPEAKERS}:
            del doc.spans[name]
        gold = to_doc(key, doc.vocab)
        for name in (MENTIONS, *(cluster_keys(gold).values() if clusters else ())):
            doc.spans[name] = gold.spans[name].copy(doc=doc)
        forget_view(doc)
    return trial if clusters else trial.rank()


@torch.no_grad()
def give_anaphors(trial: Trial) -> list[Document]:
    """Over the entities that the trial has, each of the key's anaphors among them gets a group."""
    responses = []
    for key, analysis, response in zip(trial.keys, trial.analyses, trial.responses(), strict=True):
        spans = _spans(analysis.doc, response)
        owners = {spans[m]: (entity.id, m) for entity in response.entities for m in entity.mentions}
        mentions = Mentions(analysis)
        anaphors = [spans[anaphor] for anaphor in split_anaphors(key) if anaphor in spans]
        groups = []
        for found in mentions.find_groups(trial.network, (analysis.doc[a:b] for a, b in anaphors)):
            plural = mentions.plural(found)
            entity, anaphor = owners[_bounds(plural.anaphor)]
            members = (owners[_bounds(member.mentions[0])][0] for member in plural.members)
            groups.append(Group(entity, tuple(members), anaphor))
        responses.append(replace(response, groups=groups))
    return responses


def _spans(doc: Doc, response: Document) -> dict[Mention, tuple[int, int]]:
    """The tokens of each mention."""
    tokens = [token.i for token in doc if not token.is_space]
    return {
        mention: (tokens[mention.start], tokens[mention.end - 1] + 1)
        for entity in response.entities
        for mention in entity.mentions
    }


def _bounds(span: Span) -> tuple[int, int]:
    return span.start, span.end
