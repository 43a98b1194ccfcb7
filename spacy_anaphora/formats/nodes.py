"""Files count in nodes, which are words and empty nodes together; records count in words."""

from collections.abc import Sequence
from itertools import pairwise

from ..records import Document, EmptyNode, Mention
from .mentions import Span, indices


def add_empty_node(document: Document, columns: tuple[str, ...]) -> None:
    """Put it after the words and empty nodes that the document has so far."""
    position = len(document.words)
    last = document.empty_nodes[-1].place if document.empty_nodes else (-1, 0)
    rank = last[1] + 1 if last[0] == position else 0
    document.empty_nodes.append(EmptyNode((position, rank), columns))


class Nodes:
    """The words and empty nodes of a document, in the order of their rows."""

    def __init__(self, document: Document) -> None:
        # A word sorts after the empty nodes that stand before it.
        self._word_rank = len(document.empty_nodes)
        words = [(index, self._word_rank) for index in range(len(document.words))]
        self._places = sorted([*words, *(node.place for node in document.empty_nodes)])
        self._numbers = {place: number for number, place in enumerate(self._places)}
        self._empty: dict[int, list[EmptyNode]] = {}
        for node in document.empty_nodes:
            self._empty.setdefault(node.place[0], []).append(node)

    def opening(self, position: int) -> list[EmptyNode]:
        """Between two sentences, the nodes numbered 0.N open the second."""
        return [n for n in self._empty.get(position, ()) if n.columns[0].startswith("0.")]

    def following(self, word: int) -> list[EmptyNode]:
        """The empty nodes after a word, in its sentence."""
        return [n for n in self._empty.get(word + 1, ()) if not n.columns[0].startswith("0.")]

    def of_word(self, index: int) -> int:
        return self._numbers[index, self._word_rank]

    def of_empty(self, place: tuple[int, int]) -> int:
        return self._numbers[place]

    def word(self, node: int) -> int | None:
        index, rank = self._places[node]
        return index if rank == self._word_rank else None

    def to_words(self, pieces: Sequence[Span]) -> tuple[list[Span], tuple[Span, ...]]:
        """The runs of words in these runs of nodes, and the empty nodes at their edges."""
        if not self._word_rank:
            return list(pieces), ()
        runs, edges = [], []
        for start, end in pieces:
            words = [node for node in range(start, end) if self.word(node) is not None]
            outside = [(start, words[0]), (words[-1] + 1, end)] if words else [(start, end)]
            edges += [self._places[node] for node in indices(outside)]
            if words:
                runs.append((self._places[words[0]][0], self._places[words[-1]][0] + 1))
        return runs or [(edges[0][0], edges[0][0])], tuple(edges)

    def pieces(self, mention: Mention) -> list[Span]:
        """The runs of nodes that a mention covers."""
        if not self._word_rank:
            return list(mention.pieces)
        runs = [(self.of_word(a), self.of_word(b - 1) + 1) for a, b in mention.pieces if a < b]
        covered = sorted({*indices(runs), *map(self.of_empty, mention.empty_nodes)})
        gaps = [(a + 1, b) for a, b in pairwise(covered) if b > a + 1]
        starts = [covered[0], *(start for _, start in gaps)]
        ends = [*(end for end, _ in gaps), covered[-1] + 1]
        return list(zip(starts, ends, strict=True))
