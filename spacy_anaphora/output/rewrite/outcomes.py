"""What becomes of each pronoun and description of a Doc, under one set of options."""

from collections.abc import Iterable
from itertools import pairwise
from numbers import Integral, Real

from spacy.tokens import Doc, Span

from ... import annotation  # noqa: F401  (registers the extensions)
from ...escaping import as_markup_text
from ...text.grammar.prose import Prose
from ...text.surface import IS_LITERAL, MARKUP
from .antecedents import Antecedents
from .edit import Edit
from .follow_ups import replace_pointer
from .mentions import Mention, Mentions
from .replacements import (
    Change,
    Reason,
    Replacement,
    pronoun_person,
    replace_description,
    replace_pronoun,
)


class Rewriting:
    """The options are those of `resolve_text`. `outcomes` and `replacements` are in text order."""

    def __init__(
        self,
        doc: Doc,
        *,
        descriptions: bool = False,
        first_second_person: bool = False,
        quotations: bool = False,
        min_confidence: float | None = None,
        protect: Iterable[Span | tuple[int, int]] = (),
    ) -> None:
        if not isinstance(doc, Doc):
            raise TypeError(
                f"Expected a Doc, not {type(doc).__name__}. Pass the result of nlp(text)."
            )
        if not isinstance(min_confidence, float | Real | None):
            raise TypeError(
                f"min_confidence must be a number, not {type(min_confidence).__name__}."
            )
        if min_confidence is not None and not 0 <= min_confidence <= 1:
            raise ValueError(f"min_confidence must be from 0 to 1, but is {min_confidence}.")
        self.source = doc.text
        self.text = Prose(doc)
        self.mentions = Mentions(doc, self.text, min_confidence)
        self.antecedents = Antecedents(
            self.text, self.mentions, first_second_person=first_second_person
        )
        self.persons = (1, 2, 3) if first_second_person else (3,)
        self._quotations = quotations
        self._is_markup = MARKUP in doc.spans and not doc.spans[MARKUP].attrs.get(IS_LITERAL)
        self._escapes_ampersands = "&amp;" in self.source
        self._taken = _protected_characters(doc, len(self.source), protect)
        self.outcomes: list[tuple[Mention, Replacement | Reason]] = []
        for mention in self.mentions.in_text_order():
            person = pronoun_person(self.text, mention)
            if person in self.persons or (descriptions and not person):
                self.outcomes.append((mention, self._decide(mention, is_pronoun=bool(person))))
        self.replacements = [
            result for _, result in self.outcomes if isinstance(result, Replacement)
        ]

    def add_pointers(self) -> None:
        """Also replace the linked "there", "that" and "the former" of a conversation."""
        for mention in self.mentions.in_text_order():
            if not self.text[mention.start].quotation:
                found = replace_pointer(self.text, self.mentions, self.antecedents, mention)
                if found and not any(map(self._is_protected, found.changes)):
                    self.replacements.append(found)
        self.replacements.sort(key=lambda replacement: replacement.mention.start)

    def characters(self, words: Change | Mention) -> tuple[int, int]:
        return self.text[words.start].start, self.text[words.end - 1].end

    def edits(self, replacements: Iterable[Replacement], origin: int = 0) -> list[Edit]:
        """The new text starts at character `origin` of the old."""
        changes = [(change, whole) for whole in replacements for change in whole.changes]
        edits = []
        growth = -origin
        for change, whole in sorted(changes, key=lambda pair: pair[0].start):
            start, end = self.characters(change)
            new = change.text
            if self._is_markup:
                new = as_markup_text(new, ampersands=self._escapes_ampersands)
            edits.append(
                Edit(
                    old_start=start,
                    old_end=end,
                    old_text=self.source[start:end],
                    new_start=start + growth,
                    new_end=start + growth + len(new),
                    new_text=new,
                    entity_id=whole.mention.entity,
                    confidence=min(whole.mention.score, whole.phrase.confidence),
                )
            )
            growth += len(new) - (end - start)
        return edits

    def _decide(self, mention: Mention, *, is_pronoun: bool) -> Replacement | Reason:
        if self.text[mention.start].quotation and not self._quotations:
            return Reason.QUOTATION
        if not self.mentions.is_sure(mention.score, mention.entity):
            return Reason.LOW_CONFIDENCE
        replace = replace_pronoun if is_pronoun else replace_description
        result = replace(self.text, self.mentions, self.antecedents, mention)
        if isinstance(result, Replacement):
            if any(map(self._is_protected, result.changes)):
                return Reason.PROTECTED
            for start, end in map(self.characters, result.changes):
                self._taken[start:end] = b"\1" * (end - start)
        return result

    def _is_protected(self, change: Change) -> bool:
        """Also where the change would take a tag or a footnote mark with it."""
        words = self.text.words[change.start : change.end]
        return (
            1 in self._taken[slice(*self.characters(change))]
            or any(word.is_code or word.holds_tag for word in words)
            or any(self.source[a.end : b.start].strip() for a, b in pairwise(words))
        )


def _protected_characters(
    doc: Doc, size: int, protect: Iterable[Span | tuple[int, int]]
) -> bytearray:
    if isinstance(protect, Span | str) or not isinstance(protect, Iterable):
        raise TypeError("protect must be a list of spans or of (start, end) character offsets.")
    mask = bytearray(size)
    for region in protect:
        if isinstance(region, Span) and region.doc is not doc:
            raise ValueError("A span in protect belongs to another Doc. Pass its offsets.")
        start, end = checked_range(region, size, "protect")
        mask[start:end] = b"\1" * (end - start)
    return mask


def checked_range(region: object, size: int, argument: str) -> tuple[int, int]:
    """The characters of a Span, or a pair of offsets that lie in a text of this `size`."""
    if isinstance(region, Span):
        return region.start_char, region.end_char
    if not (
        isinstance(region, tuple | list)
        and len(region) == 2
        and all(isinstance(offset, Integral) for offset in region)
    ):
        raise TypeError(
            f"{argument} holds {region!r:.40}, which is neither a Span nor (start, end) offsets."
        )
    start, end = map(int, region)
    if not 0 <= start <= end <= size:
        raise ValueError(
            f"{argument} holds ({start}, {end}), which is no range of {size} characters."
        )
    return start, end
