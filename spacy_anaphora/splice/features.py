"""What the classifier knows of a candidate: the phrase, its parent, its children, its overlaps.

A string is a category, and an int is a quantity. A change of meaning here, or in the candidates,
needs a new `FEATURES_VERSION` and a retrained classifier.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..records import Mention
from ..text.english import DEMONSTRATIVES, POSSESSIVE_DETERMINERS, QUANTIFIERS, fold, word_set
from .candidates import Candidate, find_candidates
from .trees import NOMINAL_LABELS, Node, PlacedTree

FEATURES_VERSION = 1

Features = dict[str, str | int]

_ADVERBIAL_TAGS = word_set("ADV BNF DIR EXT LOC MNR PRP TMP VOC")
_CLAUSES = word_set("S SQ SINV SBARQ")
_NEGATIVES = word_set("no none nothing nobody neither")


@dataclass(slots=True)
class Example:
    """A candidate. Its `mention` is None where an edge of it is no edge of a corpus word."""

    mention: Mention | None
    is_noun_phrase: bool
    features: Features


def describe(trees: Sequence[PlacedTree], *, function_tags: bool = True) -> Iterator[Example]:
    """The candidates of one document. Without `function_tags`, as if the trees had none."""
    sentences = [
        (placed, [fold(leaf.word) for leaf in placed.tree.leaves], find_candidates(placed.tree))
        for placed in trees
    ]
    tagged = function_tags and any(n.functions for placed in trees for n in placed.tree.nodes)
    usage = _Usage()
    for _, words, candidates in sentences:
        usage.count(candidates, words)
    for placed, words, candidates in sentences:
        for candidate, overlaps in zip(candidates, _overlaps(candidates), strict=True):
            features = {
                **_phrase(candidate, words),
                **_children(candidate, words),
                **_parent(candidate, words),
                **_context(candidate, words, placed.tree.leaves),
                **(_function_tags(candidate) if tagged else {}),
                **overlaps,
                **usage.features(candidate, words),
            }
            start, end = placed.starts[candidate.start], placed.ends[candidate.end - 1]
            mention = None if start is None or end is None else Mention(start, end)
            yield Example(mention, candidate.is_noun_phrase, features)


def _phrase(candidate: Candidate, words: list[str]) -> Features:
    head = candidate.head
    return {
        "phrase.kind": candidate.kind,
        "phrase.label": candidate.nodes[0].label if len(candidate.nodes) == 1 else "run",
        "phrase.length": min(candidate.end - candidate.start, 40),
        "phrase.head_tag": head.label,
        "phrase.head_word": words[head.start],
        "phrase.head_suffix": words[head.start][-3:],
        "phrase.head_shape": _shape(head.word),
        "phrase.first_word": words[candidate.start],
        "phrase.last_word": words[candidate.end - 1],
        "phrase.definiteness": _definiteness(candidate, words),
        "phrase.role": _role(candidate),
    }


def _children(candidate: Candidate, words: list[str]) -> Features:
    parts = candidate.parts
    features: Features = {f"children.has_{part.label}": 1 for part in parts}
    features["children.count"] = min(len(parts), 10)
    features["children.labels"] = _labels(parts[:5])
    features["children.first"] = parts[0].label
    features["children.last"] = parts[-1].label
    if parts[0].children:
        features["children.first_head_word"] = words[parts[0].head.start]
    for part in parts:
        if part.label == "PP":
            features["children.preposition"] = words[part.head.start]
    return features


def _parent(candidate: Candidate, words: list[str]) -> Features:
    parent, first, last = candidate.parent, candidate.nodes[0].rank, candidate.nodes[-1].rank
    before = parent.children[max(first - 2, 0) : first]
    after = parent.children[last + 1 : last + 3]
    features: Features = {
        "parent.label": parent.label,
        "parent.shape": f"{parent.label}:{_labels(before)}_{_labels(after)}",
        "parent.head_word": words[parent.head.start],
        "parent.head_tag": parent.head.label,
        "parent.first_word": words[parent.start],
        "parent.shares_head": int(parent.head is candidate.head),
        "parent.coordinates": int(any(c.label in ("CC", "CONJP") for c in parent.children)),
        "parent.children_before": min(first, 6),
        "parent.children_after": min(len(parent.children) - last - 1, 6),
        "parent.previous_child": _labels(before[-1:]),
        "parent.next_child": _labels(after[:1]),
        "parent.last_child": parent.children[-1].label,
    }
    if parent.label == "PP":
        features["parent.preposition"] = f"{words[parent.head.start]} {words[candidate.head.start]}"
    if sibling := next((node for node in after if node.children), None):
        features["parent.next_phrase"] = f"{sibling.label} {sibling.head.label}"
        features["parent.next_head_word"] = words[sibling.head.start]
        # What follows the verb tells "it is clear that ..." from "it is red".
        while sibling.label == "VP" and sibling.children and sibling.children[-1].label == "VP":
            sibling = sibling.children[-1]
        features["parent.next_phrase_ends"] = _labels(sibling.children[-2:])
    if grandparent := parent.parent:
        features["grandparent.label"] = f"{grandparent.label} {parent.label}"
        features["grandparent.head_word"] = words[grandparent.head.start]
        features["grandparent.head_tag"] = grandparent.head.label
        features["grandparent.next_child"] = _labels(grandparent.children[parent.rank + 1 :][:1])
    return features


def _context(candidate: Candidate, words: list[str], leaves: list[Node]) -> Features:
    start, end = candidate.start, candidate.end
    features: Features = {
        "context.words_before": min(start, 10),
        "context.words_after": min(len(words) - end, 10),
        "context.first_tag": leaves[start].label,
        "context.last_tag": leaves[end - 1].label,
    }
    places = {"before2": start - 2, "before": start - 1, "after": end, "after2": end + 1}
    for name, index in places.items():
        if 0 <= index < len(words):
            features[f"context.word_{name}"] = words[index]
            features[f"context.tag_{name}"] = leaves[index].label
    if end < len(words):
        features["context.shape_after"] = _shape(leaves[end].word)
    return features


def _function_tags(candidate: Candidate) -> Features:
    features: Features = {}
    for name, node in (("phrase", candidate.nodes[0]), ("parent", candidate.parent)):
        adverbial = [tag for tag in node.functions if tag in _ADVERBIAL_TAGS]
        features[f"{name}.adverbial_tag"] = " ".join(adverbial)
        features[f"{name}.function_tag"] = " ".join(t for t in node.functions if t not in adverbial)
    return features


def _overlaps(candidates: list[Candidate]) -> Iterator[Features]:
    """Each candidate's place among the noun phrases that hold it and that it holds."""
    phrases = [candidate for candidate in candidates if candidate.is_noun_phrase]
    for own in candidates:
        others = [p for p in phrases if p.start < own.end and own.start < p.end and p is not own]
        outer = [p for p in others if p.start <= own.start and own.end <= p.end]
        inner = [p for p in others if own.start <= p.start and p.end <= own.end]
        features: Features = {
            "overlap.level": min(len(outer), 8),
            "overlap.inner_count": min(len(inner), 8),
            "overlap.outer_with_same_head": sum(p.head is own.head for p in outer),
            "overlap.inner_with_same_head": sum(p.head is own.head for p in inner),
        }
        if outer:
            for name, phrase in (("largest_outer", outer[0]), ("smallest_outer", outer[-1])):
                features[f"overlap.{name}_starts_before"] = min(own.start - phrase.start, 12)
                features[f"overlap.{name}_ends_after"] = min(phrase.end - own.end, 12)
            features["overlap.smallest_outer_head_tag"] = outer[-1].head.label
        if inner:
            lengths = [phrase.end - phrase.start for phrase in inner]
            features["overlap.largest_inner_length"] = min(max(lengths), 20)
            features["overlap.smallest_inner_length"] = min(min(lengths), 20)
        yield features


