"""The words beside pronouns with which a question points back: "there", "that", "the former"."""

from ...text import english
from ...text.grammar.capitals import match_case
from ...text.grammar.phrases import Phrase
from ...text.grammar.prose import Prose
from .antecedents import Antecedents
from .contractions import CLITICS, expand
from .mentions import Mention, Mentions
from .replacements import Change, Replacement

# Which of a pair each of these picks.
_ORDINALS = {"the former": 0, "the former one": 0, "the latter": 1, "the latter one": 1}
_POINTERS = {"that", "this", "those", "these", "that one", "this one", *_ORDINALS}
_PAIRING = english.word_set("and or versus vs vs.")
# Before "there" these are stranded or a verb's own, as in "What is it like there?".
_NOT_ITS_PREPOSITIONS = english.word_set("about after as for like off on out up down with without")
# After these, "there" is where one goes.
_MOTION = english.word_set(
    """get gets getting got go goes going gone went come drive driving fly flying flights move
    moving travel travelling traveling walk walking ship ships trains buses way"""
)


def replace_pointer(
    text: Prose, mentions: Mentions, antecedents: Antecedents, mention: Mention
) -> Replacement | None:
    start, end = mention.start, mention.end
    is_possessive = end - start > 1 and text[end - 1].low in english.POSSESSIVE_MARKS
    words = " ".join(word.low for word in text.words[start : end - is_possessive])
    if words != "there" and words not in _POINTERS:
        return None
    if words in _ORDINALS and (pair := _latest_pair(text, mentions, start)):
        meant = pair[_ORDINALS[words]]
        mention = mention._replace(entity=meant.entity, score=1.0)
        phrase = antecedents.phrase_for(meant, start)
    elif mentions.is_sure(mention.score, mention.entity):
        phrase = antecedents.phrase_for(mention, start)
    else:
        return None
    if (
        phrase is None
        or phrase.text.lower() in _POINTERS
        or (is_possessive and not phrase.has_possessive)
    ):
        return None
    phrase = phrase._replace(confidence=min(mention.score, phrase.confidence))
    if words == "there":
        start -= text[start - 1].low == "over"
        new = preposition_for_there(text, start, phrase, mention.label) + phrase.text
    elif words in english.DEMONSTRATIVES and phrase.is_plural != words.endswith("se"):
        return None
    else:
        new = phrase.possessive(text.apostrophe) if is_possessive else phrase.text
    if text[end].low in CLITICS:
        if words == "there" or (verb := expand(text, end)) is None:
            return None
        new, end = f"{new} {verb}", end + 1
    return Replacement(mention, phrase, [Change(start, end, match_case(text, start, new))])


def _latest_pair(text: Prose, mentions: Mentions, position: int) -> tuple[Mention, Mention] | None:
    """The last "A or B" before `position`, unless the two have since come in the other order."""
    for i in reversed(range(position)):
        lefts, rights = mentions.ending_at(i), mentions.starting_at(i + 1)
        if text[i].low in _PAIRING and lefts and rights:
            first = min(lefts, key=lambda own: own.start)
            second = max(rights, key=lambda own: own.end)
            a, b = (mentions.latest(own.entity, position - 1) or own for own in (first, second))
            is_reversed = second.start < b.start < a.start
            return None if is_reversed or first.entity == second.entity else (first, second)
    return None


def preposition_for_there(text: Prose, there: int, place: Phrase, label: str) -> str:
    before = text[there - 1].low
    if before in english.PREPOSITIONS - _NOT_ITS_PREPOSITIONS:
        return ""
    if before in _MOTION or (
        before in english.PERSONAL_PRONOUNS and text[there - 2].low in _MOTION | {"take"}
    ):
        return "to "
    # Towns and countries have no article, unless they are plural.
    is_site = place.text.startswith("the ") and not place.is_plural
    return "at " if is_site or label == "organization" else "in "
