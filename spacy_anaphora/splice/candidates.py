"""The spans of a tree that may be mentions: its noun phrases, and what flat ones hide."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..text.english import fold, word_set
from .trees import NOMINAL_LABELS, NOUN_TAGS, PUNCTUATION_TAGS, Node, Tree, head_of

_NOUN_LIKE = NOUN_TAGS | NOMINAL_LABELS | {"CD"}
_PREMODIFIERS = _NOUN_LIKE | word_set("JJ JJR JJS ADJP HYPH VBG VBN")
_SEPARATORS = word_set("CC CONJP , : SYM -LRB- -RRB-")
_PRO_ADVERBS = word_set("here there now then today tomorrow yesterday home")
_LONGEST_MODIFIER = 3


@dataclass(slots=True)
class Candidate:
    """A run of `parent`'s children, which covers leaves `start` to `end` (exclusive)."""

    # "phrase" and "possessive" are the noun phrases proper; `find_candidates` has the others.
    kind: str
    parent: Node
    nodes: Sequence[Node]
    start: int
    end: int
    # The run's own parts, below any chain of single children, and the leaf that heads them.
    parts: Sequence[Node]
    head: Node

    @property
    def is_noun_phrase(self) -> bool:
        return self.kind in ("phrase", "possessive")


def find_candidates(tree: Tree) -> list[Candidate]:
    """One candidate a span, outer ones first. A span of several kinds takes the first below."""
    found: dict[tuple[int, int], Candidate] = {}

    def add(kind: str, nodes: Sequence[Node]) -> None:
        span, parent = (nodes[0].start, nodes[-1].end), nodes[0].parent
        if span not in found and parent is not None:
            parts = nodes
            while len(parts) == 1 and parts[0].children:
                parts = parts[0].children
            found[span] = Candidate(kind, parent, nodes, *span, parts, head_of("NP", parts))

    phrases = [node for node in tree.nodes if node.children and node.label in NOMINAL_LABELS]
    for phrase in phrases:
        add("phrase", [phrase])
    for leaf in tree.leaves:
        if leaf.label == "PRP$":
            add("possessive", [leaf])
    for phrase in phrases:
        for kind, run in _runs(phrase.children):
            add(kind, run)
    nominal = set(phrases)
    for leaf in tree.leaves:
        is_stray = leaf.label in NOUN_TAGS and leaf.parent not in nominal
        if is_stray or leaf.label == "PRP" or fold(leaf.word) in _PRO_ADVERBS:
            add("word", [leaf])
    return sorted(found.values(), key=lambda candidate: (candidate.start, -candidate.end))


def _runs(children: Sequence[Node]) -> Iterator[tuple[str, Sequence[Node]]]:
    """Parts of a noun phrase that the treebank gives no bracket."""
    content = [child.rank for child in children if child.label not in PUNCTUATION_TAGS]
    if not content:
        return
    yield "trimmed", children[content[0] : content[-1] + 1]
    # "cats" and "big dogs" in (NP cats and big dogs)
    cuts = [-1, *(child.rank for child in children if child.label in _SEPARATORS), len(children)]
    for before, after in pairwise(cuts):
        if after > before + 1 and (
            children[after - 1].label in _NOUN_LIKE or children[before + 1].label == "NP"
        ):
            yield "conjunct", children[before + 1 : after]
    # "a book on bees" in (NP (NP a book) (PP on bees) (PP from Kew))
    if children[0].label == "NP":
        for last in content[1:-1]:
            if children[last].children:
                yield "opening", children[: last + 1]
    # "sea salt" in (NP the sea salt trade)
    for last in content[:-1]:
        if children[last].label in _NOUN_LIKE:
            for first in range(last, max(last - _LONGEST_MODIFIER, -1), -1):
                if children[first].label not in _PREMODIFIERS:
                    break
                if children[first].label != "HYPH":
                    yield "modifier", children[first : last + 1]
