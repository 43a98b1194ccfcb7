"""Cutting a maximal noun phrase down to its determiner, premodifiers and head.

Keeping too much is only clumsy, but a wrong cut breaks the sentence: so a phrase whose
structure is unclear is refused, unless the model has given its head.
"""

from enum import Enum, auto
from typing import NamedTuple

from .. import english
from . import lexicon
from . import word_classes as classes
from .prose import QUOTE_MARKS, Prose

_MOST_WORDS = 8
_WORDS_READ = 40
_FOCUS_WORDS = english.word_set("only even just also especially all both such quite")
_CLAUSE_OPENERS = english.RELATIVE_WORDS | english.SUBJECT_PRONOUNS | english.SUBORDINATORS
_MODIFIER_OPENERS = (
    _CLAUSE_OPENERS
    | english.PREPOSITIONS
    | english.PERSONAL_PRONOUNS
    | english.ARTICLES
    | english.DEMONSTRATIVES
    | english.word_set("such no every each any some all both but not")
)
_EMPTY_HEADS = (
    english.PRO_FORMS
    | english.DETERMINERS
    | english.word_set("former latter same today tomorrow tonight yesterday")
)
_LINKING_WORDS = (
    english.PREPOSITIONS | english.ARTICLES | english.POSSESSIVE_MARKS | english.word_set("and &")
)
_PAIRED_MARKS = english.word_set('" ( )')
_PREMODIFYING_WORDS = (
    _PAIRED_MARKS
    | english.POSSESSIVE_MARKS
    | english.word_set(", . $ £ € % and or but other more most less few many")
)


class _Step(Enum):
    KEEP = auto()
    CUT = auto()
    REFUSE = auto()


class Core(NamedTuple):
    """Words `start` to `end` of a Prose. `head` decides the number."""

    start: int
    end: int
    head: int
    # Whether a modifier that narrowed the meaning was cut: "people [who smoke]".
    lost_restriction: bool = False
    is_coordinated: bool = False


def strip_edges(text: Prose, start: int, end: int) -> tuple[int, int]:
    """The range without a possessor's 's, outer quotation marks and a leading "even"."""
    if end - start > 1 and text[end - 1].low in english.POSSESSIVE_MARKS:
        end -= 1
    while end - start > 1 and text[end - 1].low in {",", ".", ";", ":", "!", "?"}:
        end -= 1
    if text[start].low in QUOTE_MARKS and end - start > 1:
        start += 1
        if text[end - 1].low in QUOTE_MARKS and end - start > 1:
            end -= 1
    if text[start].low in {"almost", "nearly"} and text[start + 1].low == "all" and end - start > 2:
        start += 1
    is_determined = text[start + 1].low in english.DETERMINERS or text[start + 1].text.istitle()
    is_determined |= text[start].low == "all" and classes.is_content(text[start + 1])
    if text[start].low in _FOCUS_WORDS and is_determined and end - start > 1:
        start += 1
    return start, end


def find_core(text: Prose, start: int, end: int, head: int | None = None) -> Core | None:
    """The core of words `start` to `end`, or None if they are no clear noun phrase.

    `head` is their head word, where the model gives it.
    """
    core = _without_modifiers(text, start, end)
    if head is not None and start <= head < end and not (core and _has_head(text, core, head)):
        core = _up_to_head(text, start, end, head)
    if core is None or core.end >= end or text[core.end].low != "of":
        return core
    inner = _without_modifiers(text, core.end + 1, end)
    if inner is not None and inner.end - start <= _MOST_WORDS and not inner.lost_restriction:
        is_plain = not any(
            word.low in english.PERSONAL_PRONOUNS for word in text.words[inner.start : inner.end]
        )
        if is_plain and (inner.end == end or text[inner.end].low != ","):
            return Core(start, inner.end, core.head)
    return None if text[core.head].low in lexicon.PARTITIVE_NOUNS else core


