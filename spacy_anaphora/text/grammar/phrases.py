"""Turning a mention into words that can stand anywhere later in the text."""

from enum import Enum, auto
from typing import NamedTuple

from .. import english
from . import lexicon
from . import word_classes as classes
from .capitals import is_nationality, is_proper, without_shouting
from .prose import Prose, Word
from .trimming import Core, find_core, is_clause, strip_edges, trailing_phrase

# Openers that introduce a referent or point to it, and what they become elsewhere.
_DEFINITE = {
    **dict.fromkeys(
        english.word_set("a an one some several both certain various many most"), "the"
    ),
    **dict.fromkeys(english.DEMONSTRATIVES, "the"),
    "another": "the other",
}
_TITLE_PARTICLES = english.NAME_PARTICLES | english.word_set(
    "a at by for from in into on over to under with - 's ."
)
_MOST_TITLE_WORDS = 9
_DEGREE_WORDS = english.word_set("almost far hardly nearly not so too very")
_BARE_TITLES = english.word_set("mr mrs ms miss dr sir")
_ADDRESSES = english.TITLES | lexicon.FORMS_OF_ADDRESS | lexicon.MALE | lexicon.FEMALE
_BEFORE_A_ROLE = english.word_set("acting former future retired")
_ROUND_NUMBERS = english.word_set("billions dozens hundreds millions thousands")
_VAGUE_WORDS = english.word_set("few certain many more")


class Referent(Enum):
    """What the pronoun says about the thing that it refers to."""

    PERSON = auto()
    THING = auto()
    MANY = auto()  # Or one, for singular "they" and collectives.
    UNKNOWN = auto()


class Phrase(NamedTuple):
    """`text` is spelt as in the middle of a sentence."""

    text: str
    head: str
    # The first word of the mention that it comes from.
    source: int = -1
    is_plural: bool = False
    is_name: bool = False
    # Whether it has a determiner, or needs none: "all of" can go before it.
    is_definite: bool = True
    # The phrases that "and" joins, if any.
    conjuncts: tuple[str, ...] = ()
    # The word ("his") that must be resolved and put before `text`.
    possessor: int | None = None
    # Whether it means this only from the same speaker: "Mother", "my aunt".
    is_speaker_bound: bool = False
    confidence: float = 1.0
    # The end of `text` that a possessive drops: "the players [of the band]".
    complement: str = ""
    # What a fuller form adds to `text`: "the leak[ in the mail server]".
    modifier: str = ""
    # Whether the last word of a possessive is a plural noun.
    ends_in_plural: bool = False
    has_code: bool = False
    # The ids of the entities that it names: a group's members, and a possessor, too.
    entities: frozenset[int] = frozenset()

    @property
    def has_possessive(self) -> bool:
        """False where 's would seem to belong to an inner noun: "the last part of the trip's"."""
        return self.is_name or " of " not in self.text.removesuffix(self.complement)

    def fuller(self) -> "Phrase":
        if not self.modifier:
            return self
        whole, complement = self.text + self.modifier, self.complement + self.modifier
        return self._replace(text=whole, complement=complement, modifier="")

    def possessive(self, apostrophe: str) -> str:
        owner = self.text.removesuffix(self.complement)
        is_bare = (self.ends_in_plural and owner[-1] in "sS") or owner.endswith("ics")
        return owner + apostrophe + ("" if is_bare else "s")


def phrase_from(
    text: Prose,
    start: int,
    end: int,
    referent: Referent,
    noun_is_plural: bool | None = None,
    head: int | None = None,
) -> Phrase | None:
    """The short, definite form of words `start` to `end`, if they have one that suits.

    `noun_is_plural` is given where the model knows them for a noun phrase, as is their `head`.
    """
    start, end = strip_edges(text, start, end)
    if referent is Referent.MANY and text.join(start, min(end, start + 3)).lower() == "the others":
        return Phrase("the others", "others", start, is_plural=True, ends_in_plural=True)
    if referent is not Referent.PERSON and _is_title(text, start, end, referent):
        return _name(text, start, end, _title_head(text, start, end), referent)
    core = find_core(text, start, end, head)
    if core is None or (head is None and is_clause(text, start, end)):
        return None
    if (
        core.is_coordinated
        and referent is not Referent.THING
        and not (head is not None and noun_is_plural)
        and text[start].low not in {"a", "an"}
    ):
        return None
    if (name_start := _name_start(text, core, referent)) is not None:
        return _name(text, name_start, core.end, core.head, referent)
    if referent is Referent.PERSON and _is_lower_case_name(text, core):
        return _name(text, core.start, core.end, core.head, referent)
    phrase = _description(text, core, referent, noun_is_plural, is_parsed=head is not None)
    return phrase and phrase._replace(modifier=trailing_phrase(text, core, end))


