"""Constituency trees with Penn Treebank labels."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..text.english import word_set

NOUN_TAGS = word_set("NN NNS NNP NNPS")
NOMINAL_LABELS = word_set("NP NML NX NAC WHNP")
PUNCTUATION_TAGS = word_set(", . : `` '' -LRB- -RRB- HYPH NFP")


class Node:
    """A phrase, or a leaf with its word. Its `Tree` sets `start` and `end`, counted in leaves."""

    __slots__ = ("children", "end", "functions", "head", "label", "parent", "rank", "start", "word")

    def __init__(
        self,
        label: str,
        children: Sequence["Node"] = (),
        *,
        word: str = "",
        functions: Sequence[str] = (),
    ) -> None:
        self.label = label
        self.children = children
        self.word = word
        # Function tags, such as SBJ and TMP.
        self.functions = functions
        self.parent: Node | None = None
        # The node's place among its parent's children.
        self.rank = 0
        self.start = self.end = 0
        self.head: Node = head_of(label, children) if children else self
        for rank, child in enumerate(children):
            child.parent, child.rank = self, rank


class Tree:
    """One sentence. `nodes` are in pre-order; `line` is where it begins in its file."""

    def __init__(self, children: Sequence[Node], line: int = 0) -> None:
        self.line = line
        self.nodes: list[Node] = []
        self.leaves: list[Node] = []
        pending = [Node("ROOT", children)]
        while pending:
            node = pending.pop()
            node.start = len(self.leaves)
            self.nodes.append(node)
            pending += reversed(node.children)
            if not node.children:
                self.leaves.append(node)
        for node in reversed(self.nodes):
            node.end = node.children[-1].end if node.children else node.start + 1


@dataclass(frozen=True, slots=True)
class PlacedTree:
    """A tree over a document: the word index at which each leaf starts, and ends (exclusive).

    None marks an edge that lies inside a word, or a leaf that the document lacks.
    """

    tree: Tree
    starts: Sequence[int | None]
    ends: Sequence[int | None]


def head_of(label: str, children: Sequence[Node]) -> Node:
    """The leaf that heads a phrase: its noun, its main verb, or else its first word."""
    content = [child for child in children if child.label not in PUNCTUATION_TAGS] or children
    if label in NOMINAL_LABELS:
        found = (
            [child for child in reversed(content) if child.label in NOUN_TAGS]
            or [child for child in content if child.label in NOMINAL_LABELS]
            or [child for child in reversed(content) if child.label != "POS"]
        )
    elif label in ("ADJP", "ADVP", "QP"):
        found = [child for child in reversed(content) if not child.children]
    elif label in ("PP", "SBAR"):
        found = []
    else:
        found = [child for child in content if child.label == "VP"] or [
            child for child in content if child.label.startswith("VB")
        ]
    return (found or content)[0].head