def trailing_phrase(text: Prose, core: Core, end: int) -> str:
    """The words after the core, if they are as short and plain as " in the mail server"."""
    stop = core.end
    while stop < end and stop - core.start <= _MOST_WORDS and not _ends_phrase(text, stop):
        stop += 1
    words = text.words[core.end : stop]
    if len(words) < 2 or (stop < end and not _ends_phrase(text, stop)):
        return ""
    is_plain = all(
        (classes.is_content(word) or word.low in _LINKING_WORDS or text.is_hyphen(i))
        and not (word.is_code or word.low in _EMPTY_HEADS - english.ARTICLES)
        for i, word in enumerate(words, core.end)
    )
    # After a comma, a list or an adjective's noun may be still to come.
    is_whole = stop == end or (words[-1].is_capitalised and text[stop + 1].low in _CLAUSE_OPENERS)
    if words[0].low in english.PREPOSITIONS and is_plain and (is_whole or text[stop].low == "("):
        return " " + text.join(core.end, stop)
    return ""


def _ends_phrase(text: Prose, i: int) -> bool:
    return text[i].low in {",", "(", ":", ";"}


def is_clause(text: Prose, start: int, end: int) -> bool:
    """Whether the words hold a main verb of their own."""
    words = text.words[start : min(end, start + _WORDS_READ)]
    if words[0].dep and (words[0].tag or words[0].pos):
        first, last = words[0].token, text[end - 1].token
        for word in words:
            is_root = word.governor == word.token or not first <= word.governor <= last
            if is_root and not word.is_punctuation and word.dep != "case":
                if word.tag.startswith("VB") or word.pos in {"VERB", "AUX"}:
                    return True
                break
    for i, word in enumerate(words[1:], start=start + 1):
        if word.low in _CLAUSE_OPENERS or word.low in {",", "("}:
            return False
        after_noun = classes.is_content(text[i - 1])
        if word.low in english.ARTICLES and after_noun and not classes.is_verb_form(text[i - 1]):
            return False  # "the man the police had sought"
        if after_noun and word.low in english.AUXILIARIES and not word.text.istitle():
            return True
    return False


def _has_head(text: Prose, core: Core, head: int) -> bool:
    """The model's head is the first word of a name, and the "poet" of "the poet Ann Lee"."""
    rest = text.words[head + 1 : core.head + 1]
    is_name = all(word.is_capitalised or not classes.is_content(word) for word in rest)
    return head < core.end and (is_name or core.is_coordinated or text[head].is_capitalised)


def _up_to_head(text: Prose, start: int, end: int, head: int) -> Core | None:
    cut = head + 1
    while cut < end and (
        text.is_hyphen(cut)
        or text.is_hyphen(cut - 1)
        or (text[head].is_capitalised and text[cut].is_capitalised and text[cut].low != "i")
        or (cut + 1 == end and classes.is_number(text[cut]))
    ):
        cut += 1
    noun, after = text[head], text[cut]
    if not classes.is_content(noun) or classes.is_number(noun) or noun.low in _EMPTY_HEADS:
        return None
    is_verb = classes.is_verb_form(noun) and not (
        classes.is_gerund(noun) and (cut == end or text[start].low in english.DETERMINERS)
    )
    is_in_list = cut < end and after.low in english.COORDINATORS | {"/"}
    if is_verb or is_in_list or cut - start > _MOST_WORDS + 2 or text[start].is_punctuation:
        return None
    if head == start and cut < end and classes.opens_noun_phrase(after) and after.low != "that":
        return None  # "close the bridge"
    marks = [word.low for word in text.words[start:head] if word.low in _PAIRED_MARKS]
    if len(marks) % 2 or not all(_may_precede_head(text, start, i) for i in range(start, head)):
        return None
    return Core(start, cut, head, lost_restriction=cut < end and not after.is_punctuation)


def _may_precede_head(text: Prose, start: int, i: int) -> bool:
    word = text[i]
    if i == start and _is_opener(word.low):
        return True
    is_joined = any(map(text.is_hyphen, (i - 1, i, i + 1)))
    is_in_name = word.low in english.NAME_PARTICLES and text[i - 1].is_capitalised and i > start
    return classes.is_content(word) or is_joined or is_in_name or word.low in _PREMODIFYING_WORDS


