"""A trial's responses when it is given the key's mentions, clusters or split anaphors."""

from spacy.tokens import Doc, Span

from ...annotation import to_doc
from ...annotation.stamps import CANDIDATES, DETECTOR, MENTIONS, cluster_keys
from ...records import Document, Group, Mention
from ...text.reading import SPEAKERS
from ..trial import Trial

_LIKELY_MENTION = 0.5


def split_anaphors(key: Document) -> set[Mention]:
    return {group.anaphor for group in key.groups if group.kind == "split"}


def give_mentions(trial: Trial, *, clusters: bool) -> Trial:
    """Replace the trial's results by the key's mentions, in its clusters or in predicted ones.

    A partial key lists little but the answer, so the detector's other spans are given too.
    """
    for doc in trial.docs:
        for name in set(doc.spans) - {SPEAKERS}:
            del doc.spans[name]
    trial.resolver.run(trial.docs, trial.vectors, DETECTOR, _LIKELY_MENTION)
    for key, doc in zip(trial.keys, trial.docs, strict=True):
        detected, gold = doc.spans.pop(CANDIDATES), to_doc(key, doc.vocab)
        for name in (MENTIONS, *(cluster_keys(gold).values() if clusters else ())):
            doc.spans[name] = gold.spans[name].copy(doc=doc)
        if key.partial:
            listed = list(doc.spans[MENTIONS])
            others = [span for span in detected if not any(_overlap(span, m) for m in listed)]
            doc.spans[MENTIONS] = [*listed, *others]
    return trial if clusters else trial.rank()


def _overlap(span: Span, listed: Span) -> bool:
    return span.start < listed.end and listed.start < span.end


def give_anaphors(trial: Trial) -> list[Document]:
    """Over the entities that the trial has, each of the key's anaphors among them gets a group."""
    responses = trial.responses()
    tokens = [_spans(doc, response) for doc, response in zip(trial.docs, responses, strict=True)]
    anaphors = [
        {spans[anaphor] for anaphor in split_anaphors(key) if anaphor in spans}
        for key, spans in zip(trial.keys, tokens, strict=True)
    ]
    for response, spans, found in zip(responses, tokens, trial.proposals(anaphors), strict=True):
        owners = {spans[m]: (entity.id, m) for entity in response.entities for m in entity.mentions}
        response.groups = []
        for _, plural in found:
            entity, anaphor = owners[plural.anaphor]
            members = tuple(owners[member][0] for member in plural.members)
            response.groups.append(Group(entity, members, anaphor))
    return responses


def _spans(doc: Doc, response: Document) -> dict[Mention, tuple[int, int]]:
    """The tokens of each mention."""
    tokens = [token.i for token in doc if not token.is_space]
    return {
        mention: (tokens[mention.start], tokens[mention.end - 1] + 1)
        for entity in response.entities
        for mention in entity.mentions
    }
