"""What an entity is called by the rules of capitals, and how one without a name is described."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from .. import english
from ..names import Wording, name_from, proper_words
from ..splitting import ADDRESS
from ..words import Bounds
from . import lexicon
from . import word_classes as classes
from .phrases import Phrase, Referent, phrase_from
from .prose import Prose, Word
from .trimming import is_clause, strip_edges

_REFERENTS = {
    **dict.fromkeys(("i", "he", "she"), Referent.PERSON),
    **dict.fromkeys(("we", "they"), Referent.MANY),
    "it": Referent.THING,
}
# A fuller name beats the commonest if the text uses it at least this often, relative to that.
_FULL_NAME_SHARE = 0.1
# A noun that fewer of an entity's mentions use is a passing epithet, or a wrong link.
_LEAST_SHARE = 0.02
_OFFICE_RATIO = _CAPITALS_RATIO = 3
_MOST_WORDS = 8
_MOST_DESCRIBING_WORDS = 6
_APPROXIMATORS = english.word_set("about almost approximately around just nearly only over roughly")
_AFTER_HEAD = (
    (english.PREPOSITIONS - {"of"})
    | english.RELATIVE_WORDS
    | english.PERSONAL_PRONOUNS
    | english.SUBORDINATORS
    | english.word_set(', ; : ( [ — – " |')
)


class Described(NamedTuple):
    """A short description, if there is any, and the mentions that it may come from."""

    text: str | None
    sources: list[int]


def wordings_by_rule(text: Prose, mentions: Mapping[int, Bounds]) -> dict[int, Wording]:
    """For each of an entity's mentions that has a noun phrase, by its capitals."""
    referent = referent_of(text, list(mentions.values()))
    phrases = _node_phrases(text, mentions, referent)
    names = set(proper_names(text, list(phrases.values()), referent))
    found = {}
    for i, phrase in phrases.items():
        words, start = _as_node(phrase), mentions[i][0]
        if phrase not in names:
            found[i] = Wording("", words.removeprefix("the "), phrase.is_plural)
            continue
        if " " in words and _opens_with_epithet(text, phrase):
            words = words.partition(" ")[2]
        start += text[start].low in english.DETERMINERS
        has_role = start < phrase.source and not classes.is_adjective(text[phrase.source - 1])
        role = text.join(start, phrase.source) if has_role else ""
        is_plural = phrase.is_plural or " and " in words
        found[i] = Wording(words, role if classes.is_content(text[start]) else "", is_plural)
    return found


def describe(text: Prose, mentions: Mapping[int, Bounds], without: Container[int]) -> Described:
    """What to call an entity that has no name, from its mentions but for those `without`."""
    own = {i: bounds for i, bounds in mentions.items() if i not in without} or mentions
    phrases = _node_phrases(text, own, referent_of(text, list(own.values())))
    usable = [phrase for i, phrase in phrases.items() if i not in without]
    if chosen := _usual_description(usable, len(mentions)):
        sources = [i for i, phrase in phrases.items() if _form(phrase) == _form(chosen)]
        return Described(_as_node(chosen), sources)
    nominal = [i for i, bounds in own.items() if not is_pronoun(text, bounds)]
    return Described(None, list(own) if phrases or not nominal else nominal)


def _node_phrases(
    text: Prose, mentions: Mapping[int, Bounds], referent: Referent
) -> dict[int, Phrase]:
    nominal = {i: bounds for i, bounds in mentions.items() if not is_pronoun(text, bounds)}
    return {i: p for i, bounds in nominal.items() if (p := _node_phrase(text, *bounds, referent))}


def referent_of(text: Prose, mentions: Sequence[Bounds]) -> Referent:
    """What most of an entity's pronouns say that it is."""
    families = (
        english.FAMILY_OF.get(text[start].low) for start, end in mentions if end == start + 1
    )
    counts = Counter(_REFERENTS[family] for family in families if family in _REFERENTS)
    return max(counts, key=counts.__getitem__, default=Referent.UNKNOWN)