def _is_lower_case_name(text: Prose, core: Core) -> bool:
    """A person who is "john smith", with no determiner, is named and not described."""
    return core.end - core.start <= 3 and all(
        word.text.islower()
        and classes.is_content(word)
        and not (
            classes.is_adjective(word) or classes.is_verb_form(word) or word.tag in {"NN", "NNS"}
        )
        and word.low.removesuffix("s") not in _ADDRESSES
        for word in text.words[core.start : core.end]
    )


def _is_title(text: Prose, start: int, end: int, referent: Referent) -> bool:
    """Whether the words are one name that trimming would break: "Gone with the Tide"."""
    if not 2 < end - start <= _MOST_TITLE_WORDS or text[start].low in _DEFINITE:
        return False
    words = text.words[start:end]
    first = start + (words[0].low == "the")
    # "Miners in Wales" are no "it", as "Gardens by the Bay" is.
    is_bare_plural = first == start and classes.is_plural(words[0]) and words[0].starts_sentence
    return (
        words[-1].text.istitle()
        and words[0].low not in english.DETERMINERS - {"the"}
        and not any(word.low in english.PERSONAL_PRONOUNS or word.low == "and" for word in words)
        and all(word.is_capitalised or word.low in _TITLE_PARTICLES for word in words)
        and (
            referent is Referent.THING
            if is_bare_plural
            else is_proper(text, first, ends_phrase=False, is_person=False)
        )
    )


def _title_head(text: Prose, start: int, end: int) -> int:
    return next(
        (i - 1 for i in range(start + 1, end) if text[i].low in english.PREPOSITIONS), end - 1
    )


def _name_start(text: Prose, core: Core, referent: Referent) -> int | None:
    """Where the name starts, if the core is a name or ends in one."""
    is_person = referent is Referent.PERSON
    first = text[core.start].low
    start = core.end
    while start > core.start and _is_name_word(text, start - 1, core):
        start -= 1
    while start < core.end and text[start].text.islower() and start > core.start:
        start += 1
    if start < core.end and start == core.start:
        ends_phrase = core.end - start == 1
        if not is_proper(text, start, ends_phrase=ends_phrase, is_person=is_person):
            start += 1
        elif ends_phrase and not is_person and _is_bare_plural(text, start):
            # "Paris is" and "Athens, which" only look plural.
            is_subject = text[core.end].low in {"are", "were", "have", "do"}
            if referent is Referent.MANY or is_subject or core.lost_restriction:
                return None
    if start > core.head or not any(letter.isupper() for letter in text[start].text):
        return None
    if start == core.start or (start == core.start + 1 and first == "the"):
        return core.start
    if first == "dear" and start == core.start + 1:
        return start
    if text[start - 1].low in english.POSSESSIVE_MARKS | english.DETERMINERS:
        return None
    if not is_person:
        # "The software company Norvane", but not "the new iPhone" or "the steam Engine".
        is_known = first in {"the", *english.POSSESSIVE_DETERMINERS}
        is_named = is_known and _may_name_a_kind(text[start - 1])
        return start if is_named and not classes.is_plural(text[core.head]) else None
    # In "former Ranger Oren Vask", the first capital is a role's.
    is_role = text[start - 1].low in _BEFORE_A_ROLE and text[start].low not in english.TITLES
    start += is_role and core.end - start == 3
    # "The young Frenchman" does not end in a name, as "the poet Ann Lee" and "poor Ann" do.
    has_article = first in english.ARTICLES | english.DEMONSTRATIVES
    is_full_name = core.end - start > 1 and not classes.is_adjective(text[start - 1])
    return start if not has_article or is_full_name or text[start].low in english.TITLES else None


def _may_name_a_kind(word: Word) -> bool:
    is_modifier = classes.is_adjective(word) or classes.is_verb_form(word)
    return classes.is_content(word) and not is_modifier and word.low not in lexicon.MASS_NOUNS


def _is_name_word(text: Prose, i: int, core: Core) -> bool:
    word = text[i]
    if i == core.start and word.low in english.DETERMINERS:
        return False
    if i == core.start and classes.is_number(word):
        return False
    if i == core.end - 1 and word.text.islower():
        return False
    is_joiner = word.low in english.NAME_PARTICLES or word.low in {"-", "–", "."}
    return is_joiner or word.text[:1].isdigit() or any(letter.isupper() for letter in word.text)


