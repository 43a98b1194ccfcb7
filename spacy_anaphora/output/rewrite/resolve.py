"""The two public functions."""

from collections.abc import Iterable
from numbers import Integral, Real

from spacy.tokens import Doc, Span

from ... import annotation  # noqa: F401  (registers the extensions)
from ...text.grammar.passage import Passage
from .antecedents import Antecedents
from .edit import Edit, apply_edits
from .mentions import Mentions
from .replacements import Change, pronoun_person, replace_description, replace_pronoun

__all__ = ["resolve_edits", "resolve_text"]

_MIN_CONFIDENCE = 0.5


def resolve_text(
    doc: Doc,
    *,
    descriptions: bool = False,
    first_second_person: bool = False,
    quotations: bool = False,
    min_confidence: float = _MIN_CONFIDENCE,
    protect: Iterable[Span | tuple[int, int]] = (),
) -> str:
    """Return the Doc's text with third-person pronouns replaced by what they refer to.

    A pronoun stays wherever the result might not be grammatical.

    descriptions: Also replace "the firm" by the firm's name.
    first_second_person: Also replace "I", "we" and "you".
    quotations: Also rewrite inside quotation marks.
    min_confidence: The least score of any link that a replacement rests on.
    protect: Spans, or (start, end) character offsets, that must not change.
    """
    edits = resolve_edits(
        doc,
        descriptions=descriptions,
        first_second_person=first_second_person,
        quotations=quotations,
        min_confidence=min_confidence,
        protect=protect,
    )
    return apply_edits(doc.text, edits)


def resolve_edits(
    doc: Doc,
    *,
    descriptions: bool = False,
    first_second_person: bool = False,
    quotations: bool = False,
    min_confidence: float = _MIN_CONFIDENCE,
    protect: Iterable[Span | tuple[int, int]] = (),
) -> list[Edit]:
    """Return the edits that `resolve_text` makes with the same options, in text order."""
    if not isinstance(doc, Doc):
        raise TypeError(f"Expected a Doc, not {type(doc).__name__}. Pass the result of nlp(text).")
    if not isinstance(min_confidence, Real):
        raise TypeError(f"min_confidence must be a number, not {type(min_confidence).__name__}.")
    if not 0 <= min_confidence <= 1:
        raise ValueError(f"min_confidence must be from 0 to 1, but is {min_confidence}.")
    text = Passage(doc)
    taken = _protected_characters(doc, doc.text, protect)
    mentions = Mentions(doc, text)
    antecedents = Antecedents(
        text, mentions, min_confidence=min_confidence, first_second_person=first_second_person
    )
    found: list[tuple[Change, int, float]] = []
    for mention in mentions.in_text_order():
        if mention.score < min_confidence or (text[mention.start].quotation and not quotations):
            continue
        person = pronoun_person(text, mention)
        if person == 3 or (person and first_second_person):
            replacement = replace_pronoun(text, mentions, antecedents, mention)
        elif descriptions and not person:
            replacement = replace_description(text, mentions, antecedents, mention)
        else:
            continue
        if replacement is None or any(1 in taken[c.start : c.end] for c in replacement.changes):
            continue
        for change in replacement.changes:
            taken[change.start : change.end] = b"\1" * (change.end - change.start)
            found.append((change, mention.entity, replacement.confidence))
    return _with_offsets(doc.text, found)


def _protected_characters(
    doc: Doc, string: str, protect: Iterable[Span | tuple[int, int]]
) -> bytearray:
    if isinstance(protect, Span | str) or not isinstance(protect, Iterable):
        raise TypeError("protect must be a list of spans or of (start, end) character offsets.")
    mask = bytearray(len(string))
    for region in protect:
        if isinstance(region, Span):
            if region.doc is not doc:
                raise ValueError("A span in protect belongs to another Doc. Pass its offsets.")
            start, end = region.start_char, region.end_char
        elif (
            isinstance(region, tuple | list)
            and len(region) == 2
            and all(isinstance(offset, Integral) for offset in region)
        ):
            start, end = region
        else:
            raise TypeError(
                f"protect holds {region!r:.40}, which is neither a Span nor (start, end) offsets."
            )
        if not 0 <= start <= end <= len(string):
            raise ValueError(
                f"protect holds ({start}, {end}), which is no range of {len(string)} characters."
            )
        mask[start:end] = b"\1" * (end - start)
    return mask


def _with_offsets(old: str, found: list[tuple[Change, int, float]]) -> list[Edit]:
    edits = []
    growth = 0
    for change, entity, confidence in sorted(found, key=lambda item: item[0].start):
        new_start = change.start + growth
        edits.append(
            Edit(
                old_start=change.start,
                old_end=change.end,
                old_text=old[change.start : change.end],
                new_start=new_start,
                new_end=new_start + len(change.text),
                new_text=change.text,
                entity_id=entity,
                confidence=confidence,
            )
        )
        growth += len(change.text) - (change.end - change.start)
    return edits
