"""What the metrics need to know about one mention: its words, its head and its type."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..records import Mention, Word
from ..text import english

# The "'s" of "let's" is one.
_PRONOUNS = english.PERSONAL_PRONOUNS | {"'s"}
# In an English noun phrase, what starts with one of these follows the head.
_AFTER_HEAD = english.word_set(
    """, ( [ : ; – — -- and or of in on at for from with without to by about between near under
    over behind who whom whose which that where when"""
)


@dataclass(frozen=True, slots=True)
class Misfit(Mention):
    """A projected mention with an edge inside one of the key's words. It matches nothing."""

    # Keeps apart two misfits that touch the same words.
    characters: tuple[tuple[int, int], ...] = ()

    def __lt__(self, other: Mention) -> bool:
        return position(self) < position(other)

    def __gt__(self, other: Mention) -> bool:
        return position(self) > position(other)


def position(mention: Mention) -> tuple[object, ...]:
    return mention.start, mention.end, mention.parts, mention.empty_nodes


def word_indices(mention: Mention) -> list[int]:
    return [index for start, end in mention.pieces for index in range(start, end)]


def find_head(mention: Mention, words: Sequence[Word]) -> int:
    """The annotated head, else the tree's, else a guess from the words; -1 without words."""
    if mention.head is not None:
        return mention.head
    indices = word_indices(mention)
    if len(indices) < 2:
        return indices[0] if indices else -1
    if all(words[index].head is not None for index in indices):
        inside = set(indices)
        tops = [i for i in indices if words[i].head == i or words[i].head not in inside]
        if tops:
            return min(tops, key=lambda i: (words[i].deprel == "punct", _depth(i, words)))
    start, end = mention.minimum or (0, 0)
    return _guess_head([index for index in indices if start <= index < end] or indices, words)


def is_pronoun(mention: Mention, words: Sequence[Word]) -> bool:
    """Whether the mention is one personal or possessive pronoun."""
    if mention.end - mention.start != 1:
        return False
    word = words[mention.start]
    # Without the tag, "US" and "IT" would pass.
    return english.fold(word.form) in _PRONOUNS and word.upos not in ("PROPN", "NOUN")


def mention_type(mention: Mention, words: Sequence[Word]) -> str:
    """One of "pronoun", "demonstrative", "name", "nominal" and "other"."""
    # A mention without words is a dropped pronoun.
    if mention.start == mention.end or is_pronoun(mention, words):
        return "pronoun"
    head = words[find_head(mention, words)]
    if mention.end - mention.start == 1 and head.form.lower() in english.DEMONSTRATIVES:
        return "demonstrative"
    if head.upos:
        return {"PROPN": "name", "NOUN": "nominal"}.get(head.upos, "other")
    if head.xpos:
        return {"NNP": "name", "NN": "nominal"}.get(head.xpos.removesuffix("S"), "other")
    return "name" if head.form[:1].isupper() else "nominal"


def _depth(index: int, words: Sequence[Word]) -> int:
    # A malformed tree can hold a cycle.
    seen = set()
    governor: int | None = index
    while governor is not None and governor not in seen:
        seen.add(governor)
        governor = words[governor].head
    return len(seen)


def _guess_head(indices: Sequence[int], words: Sequence[Word]) -> int:
    head = None
    for index in indices:
        form = english.fold(words[index].form)
        if head is not None and form in _AFTER_HEAD and words[index - 1].form != "-":
            break
        if form != "'s" and any(character.isalnum() for character in form):
            head = index
    return indices[0] if head is None else head
