"""Choosing the mention that says most about its entity."""

from collections import Counter
from collections.abc import Sequence
from enum import IntEnum

from spacy.tokens import Span

from ..text import english

__all__ = ["main_mention"]

# A mention's kind shows in its first words, and reading no further keeps the time linear.
_WORDS_READ = 12
_EMPTY_WORDS = english.PRO_FORMS | english.NUMBER_WORDS | {"of", "and", "the", "a"}
_CLAUSE_OPENERS = (english.SUBJECT_PRONOUNS - {"we", "you"}) | english.SUBORDINATORS | {"to"}
# Capitalised at the start of a sentence, these look like part of the name that follows.
_EPITHETS = english.word_set("dear good little old poor young")
_AFTER_HEAD = english.PREPOSITIONS | english.RELATIVE_WORDS | {",", "("}


class _Kind(IntEnum):
    PRONOUN = 0
    CLAUSE = 1
    DESCRIPTION = 2
    NAMED_DESCRIPTION = 3  # A name with modifiers: "Ann, who sang".
    NAME = 4


def main_mention(mentions: Sequence[Span]) -> Span:
    """Return a name if there is one, else a description, else a clause, else a pronoun.

    Among equals, a possessor loses; then the name whose words the entity uses most wins
    ("Ada Byron" over "Byron"), or the description with its commonest noun; then the commonest
    form of a name, or a description with a determiner; then the earliest.
    """
    if not mentions:
        raise ValueError("An entity needs at least one mention to have a main mention.")
    if len(mentions) == 1:
        return mentions[0]
    words = [_words(mention) for mention in mentions]
    # "Dogs" is no name if the entity is also called "dogs".
    common = {word for some in words for word in some if word.islower()}
    kinds = [_kind(mention, some, common) for mention, some in zip(mentions, words, strict=True)]
    name_words = [
        {word.lower() for word in some} - english.NAME_PARTICLES - _EPITHETS
        if kind is _Kind.NAME
        else set()
        for some, kind in zip(words, kinds, strict=True)
    ]
    uses = Counter(word for some in name_words for word in some)
    forms = [" ".join(some).lower() for some in words]
    form_counts = Counter(forms)
    heads = [_head(some) for some in words]
    head_counts = Counter(h for h, k in zip(heads, kinds, strict=True) if k is _Kind.DESCRIPTION)

    def rank(i: int) -> tuple[int, bool, int, int, int]:
        use = form = 0
        if kinds[i] is _Kind.NAME:
            use, form = sum(uses[word] for word in name_words[i]), form_counts[forms[i]]
        elif kinds[i] is _Kind.DESCRIPTION and forms[i] not in english.TITLES:  # Not a bare "sir".
            use = head_counts[heads[i]]
            # A lone noun that also occurs in a fuller phrase has probably lost its determiner.
            form = len(words[i]) > 1 or use == form_counts[forms[i]]
        return kinds[i], not _is_possessor(mentions[i]), use, form, -i

    return mentions[max(range(len(mentions)), key=rank)]


def _head(words: list[str]) -> str:
    folded = [english.fold(word) for word in words]
    end = next((i for i in range(1, len(folded)) if folded[i] in _AFTER_HEAD), len(folded))
    return folded[end - 1] if folded else ""


def _is_possessor(mention: Span) -> bool:
    last = english.fold(mention[-1].text)
    return last in english.POSSESSIVE_MARKS or last in english.POSSESSIVE_DETERMINERS - {"her"}


def _words(mention: Span) -> list[str]:
    words = [token.text for token in mention[:_WORDS_READ] if not token.is_space]
    if len(words) > 1 and english.fold(words[-1]) in english.POSSESSIVE_MARKS:
        words.pop()
    return words


def _kind(mention: Span, words: list[str], common: set[str]) -> _Kind:
    folded = [english.fold(word) for word in words]
    is_acronym = words[-1:] in (["US"], ["WHO"])
    if all(word in _EMPTY_WORDS for word in folded) and not is_acronym:
        return _Kind.PRONOUN
    if _is_clause(mention, folded):
        return _Kind.CLAUSE
    start = 1 if folded[0] == "the" else 0
    end = start
    while end < len(words) and _is_name_word(words, end, start, common):
        end += 1
    if end == start:
        return _Kind.DESCRIPTION
    if end == len(words):
        is_common_noun = len(mention) == 1 and mention[0].pos_ == "NOUN"
        return _Kind.DESCRIPTION if is_common_noun else _Kind.NAME
    if folded[end] in {",", "(", "who"}:
        return _Kind.NAMED_DESCRIPTION
    return _Kind.DESCRIPTION


def _is_name_word(words: list[str], i: int, start: int, common: set[str]) -> bool:
    word = words[i]
    if i > start:
        return word[0].isupper() or word[0].isdigit() or word in english.NAME_PARTICLES | {"-", "."}
    lower = word.lower()
    # "Sir Ralph" is a name even if he is also called "sir".
    is_title = lower in english.TITLES and i + 1 < len(words) and words[i + 1][0].isupper()
    return (
        word[0].isupper() and (is_title or lower not in common) and lower not in english.DETERMINERS
    )


def _is_clause(mention: Span, folded: list[str]) -> bool:
    if len(mention) <= _WORDS_READ and mention[0].pos_ and mention[0].dep_:
        return mention.root.pos_ in {"VERB", "AUX"}
    if len(folded) == 1:
        word = mention[0].text
        return mention[0].pos_ == "VERB" or (
            word.islower() and word.endswith("ed") and len(word) > 5
        )
    if folded[0] in _CLAUSE_OPENERS and folded[1] not in english.COORDINATORS:
        return True
    for word in folded[1:]:
        if word in english.RELATIVE_WORDS or word in english.SUBJECT_PRONOUNS:
            return False
        if word in english.AUXILIARIES - {"can", "will", "may", "might"}:
            return True
    return False
