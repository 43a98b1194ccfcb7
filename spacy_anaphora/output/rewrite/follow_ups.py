"""The words beside pronouns with which a question points back: "there", "that", "the former"."""

from ...text import english
from ...text.grammar.capitals import match_case
from ...text.grammar.phrases import Phrase, Referent
from ...text.grammar.prose import Prose
from .antecedents import Antecedents
from .contractions import CLITICS, expand
from .mentions import Mention
from .replacements import Change, Replacement

_POINTERS = {
    *("that", "this", "those", "these", "that one", "this one"),
    *("the former", "the latter", "the former one", "the latter one"),
}
# After these, "there" is where one goes.
_MOTION = english.word_set(
    """get gets getting got go goes going gone went come drive driving fly flying flights move
    moving travel travelling traveling walk walking ship ships trains buses way"""
)


def replace_pointer(text: Prose, antecedents: Antecedents, mention: Mention) -> Replacement | None:
    start, end = mention.start, mention.end
    is_possessive = end - start > 1 and text[end - 1].low in english.POSSESSIVE_MARKS
    words = " ".join(word.low for word in text.words[start : end - is_possessive])
    if words != "there" and words not in _POINTERS:
        return None
    phrase = antecedents.phrase_for(mention.entity, Referent.UNKNOWN, start)
    if (
        phrase is None
        or phrase.text.lower() in _POINTERS
        or (is_possessive and not phrase.has_possessive)
    ):
        return None
    if words == "there":
        new = _preposition(text, start, phrase) + phrase.text
    elif words in english.DEMONSTRATIVES and phrase.is_plural != words.endswith("se"):
        return None
    else:
        new = phrase.possessive(text.apostrophe) if is_possessive else phrase.text
    if text[end].low in CLITICS:
        if words == "there" or (verb := expand(text, end)) is None:
            return None
        new, end = f"{new} {verb}", end + 1
    return Replacement(mention, phrase, [Change(start, end, match_case(text, start, new))])


def _preposition(text: Prose, there: int, place: Phrase) -> str:
    before = text[there - 1].low
    if before in english.PREPOSITIONS:
        return ""
    if before in _MOTION or (
        before in english.PERSONAL_PRONOUNS and text[there - 2].low in _MOTION | {"take"}
    ):
        return "to "
    # Towns and countries have no article, unless they are plural.
    return "at " if place.text.startswith("the ") and not place.is_plural else "in "