def speaker_of(text: Prose, mentions: Sequence[Bounds]) -> str | None:
    """The label of the turns in which an entity says "I", or else the one that has its name."""
    labels = {label for bounds in mentions if (label := own_label(text, bounds))}
    if not labels and text.speakers:
        short = (strip_edges(text, *b) for b in mentions if b[1] - b[0] <= _MOST_WORDS)
        spelt = {text.join(*bounds) for bounds in short}
        labels.update(filter(None, map(text.speakers.get, map(name_from, spelt))))
        # "Ann" is the speaker "Ann Lee".
        names = {own.lower() for own in spelt if own.istitle() and len(own) > 1 and not labels}
        labels.update(label for name, label in text.speakers.items() if names & {*name[:1]})
    return labels.pop() if len(labels) == 1 else None


def own_label(text: Prose, mention: Bounds) -> str:
    """The speaker's label, if the mention is an "I" outside quotations."""
    word = text[mention[0]]
    is_own = word.low in english.I_FORMS and mention[1] == mention[0] + 1 and not word.quotation
    return word.speaker if is_own else ""


def is_pronoun(text: Prose, mention: Bounds) -> bool:
    """Whether the words say nothing about their referent: "she", "both of these"."""
    return mention[1] - mention[0] <= _MOST_WORDS and not any(
        classes.is_content(word) and word.low not in english.NUMBER_WORDS
        for word in text.words[slice(*mention)]
    )


def proper_names(text: Prose, phrases: Sequence[Phrase], referent: Referent) -> list[Phrase]:
    """Those of an entity's phrases that are its names."""
    # Capitals in a heading make no name of what the text elsewhere spells without them.
    spelt = Counter((p.text.removeprefix("the "), p.is_name) for p in phrases)
    kept = {
        own for own, _ in spelt if spelt[own, True] > _CAPITALS_RATIO * spelt[own.lower(), False]
    }
    names = [p for p in phrases if p.is_name and p.text.removeprefix("the ") in kept]
    # Beside a name with capitals, an unknown word without any is a foreign or a rare one.
    capitalised = {word for p in names if not p.text.islower() for word in name_from(p.text)}
    names = [p for p in names if not capitalised or capitalised.issuperset(name_from(p.text))]
    # "Mayor of Ashby" is no name of Mira Tolland's, though "Joan of Arc" is one of Joan's.
    own = [name_from(name.text) for name in names if not _may_be_office(name, referent)]
    firsts = {word for name in own for word in proper_words(name)[:1]}
    uses = Counter(name.text for name in names)
    return [
        name
        for name in names
        if not _may_be_office(name, referent)
        or name_from(name.text.removeprefix("the "))[0] in firsts
        # One who is always "the Secretary" is known by the office.
        or uses[name.text] > _OFFICE_RATIO * len(own)
    ]


def usual_name(text: Prose, names: Sequence[Phrase], referent: Referent) -> Phrase | None:
    """The name that the narration uses most, or a fuller form of it."""
    narrated = [name for name in names if not text[name.source].quotation] or names
    narrated = [name for name in narrated if not _opens_with_epithet(text, name)] or narrated
    counts = Counter(name.text for name in narrated)
    if not counts:
        return None
    commonest, most = counts.most_common(1)[0]
    words = set(commonest.split())
    fuller = [
        form
        for form, count in counts.items()
        if count >= most * _FULL_NAME_SHARE
        and words <= set(form.split())
        and form.count(" ") < 3
        and (form == commonest or not form.split()[-1].isupper())
    ]
    best = max(fuller, key=lambda form: form.count(" "), default=commonest)
    # A text gives a person's first name once, and then the surname a hundred times.
    if referent is Referent.PERSON:
        best = next(
            (form for form, _ in counts.most_common() if _adds_first_name(form, best)), best
        )
    return max((name for name in narrated if name.text == best), key=lambda name: name.confidence)


