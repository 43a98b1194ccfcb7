"""The phrases of one turn that a later turn could take up."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto

from ..output.rewrite.mentions import Mention, Mentions
from ..text import english
from ..text.grammar import word_classes as classes
from ..text.grammar.capitals import is_proper
from ..text.grammar.prose import Prose
from ..text.grammar.trimming import find_core, is_clause, strip_edges
from ..text.terms import terms_of

_MOST_WORDS, _MOST_ITEMS = 9, 10
_CONJUNCTIONS = english.word_set("and or versus vs vs.")
_OPENERS = english.DETERMINERS | english.word_set("what which whose how one own")
# A phrase that holds one of these means something only where it stands.
_BOUND = (
    english.PERSONAL_PRONOUNS
    | english.DEMONSTRATIVES
    | english.RELATIVE_WORDS
    | english.QUESTION_WORDS
    | english.word_set(", ; : ( ) ? ! — one ones there such")
)
_UNFINISHED = english.PREPOSITIONS | english.ARTICLES | _CONJUNCTIONS
_STUFFS = frozenset({"substance", "plant", "animal"})
_BULLET = re.compile(r"^[ \t]?(?:[-*+•]|#+|\d+[.)])[ \t]|(?<=\s)\d[.)] ", re.MULTILINE)


class Listing(IntEnum):
    """What shows that some phrases make a list."""

    CONJUNCTION = 0
    BULLETS = auto()
    LIKENESS = auto()


@dataclass(frozen=True, slots=True)
class Candidate:
    """Words `start` to `end` of a turn. `bare` is those from `first` on, as in mid-sentence."""

    determiner: str
    bare: str
    terms: frozenset[str]
    mention: Mention
    start: int
    first: int
    end: int
    head: int
    is_name: bool
    is_plural: bool

    @property
    def text(self) -> str:
        return f"{self.determiner} {self.bare}".lstrip()

    def from_another(self) -> "Candidate":
        """As someone other than its speaker would say it."""
        return replace(self, determiner="the") if self.determiner in {"my", "our"} else self


def find_candidates(text: Prose, mentions: Mentions) -> list[Candidate]:
    """Each mention without its postmodifiers, with its "of" phrase, and whole."""
    found = []
    for mention in mentions.in_text_order():
        start, end = strip_edges(text, mention.start, mention.end)
        first = start
        while first < end and _is_opener(text, first):
            first += 1
        if first == end or is_clause(text, start, end):
            continue
        core = find_core(text, start, end)
        cuts = (i for i in range(first + 1, end) if _opens_modifier(text, i))
        head = core.head if core else next(cuts, end) - 1
        number_end = head + 1 + (head + 1 < end and text[head + 1].text.isdigit())
        for stop in sorted({number_end, core.end if core else end, end}):
            if first <= head and (own := _candidate(text, mention, start, first, stop, head)):
                found.append(own)
    return found


def find_lists(
    text: Prose, source: str, candidates: Sequence[Candidate]
) -> list[tuple[Listing, list[Candidate]]]:
    short = {own.mention: own for own in reversed(candidates)}
    # A name keeps what follows its head: "the Bank of England".
    short |= {own.mention: own for own in candidates if own.is_name}
    items = sorted(short.values(), key=lambda own: (own.mention.start, -own.mention.end))
    found = [(Listing.CONJUNCTION, own) for own in _coordinations(text, items)]
    offsets = [text[own.start].start for own in items]
    places = dict.fromkeys(bisect_left(offsets, mark.end()) for mark in _BULLET.finditer(source))
    found.append((Listing.BULLETS, [items[i] for i in places if i < len(items)]))
    names: dict[str, dict[int, Candidate]] = defaultdict(dict)
    reach = 0
    for own in items:
        if own.is_name and own.start >= reach and not _is_coordinated(text, own):
            names[own.mention.label].setdefault(own.mention.entity, own)
            reach = own.end
    # Some of the items of a marked list are no list of their own.
    marked = [{item.terms for item in own} for _, own in found]
    for alike in names.values():
        if not any({item.terms for item in alike.values()} < own for own in marked):
            found.append((Listing.LIKENESS, list(alike.values())))
    return [
        (kind, own)
        for kind, own in found
        if 2 <= len(own) == len({item.terms for item in own}) <= _MOST_ITEMS
    ]


def _coordinations(text: Prose, items: Sequence[Candidate]) -> Iterator[list[Candidate]]:
    plain = [own for own in items if not _is_coordinated(text, own)]
    starting = {own.mention.start: own for own in reversed(plain)}
    ending = {own.mention.end: own for own in reversed(plain)}
    for start, last in sorted(starting.items()):
        if text[start - 1].low in _CONJUNCTIONS:
            found, end = [last], start - 1 - (text[start - 2].low == ",")
            while end in ending:
                found.insert(0, ending[end])
                before = found[0].mention.start - 1
                end = before if text[before].low == "," else -1
            yield found


def _is_coordinated(text: Prose, own: Candidate) -> bool:
    return any(word.low in _CONJUNCTIONS for word in text.words[own.start : own.mention.end])


def _is_opener(text: Prose, i: int) -> bool:
    word = text[i]
    # As in "the All Blacks" and "One Direction".
    is_in_name = word.text.istitle() and not word.starts_sentence and word.low != "the"
    return word.low in _OPENERS and not is_in_name and not text.is_hyphen(i + 1)


def _opens_modifier(text: Prose, i: int) -> bool:
    is_opener = text[i].low in english.PREPOSITIONS or text[i].low in _BOUND
    return is_opener and not text.is_hyphen(i - 1) and not text.is_hyphen(i + 1)


def _candidate(
    text: Prose, mention: Mention, start: int, first: int, end: int, head: int
) -> Candidate | None:
    words = text.words[first:end]
    if len(words) > _MOST_WORDS or any(w.low in _BOUND or w.is_code or w.holds_tag for w in words):
        return None
    if words[0].low in english.PREPOSITIONS or words[-1].low in _UNFINISHED:
        return None
    bare = text.join(first, end)
    # A name may be spelt as a stop word is: "Go", "the US".
    is_short_name = words[0].is_capitalised and not words[0].starts_sentence
    terms = terms_of(bare) or frozenset([bare] * is_short_name)
    if not terms or bare.count('"') % 2 or bare.count("“") != bare.count("”"):
        return None
    is_plural = classes.is_plural(text[head]) if mention.is_plural is None else mention.is_plural
    if words[0].starts_sentence and not _keeps_capital(text, first, end, mention, is_plural):
        bare = bare[0].lower() + bare[1:]
    is_name = text[head].is_capitalised and (head > first or not bare[0].islower())
    determiner = _determiner(text, start, first, is_plural)
    return Candidate(determiner, bare, terms, mention, start, first, end, head, is_name, is_plural)


def _keeps_capital(text: Prose, first: int, end: int, mention: Mention, is_plural: bool) -> bool:
    is_alone, word = end - first == 1, text[first]
    if is_alone and word.text.istitle() and (is_plural or mention.label in _STUFFS):
        return text.spellings[word.text] > 0 or mention.label == "person"
    # As in "Windows 11".
    if word.is_capitalised and end - first == 2 and text[first + 1].text.isdigit():
        return True
    return is_proper(text, first, ends_phrase=is_alone, is_person=mention.label == "person")


def _determiner(text: Prose, start: int, first: int, is_plural: bool) -> str:
    opener = text[first - 1 - (text[first - 1].low == "own")].low if first > start else ""
    if opener in {"", "my", "our"}:
        return opener
    if opener in {"a", "an"}:
        # "What is a comet?" is about the kind, and "I saw a comet" about one.
        is_asked = text[text.sentence_of(start).stop - 1].low == "?"
        return opener if is_asked else "the"
    is_known = opener in {"the", *english.DEMONSTRATIVES, *english.POSSESSIVE_DETERMINERS}
    return "the" if is_known or not is_plural else ""
