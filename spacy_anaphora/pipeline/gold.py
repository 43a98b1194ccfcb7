"""An Example's gold annotation, on the words that the models read."""

import warnings
from bisect import bisect_right
from itertools import accumulate

from spacy.training import Example

from ..annotation import from_doc
from ..annotation.stamps import MENTIONS, cluster_keys
from ..metrics import with_expletives
from ..models.classes import ENTITY_TYPES, NEW_EITHER, NEW_ENTITY, NEW_GROUP, UNKNOWN, Target
from ..models.gold import Gold
from ..models.lesson import Lesson
from ..records import Document, Mention
from ..text.reading import Reading
from ..text.words import Bounds


def lesson_of(example: Example, reading: Reading) -> Lesson | None:
    """A Doc with none of our span groups says nothing; one with empty groups has no mentions."""
    if not reading.tokens:
        return None
    if MENTIONS not in example.reference.spans and not cluster_keys(example.reference):
        warnings.warn(
            'The anaphora pipes cannot learn from Docs without "mentions" or "coref_clusters_N" '
            "spans, and leave them out. Annotate them, or freeze the pipes.",
            stacklevel=2,
        )
        return None
    return Lesson(reading.text, read_gold(example, reading))


def read_gold(example: Example, reading: Reading) -> Gold:
    """Align by characters. A mention that cuts through a token grows to hold all of it."""
    document = with_expletives(from_doc(example.reference))
    gold_edges = [0, *accumulate(_length(word.form) for word in document.words)]
    token_edges = [0, *accumulate(_length(token.text) for token in reading.doc)]
    if gold_edges[-1] != token_edges[-1]:
        raise ValueError(f"{document.name or 'An example'}: its two Docs have different texts.")

    def bounds(start: int, end: int) -> Bounds | None:
        first = bisect_right(token_edges, gold_edges[start]) - 1
        last = bisect_right(token_edges, gold_edges[end] - 1)
        return reading.bounds(reading.doc[first:last])

    def head_of(mention: Mention, own: Bounds) -> int:
        head = None if mention.head is None else bounds(mention.head, mention.head + 1)
        return head[0] if head and own[0] <= head[0] < own[1] else UNKNOWN

    gold = Gold(not document.partial, document.scheme)
    for other in document.non_referring:
        if own := bounds(other.mention.start, other.mention.end):
            gold.non_referring[own] = other.kind
    numbers = {entity.id: number for number, entity in enumerate(document.entities)}
    # The split scorer cannot choose a member who only speaks.
    unsure = [g for g in document.groups if g.kind == "unsure" or g.speakers]
    gold.unsure = frozenset(numbers[g.entity] for g in unsure)
    if not document.scheme.groups:
        gold.unsure |= set(numbers.values()) - {numbers[g.entity] for g in document.groups}
    for group in (own for own in document.groups if not own.speakers):
        members = frozenset(numbers[member] for member in group.members)
        if group.kind != "unsure":
            gold.members[numbers[group.entity]] = members
        if group.kind == "split" and (own := bounds(group.anaphor.start, group.anaphor.end)):
            gold.groups[own] = members
    for number, entity in enumerate(document.entities):
        for mention in entity.mentions:
            own = bounds(mention.start, mention.end)
            # Anticipatory "it" is in a chain in GUM, and an expletive here.
            if own is None or own in gold.non_referring:
                continue
            new = NEW_GROUP if own in gold.groups else NEW_ENTITY
            label = mention.label
            gold.mentions[own] = Target(
                *own,
                own_class=NEW_EITHER if number in gold.unsure else new,
                entity=number,
                head=head_of(mention, own),
                entity_type=ENTITY_TYPES.index(label) if label in ENTITY_TYPES else UNKNOWN,
                number=_number(mention, document),
            )
    return gold


def _number(mention: Mention, document: Document) -> int:
    """From the treebank's tag of a noun that heads it. "Tom and Ann" is plural."""
    tag = "" if mention.head is None else document.words[mention.head].xpos
    if not tag.startswith("NN"):
        return UNKNOWN
    words = document.words[mention.start : mention.end]
    if any(word.head == mention.head and word.deprel == "conj" for word in words):
        return 1 if any(word.form.lower() == "and" for word in words) else UNKNOWN
    return int(tag.endswith("S"))


def _length(word: str) -> int:
    return sum(map(len, word.split()))