def _without_modifiers(text: Prose, start: int, end: int) -> Core | None:
    first = text[start]
    if start >= end or not (classes.is_content(first) or _is_opener(first.low)):
        return None
    cut = start + 1
    while cut < end:
        if cut - start > _MOST_WORDS + 4:
            return None
        step = _step(text, start, cut, end)
        if step is _Step.REFUSE:
            return None
        if step is _Step.CUT:
            break
        cut += 1
    lost_restriction = cut < end and not text[cut].is_punctuation
    while cut - start > 1 and _is_postmodifier(text, cut - 1):
        cut -= 1
        lost_restriction = True
    head = cut - 1
    # "Apollo 11" and "Henry V" take their number from the noun.
    if head > start and text[head].text.isdigit() and classes.is_content(text[head - 1]):
        head -= 1
    if not _can_be_head(text, start, head):
        return None
    is_coordinated = any(
        text[i].low == "and" and not classes.is_adjective(text[i - 1]) for i in range(start, cut)
    )
    return Core(start, cut, head, lost_restriction, is_coordinated)


def _is_opener(word: str) -> bool:
    return word in english.DETERMINERS or word in {"one", "other", "will", "may"}


def _step(text: Prose, start: int, i: int, end: int) -> _Step:
    word, previous = text[i], text[i - 1]
    if text.is_hyphen(i) or text.is_hyphen(i - 1) or word.low in english.POSSESSIVE_MARKS:
        return _Step.KEEP
    if word.is_punctuation:
        return _punctuation_step(text, i, end)
    if text.is_hyphen(i + 1) or (word.text.istitle() and word.low not in _MODIFIER_OPENERS):
        return _Step.KEEP
    if word.text == "I" and previous.text.istitle() and i + 1 == end:
        return _Step.KEEP
    if word.low in english.COORDINATORS:
        if classes.is_adjective(previous):
            return _Step.KEEP
        joins_nouns = word.low == "and" and classes.is_content(text[i + 1])
        return _Step.KEEP if joins_nouns else _Step.REFUSE
    after_noun = _is_noun_like(text, i - 1)
    if word.low in english.AUXILIARIES:
        return _Step.KEEP if previous.low in english.DETERMINERS else _Step.REFUSE
    if word.low in _MODIFIER_OPENERS:
        # A bare word before an object is a verb: "close the bridge".
        is_verb = i - 1 == start and not previous.tag and classes.opens_noun_phrase(word)
        is_verb &= word.low != "that" and word.low not in english.SUBJECT_PRONOUNS
        return _Step.REFUSE if is_verb and not _is_name_before_epithet(text, i) else _Step.CUT
    after_noun |= classes.is_adverb(previous) and i - 2 > start and _is_noun_like(text, i - 2)
    if after_noun and classes.is_verb_form(word):
        return _verb_step(text, i, end)
    return _Step.KEEP


def _is_name_before_epithet(text: Prose, i: int) -> bool:
    """As in "Tom the baker", but not "Close the bridge"."""
    previous = text[i - 1]
    is_name = previous.is_capitalised and previous.low not in lexicon.BASE_VERBS
    return is_name and text[i].low == "the" and not previous.low.endswith("ing")


def _punctuation_step(text: Prose, i: int, end: int) -> _Step:
    mark, previous, following = text[i].low, text[i - 1], text[i + 1]
    if mark in {"&", "%", "$", "£", "€", "+"} or (mark == "." and previous.is_capitalised):
        return _Step.KEEP
    if mark == ",":
        is_modifier = classes.is_content(following) and following.text.islower()
        if not is_modifier or not _is_noun_like(text, i - 1):
            return _Step.KEEP if is_modifier else _Step.CUT
        if _opens_with_two_adjectives(text, i, end):
            return _Step.KEEP
        if previous.tag or previous.is_capitalised or classes.is_plural(previous):
            return _Step.CUT
        # "the clerk, sitting there" is cut, but "a gaunt, stooping man" must not be.
        opens_clause = classes.is_verb_form(following) and not classes.is_content(text[i + 2])
        return _Step.CUT if opens_clause or text[i + 2].low == "of" else _Step.REFUSE
    if mark in {"(", "["} or mark in QUOTE_MARKS:
        for j in range(i + 1, min(end - 1, i + _WORDS_READ)):
            if text[j].low in {")", "]"} or (mark in QUOTE_MARKS and text[j].low in QUOTE_MARKS):
                # The head may be still to come: "the Rail Trust (RT) report".
                is_early = classes.is_content(text[j + 1]) and not classes.is_verb_form(text[j + 1])
                return _Step.REFUSE if is_early else _Step.CUT
    return _Step.CUT