class _Usage:
    """How the rest of the document uses a candidate's words.

    The "salt" of "salt trade" is far likelier to be a mention where salt is also talked about.
    """

    def __init__(self) -> None:
        self._heads: Counter[str] = Counter()
        self._texts: Counter[tuple[str, ...]] = Counter()
        self._phrases: Counter[tuple[str, ...]] = Counter()
        self._continued: Counter[tuple[str, ...]] = Counter()

    def count(self, candidates: list[Candidate], words: list[str]) -> None:
        for candidate in candidates:
            text = tuple(words[candidate.start : candidate.end])
            self._texts[text] += 1
            self._continued[tuple(words[candidate.start : candidate.end + 1])] += 1
            if candidate.is_noun_phrase:
                self._phrases[text[1:] if text[0] == "the" else text] += 1
                self._heads[words[candidate.head.start]] += candidate.head in candidate.parts

    def features(self, candidate: Candidate, words: list[str]) -> Features:
        text = tuple(words[candidate.start : candidate.end])
        continued = self._continued[tuple(words[candidate.start : candidate.end + 1])]
        return {
            "document.same_head": min(self._heads[words[candidate.head.start]], 10),
            "document.same_phrase": min(self._phrases[text[1:] if text[0] == "the" else text], 10),
            "document.same_words": min(self._texts[text], 10),
            "document.same_words_elsewhere": min(max(self._texts[text] - continued, 0), 10),
        }


def _labels(nodes: Sequence[Node]) -> str:
    return " ".join([node.label for node in nodes])


def _shape(word: str) -> str:
    if word.isdigit():
        return f"digits{min(len(word), 5)}"
    if word[0].isupper():
        return "upper" if word.isupper() else "title"
    return "lower" if word.isalpha() else "other"


def _definiteness(candidate: Candidate, words: list[str]) -> str:
    first, opening = words[candidate.start], candidate.parts[0]
    if candidate.head.label in ("PRP", "PRP$"):
        return "pronoun"
    if first in POSSESSIVE_DETERMINERS or any(c.label == "POS" for c in opening.children):
        return "possessed"
    if first == "the" or first in DEMONSTRATIVES:
        return "definite"
    if first in _NEGATIVES:
        return "negative"
    if first in ("a", "an") or first in QUANTIFIERS:
        return "indefinite"
    return "name" if candidate.head.label in ("NNP", "NNPS") else "bare"


def _role(candidate: Candidate) -> str:
    """The grammatical role by position, for CoNLL-2012's trees have no function tags."""
    parent = candidate.parent
    if parent.label in _CLAUSES:
        later = parent.children[candidate.nodes[-1].rank + 1 :]
        return "subject" if any(node.label == "VP" for node in later) else "clause"
    if parent.label in NOMINAL_LABELS:
        return "head" if parent.head is candidate.head else "dependent"
    return {"VP": "object", "PP": "prepositional"}.get(parent.label, "other")
