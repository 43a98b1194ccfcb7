"""Uses of "it" that stand for no noun phrase, though a model may link them to one."""

from ...text import english
from ...text.grammar import lexicon
from ...text.grammar import word_classes as classes
from ...text.grammar.prose import Prose

_BE = english.word_set("is was 's be been")
_HAPPEN = english.word_set("happen happens happened")
_SEEM = english.word_set("seem seems seemed appear appears appeared sound sounds sounded")
_LOOK = english.word_set("look looks looked feel feels felt")
_DO = english.word_set("do doing done")
_FIND = english.word_set("find finds found make makes made think thinks thought")
_TAKE = english.word_set("take takes took taken")
_DURATIONS = english.word_set("time while long seconds minutes hours days weeks months years")
_MOST_HELPERS = 4


def is_empty_it(text: Prose, i: int) -> bool:
    if text[i].low != "it":
        return False
    previous = text[i - 1].low
    if previous == "as" and text[i + 1].low == "were":
        return True
    if _is_object_of_do(text, i):
        return True
    if previous in _FIND and _is_extraposed(text, i + 1):
        return True
    j, is_copular = i + 1, False
    while j <= i + _MOST_HELPERS and _is_helper(text, j):
        is_copular |= text[j].low in _BE
        j += 1
    verb, following = text[j].low, text[j + 1].low
    if verb in _HAPPEN:
        return True
    if verb in _TAKE:
        return any(text[k].low in _DURATIONS for k in range(j + 1, j + 5))
    if verb in _SEEM or verb in _LOOK:
        is_comparison = following == "like" and text[j + 2].low in english.SUBJECT_PRONOUNS
        return is_comparison or (verb in _SEEM and following in {"that", "as"})
    if not is_copular:
        return False
    # "It was so", "it was because ...", "it could be you forgot"
    if text[j - 1].low == "so" and text[j].is_punctuation:
        return True
    return verb in english.SUBJECT_PRONOUNS | {"because", "that"} or _is_extraposed(text, j)


def _is_helper(text: Prose, i: int) -> bool:
    word = text[i]
    return word.low in english.AUXILIARIES or word.low in _BE or classes.is_adverb(word)


def _is_object_of_do(text: Prose, i: int) -> bool:
    """As in "she did it", but not the question "did it break?"."""
    if text[i - 1].low in {"did", "does"}:
        return text[i - 2].low in english.SUBJECT_PRONOUNS - {"it"}
    return text[i - 1].low in _DO


def _is_extraposed(text: Prose, i: int) -> bool:
    """As in "hard to open the gate". In "hard to open", the pronoun is what is opened."""
    if not classes.is_adjective(text[i]) or text[i].low in {"able", "unable", "ready", "sure"}:
        return False
    if text[i + 1].low == "that":
        return True
    is_infinitive = text[i + 1].low == "to" and text[i + 2].low in lexicon.BASE_VERBS
    after = text[i + 3]
    has_object = classes.opens_noun_phrase(after) or classes.is_content(after)
    return is_infinitive and has_object and not after.starts_sentence
