"""Spelling out the verb that was contracted onto a pronoun."""

from ...text import english
from ...text.grammar import lexicon
from ...text.grammar import word_classes as classes
from ...text.grammar.prose import Prose

_UNAMBIGUOUS = {"'re": "are", "'m": "am", "'ve": "have", "'ll": "will"}
CLITICS = frozenset({*_UNAMBIGUOUS, "'s", "'d"})


def expand(text: Prose, i: int) -> str | None:
    """The full form of the clitic at word i, or None if it could be either of two."""
    if text[i].low == "'s":
        return _is_or_has(text, i)
    if text[i].low == "'d":
        return _had_or_would(text, i)
    return _UNAMBIGUOUS[text[i].low]


def _is_or_has(text: Prose, i: int) -> str | None:
    j = classes.skip_adverbs(text, i + 1)
    verb, following = text[j], text[j + 1]
    if text[i].tag == "POS" or verb.low == "own":
        return None  # A misspelt "its".
    if verb.low in lexicon.PERFECT_PARTICIPLES:
        return "has"
    if text.is_hyphen(j + 1) or not (classes.is_participle(verb) or classes.is_past(verb)):
        return "is"
    if verb.dep and verb.tag:
        if text[i].dep in {"auxpass", "aux:pass", "cop"}:
            return "is"
        if text[i].dep == "aux":
            return "has"
    if verb.low in lexicon.NAMING_PARTICIPLES:
        is_object = following.low in english.PERSONAL_PRONOUNS
        return (
            "has" if is_object else None if verb.low == "known" and following.low != "as" else "is"
        )
    if verb.low in lexicon.STATE_PARTICIPLES:
        is_object = following.low in english.ARTICLES | english.POSSESSIVE_DETERMINERS
        return None if is_object else "is"
    if following.low == "by" or (verb.low, following.low) in {("made", "of"), ("used", "for")}:
        return "is"
    is_time = following.low in {"every", "each", "all", "this", "that"}
    is_new_sentence = following.is_capitalised and not classes.is_content(following)
    is_object = classes.opens_noun_phrase(following) and not is_time and not is_new_sentence
    return "has" if is_object else None


def _had_or_would(text: Prose, i: int) -> str | None:
    if text[i].tag in {"MD", "VBD"}:
        return "would" if text[i].tag == "MD" else "had"
    if text[i + 1].low in {"rather", "sooner", "'ve"}:
        return "would"
    verb = text[classes.skip_adverbs(text, i + 1)]
    if verb.low in {"better", "best"} or verb.low in english.ARTICLES:
        return "had"
    if classes.is_participle(verb):
        return None if classes.is_base_verb(verb) else "had"
    return "would" if classes.is_base_verb(verb) else None
