"""Give each mention its name and its role."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import torch

from ...annotation.results import Scored
from ...text import english
from ...text.coordination import conjuncts, ends_by_start
from ...text.grammar import lexicon
from ...text.names import Wording
from ...text.reading import Reading
from ...text.words import Bounds
from ..decisions import Decision
from ..layers import end_to_end
from ..passage import Passage
from .features import is_worded, word_rows, words_of
from .module import NAME, ROLE

if TYPE_CHECKING:
    from thinc.api import Model

_NO_EDGE = english.NAME_PARTICLES - {"de", "van", "von", "al", "el", "la", "le", "du", "di", "da"}
_NO_EDGE |= english.POSSESSIVE_MARKS | english.word_set('a an for , " - ( ) : ;')
_IN_A_TITLE = english.PREPOSITIONS | english.ARTICLES | {"and"}
_MOST_OPENING_WORDS = 12
_NO_ROLE_END = lexicon.ADJECTIVES - english.TITLES
_wording_of = lru_cache(2**12)(Wording.of)


def find_names(
    layer: "Model | None", batch: Sequence[tuple[Passage, Sequence[Decision]]]
) -> list[dict[int, Wording]]:
    """By the index of each mention that is more than a pronoun. Without a `layer`, of none."""
    texts = [passage.reading.text for passage, _ in batch]
    worded = [
        {i: own for i, own in enumerate(decisions) if is_worded(text, own)}
        for text, (_, decisions) in zip(texts, batch, strict=True)
    ]
    if layer is None or not any(worded):
        return [{} for _ in batch]
    table = torch.from_numpy(word_rows(texts, [own.values() for own in worded]))
    vectors = [passage.words for passage, _ in batch]
    odds = layer.predict((end_to_end(vectors), table))
    names, roles = (odds[:, tag].tolist() for tag in (NAME, ROLE))
    found: list[dict[int, Wording]] = []
    end = 0
    for (passage, _), mentions in zip(batch, worded, strict=True):
        ends = ends_by_start([mention.bounds for mention in mentions.values()])
        words = passage.reading.text.words
        endings = {(own.cluster, words[own.bounds[1] - 1]) for own in mentions.values()}
        found.append({})
        for i, mention in mentions.items():
            start, end = end, end + len(words_of(mention))
            found[-1][i] = _wording(
                passage.reading, mention, names[start:end], roles[start:end], ends, endings
            )
    return found


def _wording(
    reading: Reading,
    mention: Decision,
    names: list[float],
    roles: list[float],
    ends: dict[int, list[int]],
    endings: set[tuple[int | None, str]],
) -> Wording:
    """From each word's log odds of being in the name, and in the role.

    `ends` are those of the text's mentions, and `endings` each one's entity and last word.
    """
    words, start = reading.text.words, mention.bounds[0]
    name = _best_run(words, start, names)
    if name and mention.entity_type == "person":
        name = _persons_name(words, name)
    name = name and _whole_name(words, mention, name)
    if name and _has_own_s(words, mention, name, ends):
        name = name[0], name[1] + ((mention.cluster, words[name[1] - 1]) not in endings)
    role = _best_run(words, start, roles[: name[0] - start] if name else roles)
    if name and role and words[role[1]] == "of":
        role = role[0], name[0]
    elif role and words[role[1] - 1].lower() in _NO_ROLE_END:
        role = None
    # "Trinidad and Tobago" is one place, and "Ann and Tom" no one person.
    if len(names) > 2 and conjuncts(words, mention.bounds, ends):
        is_whole = name is not None and "and" in words[slice(*name)]
        if mention.entity_type == "person" or not is_whole:
            return _wording_of("", "", is_plural=True)
    return _wording_of(
        reading.spelling(name) if name else "",
        reading.spelling(role) if role else "",
        is_plural=bool(mention.is_plural),
    )


def name_results(
    passage: Passage, decisions: Sequence[Decision], wordings: dict[int, Wording]
) -> list[tuple[Scored, Wording]] | None:
    return [(passage.scored(decisions[i].bounds, 1), own) for i, own in wordings.items()] or None


def _whole_name(words: Sequence[str], mention: Decision, name: Bounds) -> Bounds | None:
    """The "State" of "Secretary of State" is another's, and a work's title goes to its end."""
    start, end = mention.bounds
    if name[0] > start and words[name[0] - 1] in english.PREPOSITIONS:
        is_followed = mention.entity_type == "person" and name[1] - name[0] > 2
        return (name[0] + 1, name[1]) if is_followed else None
    is_work = mention.entity_type in ("abstract", "object") and name[0] == start
    is_title = all(word[0].isupper() or word in _IN_A_TITLE for word in words[name[1] : end])
    return (start, end) if is_work and is_title and words[end - 1][0].isupper() else name


def _has_own_s(
    words: Sequence[str], mention: Decision, name: Bounds, ends: dict[int, list[int]]
) -> bool:
    """As the shop "Powell's" has. An owner is inside the mention of what it owns."""
    start, end = mention.bounds
    if mention.entity_type == "person" or name[1] != end - 1 or words[end - 1] != "'s":
        return False
    earlier = range(max(start - _MOST_OPENING_WORDS, 0), start + 1)
    is_inside = any(ends[i][0] > end for i in earlier if i in ends)
    owns_more = end in ends or words[end : end + 1] == ('"',)
    return not (is_inside or owns_more)


def _persons_name(words: Sequence[str], name: Bounds) -> Bounds | None:
    """It ends in a capital, and goes past a comma only to "Jr."."""
    start, end = name
    for i in range(start, end - 1):
        if words[i] == "," and words[i + 1].lower().rstrip(".") not in english.GENERATIONS:
            end = i
            break
    while end > start and words[end - 1].islower():
        end -= 1
    is_pronoun = end > start and words[start].rstrip(".") == "I" and end - start == 1
    return (start, end) if start < end and not is_pronoun else None


def _best_run(words: Sequence[str], first: int, odds: list[float]) -> Bounds | None:
    """The run of words, counted from `first`, that is likelier than none by the most."""
    if not odds or max(odds) <= 0:
        return None
    best, found = 0.0, (first, first)
    total, start = 0.0, first
    for i, own in enumerate(odds, first):
        if total <= 0:
            total, start = 0.0, i
        total += own
        if total > best:
            best, found = total, (start, i + 1)
    start, end = found
    while start - 2 >= first and words[start - 1] == "-":
        start -= 2
    while start < end and (words[start] in _NO_EDGE or words[start] in ("The", ".")):
        start += 1
    while start < end and words[end - 1] in _NO_EDGE:
        end -= 1
    return (start, end) if start < end else None