def _opens_with_epithet(text: Prose, name: Phrase) -> bool:
    """As "Young Holt" may, if only the start of a sentence gives "Young" a capital."""
    first = text[name.source]
    return classes.is_adjective(first) and not text.spellings[first.text]


def _adds_first_name(form: str, surname: str) -> bool:
    name = name_from(form)
    return name[-1:] == name_from(surname) and name == proper_words(name) and 1 < len(name) <= 3


def _may_be_office(phrase: Phrase, referent: Referent) -> bool:
    name = name_from(phrase.text)
    if referent is Referent.PERSON:
        return name[0] == "the" or "of" in name or not proper_words(name)
    return phrase.head in english.TITLES


def _usual_description(phrases: Sequence[Phrase], mentions: int) -> Phrase | None:
    """One with the commonest noun, and with a determiner if any has one."""
    heads = Counter(phrase.head for phrase in phrases)
    forms = Counter(phrase.text for phrase in phrases)
    return max(
        (phrase for phrase in phrases if heads[phrase.head] >= _LEAST_SHARE * mentions),
        key=lambda p: (heads[p.head], p.is_definite or p.is_plural, forms[p.text]),
        default=None,
    )


def _node_phrase(text: Prose, start: int, end: int, referent: Referent) -> Phrase | None:
    """Without the "nearly 300" of "nearly 300 permits", and never an address."""
    if text[start].low in _APPROXIMATORS and classes.is_number(text[start + 1]) and end > start + 2:
        start += 1 if text[start + 1].text.isalpha() else 2
    phrase = (
        phrase_from(text, start, end, referent)
        or phrase_from(text, start, end, Referent.UNKNOWN)
        or _any_phrase(text, *strip_edges(text, start, end))
    )
    return None if phrase is None or ADDRESS.search(phrase.text) else phrase


def _any_phrase(text: Prose, start: int, end: int) -> Phrase | None:
    """A short form of words that could replace no pronoun, as "every boy" could not."""
    if text[start].low in {"to", "for", "that", "how", "what"} or is_clause(text, start, end):
        return None
    while start < end - 1 and _is_quantifying(text[start]):
        start += 1
    stop = start + 1
    while stop < min(end, start + _MOST_WORDS) and (
        text[stop].low not in _AFTER_HEAD or text.is_hyphen(stop - 1)
    ):
        stop += 1
    while stop > start and not classes.is_content(text[stop - 1]):
        stop -= 1
    words = text.words[start:stop]
    if not words or _is_quantifying(words[-1]) or not _may_be_noun(words[-1]):
        return None
    is_name = len(words) > 1 and all(w.is_capitalised or not classes.is_content(w) for w in words)
    return Phrase(text.join(start, stop), words[-1].low, start, is_name=is_name, is_definite=False)


def _is_quantifying(word: Word) -> bool:
    """Whether it may stand before the noun of "at least one person" or "lots of the people"."""
    is_amount = word.low in lexicon.QUANTITY_NOUNS or word.low in english.NUMBER_WORDS
    return not classes.is_content(word) or is_amount or word.low in {"least", "not"}


def _may_be_noun(word: Word) -> bool:
    is_verb = classes.is_verb_form(word) and not classes.is_gerund(word)
    is_empty = word.low in english.TITLES or word.low in {"former", "latter"}
    return not (is_verb or is_empty or classes.is_adjective(word) or classes.is_adverb(word))


def _form(phrase: Phrase) -> tuple[str, bool]:
    return phrase.text, phrase.is_definite


def _as_node(phrase: Phrase) -> str:
    if phrase.is_name:
        return phrase.text.removeprefix("the ")
    words = phrase.text if phrase.possessor is None else f"the {phrase.text}"
    is_long = words.count(" ") >= _MOST_DESCRIBING_WORDS
    return words.removesuffix(phrase.complement) if is_long else words
