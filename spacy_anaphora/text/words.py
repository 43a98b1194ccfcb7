"""A document as the models read it."""

from dataclasses import dataclass

# The first word of a span, and the one after its last.
Bounds = tuple[int, int]


@dataclass(frozen=True)
class Text:
    """Normalised words, none of them whitespace. Every field has one value a word."""

    words: tuple[str, ...]
    # Whether the encoder sees a space before the word.
    spaced: tuple[bool, ...]
    # The number of the word's sentence.
    sentences: tuple[int, ...]
    # The speaker's name, or "".
    speakers: tuple[str, ...]
    # The number of the quotation around the word, or 0.
    quotations: tuple[int, ...]

    def __len__(self) -> int:
        return len(self.words)


def text_order(bounds: Bounds) -> Bounds:
    """A sort key that puts a span before those nested in it."""
    return bounds[0], -bounds[1]
