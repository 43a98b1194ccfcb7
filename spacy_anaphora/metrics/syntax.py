"""What a document's trees say about its mention errors, whatever kind of tree they are."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..records import Word
from ..text.english import word_set
from ..text.words import Bounds

# The relations of Universal Dependencies, and those of spaCy's English pipelines.
_RELATIVE = word_set("acl:relcl advcl:relcl relcl")
_INSIDE_NOUN_PHRASES = word_set("acl amod appos compound conj det flat nmod nummod poss prep relcl")
_PENN_TAGS = {"VERB": "VB", "AUX": "VB", "NOUN": "NN", "PROPN": "NNP", "NUM": "CD"}


@dataclass(slots=True)
class Syntax:
    """Tags and phrases, by word index."""

    has_tree: bool
    # Penn Treebank tags.
    tags: dict[int, str] = field(default_factory=dict)
    noun_phrases: set[Bounds] = field(default_factory=set)
    # The first words of prepositional phrases and of relative clauses.
    prepositional_starts: set[int] = field(default_factory=set)
    relative_starts: set[int] = field(default_factory=set)


def syntax_of_words(words: Sequence[Word]) -> Syntax:
    """From the words' own tags and dependency tree."""
    tags = {index: tag for index, word in enumerate(words) if (tag := _penn_tag(word))}
    syntax = Syntax(any(word.deprel for word in words), tags)
    children: defaultdict[int, list[int]] = defaultdict(list)
    for index, word in enumerate(words):
        if word.head is not None and word.head != index and word.deprel != "punct":
            children[word.head].append(index)

    def extent(top: int, below: list[int]) -> Bounds:
        # A malformed tree can hold a cycle.
        seen, pending = {top}, list(below)
        while pending:
            if (index := pending.pop()) not in seen:
                seen.add(index)
                pending += children[index]
        return min(seen), max(seen) + 1

    for index, word in enumerate(words):
        below = children[index]
        if word.deprel in _RELATIVE:
            syntax.relative_starts.add(extent(index, below)[0])
        # A possessive mark has the relation `case` too, but follows its noun.
        if word.deprel == "prep" or any(i < index and words[i].deprel == "case" for i in below):
            syntax.prepositional_starts.add(extent(index, below)[0])
        if syntax.tags.get(index, "").startswith("NN"):
            parts = [i for i in below if words[i].deprel.partition(":")[0] in _INSIDE_NOUN_PHRASES]
            syntax.noun_phrases.add(extent(index, parts))
    return syntax


def _penn_tag(word: Word) -> str:
    if word.xpos:
        return word.xpos
    is_plural = word.upos == "NOUN" and "Number=Plur" in word.feats
    return "NNS" if is_plural else _PENN_TAGS.get(word.upos, word.upos)
