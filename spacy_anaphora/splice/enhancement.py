"""Add the classifier's positives to a document as singletons."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ..formats.brackets import fresh_names
from ..records import Document, Entity, Mention, Sentence
from .classifier import Classifier
from .features import describe
from .sources import logger
from .trees import PlacedTree


@dataclass(frozen=True, slots=True)
class Scored:
    """A candidate, with the probability that it is a mention."""

    mention: Mention
    probability: float
    is_noun_phrase: bool


def score_corpus(
    documents: Sequence[Document], trees: Iterable[Sequence[PlacedTree]], classifier: Classifier
) -> Iterator[tuple[Document, list[Scored]]]:
    """Each document, with its trees' sentences if it had none, and its candidates."""
    if seen := [document.name for document in documents if classifier.has_seen(document)]:
        logger.warning(
            "the classifier was trained on %d of these documents, such as %s, so it will label "
            "them better than it labels new text",
            *(len(seen), seen[0]),
        )
    lost = 0
    for document, placed in zip(documents, trees, strict=True):
        examples = list(describe(placed))
        probabilities = classifier.predict(example.features for example in examples)
        lost += sum(example.mention is None for example in examples)
        scored = [
            Scored(example.mention, float(probability), example.is_noun_phrase)
            for example, probability in zip(examples, probabilities, strict=True)
            if example.mention is not None
        ]
        yield _with_sentences(document, placed), scored
    if lost:
        logger.warning("left out %d candidates whose edges are not those of the words", lost)


def add_singletons(document: Document, candidates: Iterable[Scored], threshold: float) -> Document:
    """A copy with a new entity for each likely candidate that the corpus has not marked."""
    likely = {candidate.mention for candidate in candidates if candidate.probability >= threshold}
    added = list(_compatible(sorted(likely), document))
    taken = {entity.id for entity in document.entities}
    ids = fresh_names("{}" if all(name.isdigit() for name in taken) else "s{}", taken)
    singletons = [Entity(next(ids), [mention]) for mention in added]
    return replace(document, entities=[*document.entities, *singletons])


def _marked(document: Document) -> list[Mention]:
    mentions = [mention for entity in document.entities for mention in entity.mentions]
    return mentions + [expression.mention for expression in document.non_referring]


def _compatible(mentions: list[Mention], document: Document) -> Iterator[Mention]:
    """Those that are not marked already, and cross neither a marked span nor a sentence's edge.

    Where brackets cross, some formats drop one of the two, which might be the gold one.
    """
    spans = sorted({(mention.start, mention.end) for mention in _marked(document)})
    last_end = dict(spans)
    first_start = {end: start for start, end in reversed(spans)}
    marked, breaks = set(spans), {sentence.start for sentence in document.sentences}
    for mention in mentions:
        start, end = mention.start, mention.end
        if (start, end) not in marked and not any(
            edge in breaks or last_end.get(edge, end) > end or first_start.get(edge, start) < start
            for edge in range(start + 1, end)
        ):
            yield mention


def _with_sentences(document: Document, trees: Sequence[PlacedTree]) -> Document:
    if document.sentences or not document.words:
        return document
    # CoNLL-U cannot hold a mention that runs across sentences, so none may end inside one.
    inside = {i for m in _marked(document) for i in range(m.start + 1, m.end)}
    inside |= {i for t in document.multiword_tokens for i in range(t.start + 1, t.end)}
    for index, word in enumerate(document.words):
        if word.head is not None:
            inside.update(range(min(index, word.head) + 1, max(index, word.head) + 1))
    starts = {start for tree in trees if (start := tree.starts[0]) is not None} - inside
    edges = sorted({0, *starts, len(document.words)})
    return replace(document, sentences=[Sentence(start, end) for start, end in pairwise(edges)])