def _opens_with_two_adjectives(text: Prose, comma: int, end: int) -> bool:
    """As "Sudden, unexpected outages" does. A name's apposition has a second comma."""
    first = text[comma - 1]
    return (
        first.starts_sentence
        and not (first.tag or text.spellings[first.text])
        and comma + 2 < end
        and classes.is_content(text[comma + 2])
        and all(text[i].low != "," for i in range(comma + 1, min(end, comma + _WORDS_READ) + 1))
    )


def _verb_step(text: Prose, i: int, end: int) -> _Step:
    """A verb after a noun opens a reduced relative clause, or makes the mention a clause."""
    word, following = text[i], text[i + 1]
    is_last = i + 1 == end
    if word.low in lexicon.NAMING_PARTICIPLES:
        return _Step.CUT
    if classes.is_gerund(word):
        if not word.tag and (is_last or following.low in {"of", ","}):
            return _Step.KEEP  # "intermittent fasting"
        is_premodifier = classes.is_content(following) and not classes.is_adverb(following)
        return _Step.CUT if word.tag or not is_premodifier else _Step.REFUSE
    if not classes.is_participle(word):
        return _Step.REFUSE
    if word.tag:
        is_premodifier = not is_last and following.tag.startswith("NN")
        return _Step.KEEP if is_premodifier else _Step.CUT
    if following.low == "by" or not classes.is_past(word):
        return _Step.REFUSE if classes.is_content(following) and not is_last else _Step.CUT
    # "The film released in May" has the shape of "the council voted in May". The caller
    # tells them apart by the mention's place in its sentence.
    return _Step.CUT if following.low in english.PREPOSITIONS and not is_last else _Step.REFUSE


def _is_noun_like(text: Prose, i: int) -> bool:
    word = text[i]
    if word.tag:
        return word.tag.startswith("NN")
    is_modifier = classes.is_adjective(word) or classes.is_adverb(word) or classes.is_number(word)
    return classes.is_content(word) and not is_modifier and not classes.is_verb_form(word)


def _is_postmodifier(text: Prose, i: int) -> bool:
    """As in "the tools available" and "the people here"."""
    word = text[i]
    if word.is_capitalised or not (classes.is_adjective(word) or classes.is_adverb(word)):
        return False
    is_plain = word.low in lexicon.ADJECTIVES and word.low not in lexicon.TRAILING_ADJECTIVES
    if is_plain and not word.tag:
        return False  # It may be the noun: "a windswept plain".
    before = (
        i - 2 if classes.is_adverb(text[i - 1]) or text[i - 1].low in {"more", "most"} else i - 1
    )
    return _is_noun_like(text, before) or _is_noun_like(text, i - 1)


def _can_be_head(text: Prose, start: int, i: int) -> bool:
    word = text[i]
    if word.text in {"I", "A"} and text[i - 1].text.istitle():
        return True
    if word.is_punctuation or word.low in _EMPTY_HEADS or word.low.endswith(("'s", "-")):
        return False
    if word.is_capitalised and not word.starts_sentence:
        return True
    if text.is_hyphen(i - 1) and not word.tag:
        return not classes.is_verb_form(word) and not classes.is_adjective(word)
    is_noun_in_ing = classes.is_gerund(word) and (
        text[i - 1].low in english.DETERMINERS or (i > start and not classes.is_plural(text[i - 1]))
    )
    return _is_noun_like(text, i) or (is_noun_in_ing and not word.tag)
