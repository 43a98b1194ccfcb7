"""Making a verb agree when "they", "we", "you" or "I" becomes a singular phrase."""

from ...text import english
from ...text.grammar import lexicon
from ...text.grammar import word_classes as classes
from ...text.grammar.prose import Prose
from .contractions import CLITICS, expand
from .fixed_uses import is_tag_question
from .mentions import Mentions

_SINGULAR = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does"}
_FLOATING_QUANTIFIERS = english.word_set("all both each")
_BEFORE_INVERSION = (
    english.QUESTION_WORDS | english.COORDINATORS | english.word_set("so neither , ;")
)


def singular_verbs(text: Prose, mentions: Mentions, i: int) -> dict[int, str] | None:
    """The new form of each word that must change for the subject at word i to be singular.

    None means that agreement cannot be made sure.
    """
    if text[i + 1].low in _FLOATING_QUANTIFIERS:
        return None
    if text[i + 1].low == "and":
        return {}
    inverted = i - 2 if text[i - 1].low == "n't" else i - 1
    if text[inverted].low in english.AUXILIARIES and _is_inverted(text, inverted):
        verb = inverted
    else:
        verb = classes.skip_adverbs(text, i + 1)
        if text[inverted].low in _SINGULAR and not text[i].starts_sentence:
            return None
        if text[i - 1].low == "and" and any(m.start < i for m in mentions.ending_at(i + 1)):
            return {}
    old = expand(text, verb) if text[verb].low in CLITICS else text[verb].low
    new = None if old is None else _singular_form(text, verb, old)
    # "They put" has no clear tense. A speaker's "I put" is nearly always past.
    if classes.is_past(text[verb]) and classes.is_base_verb(text[verb]) and text[i].low != "i":
        return None
    if new is None or _has_plural_complement(text, verb, old):
        return None
    if new == old:
        return {}
    # "Ann and I have" and "Ann left and I have" look alike.
    may_be_conjunct = text[i - 1].low == "and" and not text[i - 2].is_punctuation
    if may_be_conjunct or (verb > i and _has_second_verb(text, verb)):
        return None
    return None if verb < i and text[verb].low in CLITICS else {verb: new}


def is_echoed(text: Prose, i: int) -> bool:
    """Whether a reflexive or a tag question later in the sentence depends on word i's form."""
    family = english.FAMILY_OF[text[i].low]
    return any(
        (text[j].low in english.REFLEXIVES and english.FAMILY_OF.get(text[j].low) == family)
        or (text[j].low == text[i].low and is_tag_question(text, j))
        for j in text.rest_of_sentence(i)
    )


def _is_inverted(text: Prose, verb: int) -> bool:
    if text[verb].starts_sentence or text[verb - 1].low in _BEFORE_INVERSION:
        return True
    asks = any(text[j].low == "?" for j in text.rest_of_sentence(verb))
    return asks and any(text[j].low in english.QUESTION_WORDS for j in range(verb - 3, verb))


def _singular_form(text: Prose, i: int, verb: str) -> str | None:
    word = text[i]
    if verb in _SINGULAR:
        return _SINGULAR[verb]
    if verb in english.AUXILIARIES:
        return verb
    if classes.is_past(word):
        return verb
    if not classes.is_base_verb(word) or verb == "be":
        return None
    if verb.endswith(("s", "x", "z", "ch", "sh", "o")):
        return verb + "es"
    if verb.endswith("y") and verb[-2:-1] not in "aeiou":
        return verb[:-1] + "ies"
    return verb + "s"


def _has_plural_complement(text: Prose, verb: int, form: str | None) -> bool:
    """As in "they are old friends", which no singular subject suits."""
    if form not in {"are", "were", "become", "became"}:
        return False
    for j in text.rest_of_sentence(verb)[:5]:
        word = text[j]
        if word.low in _FLOATING_QUANTIFIERS or (
            classes.is_content(word) and classes.is_plural(word)
        ):
            return True
        if word.is_punctuation or word.low in english.PREPOSITIONS or classes.is_verb_form(word):
            break
    return False


def _has_second_verb(text: Prose, verb: int) -> bool:
    """Whether another verb may share the subject, as in "they sing and dance"."""
    for j in text.rest_of_sentence(verb):
        if text[j].low in english.COORDINATORS or text[j].low == ",":
            word = text[classes.skip_adverbs(text, j + 1)]
            if word.low in _SINGULAR or classes.is_base_verb(word):
                return True
            is_other = word.tag or classes.is_plural(word) or classes.is_adjective(word)
            is_other = is_other or classes.is_verb_form(word) or word.low in lexicon.MASS_NOUNS
            if classes.is_content(word) and word.text.islower() and not is_other:
                return True
    return False
