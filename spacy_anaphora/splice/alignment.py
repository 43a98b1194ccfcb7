"""Align a treebank's leaves with a corpus's words, which may be spelt or divided otherwise."""

import unicodedata
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate

from .penn import unescape

# This many equal tokens in a row show that the two texts are in step again.
_ANCHOR = 5
# difflib is quadratic, and a longer stretch without an anchor is another text.
_LONGEST_GAP = 1000
_TYPOGRAPHY = str.maketrans("‘’`“”–—", "'''\"\"--")


class Alignment:
    """For each leaf, the word indices of its edges; for each word, whether the leaves have it."""

    def __init__(self, leaves: Sequence[str], words: Sequence[str]) -> None:
        self.starts: list[int | None] = [None] * len(leaves)
        self.ends: list[int | None] = [None] * len(leaves)
        self.found = [False] * len(words)
        self._leaves = [_fold(leaf) for leaf in leaves]
        self._words = [_fold(word) for word in words]
        leaf = word = 0
        while leaf < len(leaves) and word < len(words):
            if self._leaves[leaf] == self._words[word]:
                self._pair(leaf, word)
                leaf, word = leaf + 1, word + 1
            else:
                next_leaf, next_word = self._next_anchor(leaf, word)
                for block in self._blocks(range(leaf, next_leaf), range(word, next_word)):
                    self._align_block(*block)
                leaf, word = next_leaf, next_word

    def _pair(self, leaf: int, word: int) -> None:
        self.starts[leaf], self.ends[leaf] = word, word + 1
        self.found[word] = self._leaves[leaf] == self._words[word]

    def _next_anchor(self, leaf: int, word: int) -> tuple[int, int]:
        """The nearest place where the texts agree again, or else their ends."""
        in_leaves: dict[tuple[str, ...], int] = {}
        in_words: dict[tuple[str, ...], int] = {}
        for step in range(max(len(self._leaves) - leaf, len(self._words) - word)):
            left = tuple(self._leaves[leaf + step : leaf + step + _ANCHOR])
            right = tuple(self._words[word + step : word + step + _ANCHOR])
            in_leaves.setdefault(left, leaf + step)
            in_words.setdefault(right, word + step)
            for run in (left, right):
                if run and run in in_leaves and run in in_words:
                    return in_leaves[run], in_words[run]
        return len(self._leaves), len(self._words)

    def _blocks(self, leaves: range, words: range) -> Iterator[tuple[range, range]]:
        """Divide the stretch before an anchor into pieces that correspond."""
        left, right = [self._leaves[i] for i in leaves], [self._words[i] for i in words]
        if "".join(left) == "".join(right):
            yield leaves, words
        elif min(len(left), len(right)) <= _LONGEST_GAP:
            for _, a, b, c, d in SequenceMatcher(None, left, right, autojunk=False).get_opcodes():
                yield leaves[a:b], words[c:d]

    def _align_block(self, leaves: range, words: range) -> None:
        left, right = [self._leaves[i] for i in leaves], [self._words[i] for i in words]
        if "".join(left) == "".join(right):
            word_at = {offset: words.start + n for n, offset in enumerate(_offsets(right))}
            edges = [word_at.get(offset) for offset in _offsets(left)]
            self.starts[leaves.start : leaves.stop] = edges[:-1]
            self.ends[leaves.start : leaves.stop] = edges[1:]
            self.found[words.start : words.stop] = [True] * len(words)
        elif len(leaves) == len(words):
            for leaf, word in zip(leaves, words, strict=True):
                self._pair(leaf, word)


def _offsets(tokens: list[str]) -> Iterator[int]:
    return accumulate(map(len, tokens), initial=0)


def _fold(token: str) -> str:
    """A spelling that treebanks and corpora agree on."""
    # CoNLL-2012 writes the stops of transcribed speech with a slash.
    if token in ("/.", "/?", "/-"):
        return token[1]
    plain = unicodedata.normalize("NFKC", unescape(token)).casefold().translate(_TYPOGRAPHY)
    return "".join(plain.split()).replace("''", '"').replace("--", "-") or token
