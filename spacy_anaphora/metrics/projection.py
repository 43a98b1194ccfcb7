"""Move a response onto the key's tokens, to score a system that tokenised the text itself."""

from bisect import bisect_left, bisect_right
from dataclasses import replace
from itertools import accumulate

from ..records import Document, Entity, Mention
from .locations import first_difference, locate
from .mentions import Misfit, position


def project_response(key: Document, response: Document) -> Document:
    """The response's annotation on the key's words, aligned by characters without whitespace.

    A mention that starts or ends inside one of the key's words stays, and matches no mention.
    """
    key_text, key_edges = _characters(key)
    text, edges = _characters(response)
    if text != key_text:
        at = first_difference(text, key_text)
        raise ValueError(
            f"{locate(response, bisect_right(edges, at) - 1)}: the text goes on with "
            f"{text[at : at + 20]!r} where the key has {key_text[at : at + 20]!r} "
            f"({locate(key, bisect_right(key_edges, at) - 1)})"
        )
    if edges == key_edges:
        return response

    def cover(start: int, end: int) -> tuple[int, int]:
        first = bisect_right(key_edges, start) - 1
        return first, max(first, bisect_left(key_edges, end))

    def fits(start: int, end: int) -> bool:
        return start < end and tuple(key_edges[i] for i in cover(start, end)) == (start, end)

    def move(mention: Mention) -> Mention:
        if not 0 <= mention.start <= mention.end < len(edges):
            raise ValueError(f"{locate(response)}: a mention lies outside the document's words")
        characters = tuple((edges[start], edges[end]) for start, end in mention.pieces)
        pieces = tuple(cover(*piece) for piece in characters)
        start, end, parts = pieces[0][0], pieces[-1][1], pieces if mention.parts else ()
        if not all(fits(*piece) for piece in characters):
            return Misfit(start, end, parts, label=mention.label, characters=characters)
        head = None
        if mention.head is not None:
            first, after = cover(edges[mention.head], edges[mention.head + 1])
            # Where the key divides the head word, the key's own tree has to choose.
            head = first if after == first + 1 else None
        return Mention(start, end, parts, head, mention.label)

    return replace(
        key,
        name=response.name,
        partial=response.partial,
        entities=[
            Entity(entity.id, sorted(map(move, entity.mentions), key=position))
            for entity in response.entities
        ],
        groups=[replace(group, anaphor=move(group.anaphor)) for group in response.groups],
        non_referring=[replace(x, mention=move(x.mention)) for x in response.non_referring],
    )


def _characters(document: Document) -> tuple[str, list[int]]:
    """The text without whitespace, and the offset in it of each word and of the end."""
    forms = ["".join(word.form.split()) for word in document.words]
    return "".join(forms), list(accumulate(map(len, forms), initial=0))
