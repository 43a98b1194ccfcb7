"""A document as the models read it."""

from dataclasses import dataclass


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