def _is_bare_plural(text: Prose, i: int) -> bool:
    """As in "Miners went on strike", where nothing shows that the capital is the word's own."""
    word = text[i]
    is_unproven = word.starts_sentence and not text.spellings[word.text] and not word.tag
    return (
        is_unproven and word.text.istitle() and classes.is_plural(word) and not is_nationality(word)
    )


def _name(text: Prose, start: int, end: int, head: int, referent: Referent) -> Phrase | None:
    # "The Mr. Holt whom I knew" needs its article only while it has its clause.
    second = text[start + 1].low.rstrip(".")
    is_titled = second in _BARE_TITLES and referent is not Referent.MANY and end - start > 2
    if text[start].low == "the" and (is_titled or second == "the") and head > start + 1:
        start += 1
    has_article = text[start].low == "the"
    words = text.join(start + has_article, end)
    if (
        end - start - has_article == 1
        and text[end - 1].low.rstrip(".") in english.PERSONAL_PRONOUNS
    ):
        return None
    if words.isupper():
        words = without_shouting(text, start, end, is_person=referent is Referent.PERSON)
    low = text[head].low.rstrip(".")
    is_address = end - start == 1 and (low in lexicon.FORMS_OF_ADDRESS or low in english.TITLES)
    if is_address and low not in lexicon.FORMS_OF_ADDRESS - {"dear", "darling", "ma'am"}:
        return None
    is_plural = referent in {Referent.MANY, Referent.UNKNOWN} and classes.is_plural(text[head])
    return Phrase(
        "the " + words if has_article else words,
        low,
        start,
        is_plural=is_plural and (has_article or referent is Referent.MANY),
        is_name=not is_address,
        is_definite=has_article or not is_plural,
        is_speaker_bound=is_address,
        has_code=any(word.is_code for word in text.words[start:end]),
        ends_in_plural=referent is not Referent.PERSON
        and (is_plural or end - start > 1)
        and classes.is_plural(text[end - 1]),
    )


def _description(
    text: Prose, core: Core, referent: Referent, noun_is_plural: bool | None, *, is_parsed: bool
) -> Phrase | None:
    first, head = text[core.start], text[core.head]
    is_plural = classes.is_plural(head) or (bool(noun_is_plural) and core.end - core.start == 1)
    if is_parsed and noun_is_plural is not None:
        is_plural = noun_is_plural
        if is_plural and referent in {Referent.PERSON, Referent.THING}:
            return None
    elif referent in {Referent.PERSON, Referent.THING}:
        is_numberless = head.low in lexicon.NUMBERLESS_NOUNS or head.low.endswith("ics")
        if is_plural and not is_numberless and not _only_looks_plural(text, core, referent):
            return None
        if not head.tag and classes.is_base_verb(head) and _hides_plural_head(text, core):
            return None  # "the rents rise"
        is_plural = False
    elif first.low in {"a", "an", "one", "this", "that"} and head.low in lexicon.NUMBERLESS_NOUNS:
        is_plural = False
    elif core.is_coordinated or _hides_plural_head(text, core):
        return None
    has_of = text[core.head + 1].low == "of"
    if (
        head.low in lexicon.QUANTITY_NOUNS - _ROUND_NUMBERS
        and has_of
        and (first.low, referent) != ("the", Referent.THING)
    ):
        return None

    is_owned = any(text[i].low in english.POSSESSIVE_MARKS for i in range(core.start, core.head))
    start, determiner, possessor = core.start + 1, first.low, None
    if first.low in english.POSSESSIVE_DETERMINERS:
        determiner, possessor = "", core.start
    elif first.low in _DEFINITE and not text.is_hyphen(start):
        determiner = _DEFINITE[first.low]
        while start < core.head and (
            text[start].low in _VAGUE_WORDS or text[start + 1].low == "many"
        ):
            start += 1
        if (first.low, text[start].low) == ("a", "little") and head.low in lexicon.MASS_NOUNS:
            start += 1
    elif first.low in english.QUANTIFIERS or (
        first.low in _DEGREE_WORDS and text[start].low in english.QUANTIFIERS
    ):
        return None
    elif first.low not in english.DETERMINERS:
        start = core.start
        is_measure = text.is_hyphen(start + 1) and not classes.is_number(text[start + 2])
        is_number = classes.is_number(first) or first.low in _ROUND_NUMBERS
        is_counted = is_number and is_plural and not is_measure
        is_numeral = first.low in english.NUMBER_WORDS or first.low == "1"
        if is_numeral and not is_plural and not is_measure:
            return None
        is_narrowed = (
            core.lost_restriction and not _opens_action(text, core)
        ) or first.low == "other"
        determiner = "the" if (is_counted or is_narrowed) and not is_owned else ""
        # A count noun needs a determiner, and without one this is a title or an address.
        is_label = core.head + 1 < core.end and classes.is_number(text[core.end - 1])
        is_bare_count = not (is_plural or is_owned or is_label)
        if is_bare_count and referent in {Referent.PERSON, Referent.MANY}:
            return None
        if not determiner and not is_owned and not _can_be_bare(text, core):
            return None
        is_noun = is_owned or noun_is_plural is not None or not _may_be_verb(text, core)
        if text[start - 1].low in english.ARTICLES or not is_noun:
            return None
    words = text.join(start, core.end)
    if start == core.start and not _keeps_capital(text, core, referent):
        words = words[0].lower() + words[1:]
    is_droppable = has_of and head.low not in lexicon.PARTITIVE_NOUNS and core.head + 1 < core.end
    complement = " " + text.join(core.head + 1, core.end) if is_droppable else ""
    return Phrase(
        f"{determiner} {words}".lstrip(),
        head.low,
        core.start,
        is_plural=is_plural,
        is_definite=bool(determiner) or possessor is not None or is_owned,
        possessor=possessor,
        complement=complement,
        has_code=any(word.is_code for word in text.words[start : core.end]),
        ends_in_plural=classes.is_plural(head if complement else text[core.end - 1]),
    )


