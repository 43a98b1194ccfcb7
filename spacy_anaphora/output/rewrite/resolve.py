"""Rewriting a whole Doc."""

from spacy.tokens import Doc

from ...text.grammar.language import opens_in_another_language
from .edit import Edit, apply_edits
from .options import Names, Options, Regions
from .outcomes import Rewriting

__all__ = ["resolve_edits", "resolve_text"]


def resolve_text(
    doc: Doc,
    *,
    descriptions: bool = False,
    first_second_person: bool = False,
    quotations: bool = False,
    min_confidence: float | None = None,
    protect: Regions = (),
    names: Names | None = None,
) -> str:
    """Return the Doc's text with third-person pronouns replaced by what they refer to.

    A pronoun stays wherever the result might not be grammatical.

    doc: A resolved Doc.
    descriptions: Also replace "the firm" by the phrase that says most, such as the firm's name.
    first_second_person: Also replace "I", "we" and "you".
    quotations: Also rewrite inside quotation marks.
    min_confidence: The least probability that a replacement is right, or None for the model's own.
    protect: Spans, or (start, end) character offsets, that must not change.
    names: A function from an Entity to the words to insert for it, or to None to leave it alone.
    """
    options = Options(
        descriptions=descriptions,
        first_second_person=first_second_person,
        quotations=quotations,
        min_confidence=min_confidence,
        protect=protect,
        names=names,
    )
    rewriting = Rewriting(doc, options)
    return apply_edits(rewriting.source, _all_edits(rewriting))


def resolve_edits(
    doc: Doc,
    *,
    descriptions: bool = False,
    first_second_person: bool = False,
    quotations: bool = False,
    min_confidence: float | None = None,
    protect: Regions = (),
    names: Names | None = None,
) -> list[Edit]:
    """Return the edits that `resolve_text` makes with the same options, in text order."""
    options = Options(
        descriptions=descriptions,
        first_second_person=first_second_person,
        quotations=quotations,
        min_confidence=min_confidence,
        protect=protect,
        names=names,
    )
    return _all_edits(Rewriting(doc, options))


def _all_edits(rewriting: Rewriting) -> list[Edit]:
    edits = rewriting.edits(rewriting.replacements())
    if not edits and opens_in_another_language(rewriting.text):
        rewriting.analysis.warn_of_language(0)
    return edits