def _opens_action(text: Prose, core: Core) -> bool:
    """As in "making changes", which takes no article."""
    first = text[core.start]
    return core.head > core.start and classes.is_gerund(first) and classes.is_verb_form(first)


def _only_looks_plural(text: Prose, core: Core, referent: Referent) -> bool:
    """As "pandas" and "measles" do, where "it" takes them up and nothing shows a plural."""
    head = text[core.head]
    return (
        referent is Referent.THING
        and core.end - core.start == 1
        and head.low.endswith("s")
        and not text.spellings[head.low[:-1]]
        and text[core.end].low not in {"are", "were", "have", "do"}
    )


def _can_be_bare(text: Prose, core: Core) -> bool:
    """What the text says with no determiner can be said again, unless it is a remark or a call."""
    first, head = text[core.start], text[core.head]
    is_remark = first.starts_sentence and text[core.end].low in {".", "!"}
    is_modified = classes.is_adjective(first) or first.low in lexicon.IRREGULAR_PARTICIPLES
    is_call = head.low in {"guys", "folks"} or head.low in english.TITLES
    return not is_call and not (is_remark and is_modified)


def _keeps_capital(text: Prose, core: Core, referent: Referent) -> bool:
    is_alone = core.end - core.start == 1
    if is_alone and _is_bare_plural(text, core.start):
        return False
    return is_proper(text, core.start, ends_phrase=is_alone, is_person=False)


def _hides_plural_head(text: Prose, core: Core) -> bool:
    """As in "the things people say", whose last word is no head."""
    if text[core.head].tag or classes.is_plural(text[core.head]):
        return False
    return text[core.start].low in {"these", "those"} or any(
        classes.is_plural(text[i])
        and classes.is_content(text[i])
        and not text[i + 1].is_capitalised
        and text[i + 1].low not in english.POSSESSIVE_MARKS
        for i in range(core.start, core.head)
    )


def _may_be_verb(text: Prose, core: Core) -> bool:
    """Whether a bare, untagged phrase stands where a verb would."""
    first = text[core.start]
    if first.tag or first.pos:
        return False
    if (
        first.low.endswith("ing")
        and first.low not in lexicon.NOUNS_IN_ING
        and core.head > core.start
    ):
        return text[core.start + 1].is_capitalised or first.low in {"using", "being", "having"}
    if first.is_capitalised:
        return False
    i = core.start - 1
    while i > core.start - 3 and classes.is_adverb(text[i]):
        i -= 1
    before = text[i].low
    if before in english.MODALS or before in english.SUBJECT_PRONOUNS - {"it", "you"}:
        return True
    is_verb = first.low in lexicon.BASE_VERBS or first.low.removesuffix("s") in lexicon.BASE_VERBS
    is_verb &= before not in english.QUESTION_WORDS - {"who", "which", "what"}
    takes_object = core.end - core.start == 1 and classes.opens_noun_phrase(text[core.end])
    return takes_object or (is_verb and before not in english.PREPOSITIONS - {"to"})
