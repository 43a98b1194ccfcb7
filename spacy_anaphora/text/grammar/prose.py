"""A reading's words one by one, with their spelling, offsets and any tags."""

import re
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from functools import cache

from spacy.tokens import Doc

from .. import english
from ..names import name_from
from ..reading import Reading, read_any_length
from ..splitting import ADDRESS
from ..surface import CODE, JOINER, TAG, UNREAD

QUOTE_MARKS = english.word_set("\" '")
# Stand-ins for Penn tags where a Doc has only coarse ones. Verbs and nouns need finer ones.
_TAG_OF_POS = {"ADJ": "JJ", "ADV": "RB", "DET": "DT"}
# No rule reads further than this from its word, so that text with no full stops stays linear.
_LOOKAHEAD = 60
_OPENERS = english.DETERMINERS | english.THIRD_PERSON_PRONOUNS
_TABLE_ROW = re.compile(r"^(?:[ \t]*\||.*\u2029).*", re.MULTILINE)


@dataclass(slots=True)
class Word:
    """Characters `start` to `end` of the Doc's text. Annotation that the Doc lacks is empty."""

    text: str = ""
    low: str = ""
    # True also beyond either end of the text.
    is_punctuation: bool = True
    is_capitalised: bool = False
    # Code and addresses are never changed or copied.
    is_code: bool = False
    start: int = 0
    end: int = 0
    # What is read between the previous word and this one.
    gap: str = " "
    # The number of the quotation around the word, from 1; 0 outside quotations.
    quotation: int = 0
    speaker: str = ""
    # The indices in the Doc of the word's token and, if it has a `dep`, of its governor.
    token: int = -1
    governor: int = -1
    tag: str = ""
    pos: str = ""
    dep: str = ""
    # Whether its place would explain a capital.
    starts_sentence: bool = False
    # A word with a tag inside is never changed.
    holds_tag: bool = False
    # The words of its row, in a table.
    row: range | None = None


_NO_WORD = Word()


class Prose:
    """Word i is word i of `reading`."""

    def __init__(self, doc: Doc) -> None:
        self.reading = read_any_length(doc)
        string = self.reading.surface.string
        self.words = _words(self.reading)
        self._mark_markup()
        self._mark_tags()
        self._mark_acronyms()
        self._mark_sentence_starts()
        self._mark_rows()
        # How the text spells a word where no sentence starts tells names from other words.
        self.spellings = Counter(word.text for word in self.words if not word.starts_sentence)
        self.speakers = {
            name_from(label): label for label in set(self.reading.text.speakers) - {""}
        }
        curly, straight = string.count("’"), string.count("'")
        is_curly = curly > straight or (not straight and "“" in string)
        self.apostrophe = "’" if is_curly else "'"

    def __getitem__(self, i: int) -> Word:
        """An empty word stands beyond either end."""
        try:
            return self.words[i] if i >= 0 else _NO_WORD
        except IndexError:
            return _NO_WORD

    def touches_previous(self, i: int) -> bool:
        """Whether no whitespace lies before word i."""
        return not self[i].gap

    def is_hyphen(self, i: int) -> bool:
        """Whether word i joins two words, as in "she-wolf" and "he/she"."""
        word = self[i]
        if word.low not in {"-", "/", "–"} or word.gap or self[i + 1].gap:
            return False
        return word.low != "–" or (self[i - 1].is_capitalised and self[i + 1].is_capitalised)

    def is_shouted(self, i: int) -> bool:
        """Whether word i is in a run of capitals, as an acronym or "I" need not be."""
        neighbours = [self[j].text for j in (i - 1, i + 1) if not self[j].is_punctuation]
        return self[i].text.isupper() and any(w.isupper() and len(w) > 1 for w in neighbours)

    def join(self, start: int, end: int) -> str:
        """Words `start` to `end` on one line, with single spaces."""
        words = [self[i] for i in range(start, end)]
        rest = [" " + word.text if word.gap else word.text for word in words[1:]]
        return "".join([words[0].text, *rest]) if words else ""

    def rest_of_sentence(self, i: int) -> range:
        """The words after word i, with the final punctuation."""
        end, limit = i + 1, min(len(self.words), i + _LOOKAHEAD)
        while end < limit and not self[end].starts_sentence:
            end += 1
        return range(i + 1, end)

    def sentence_of(self, i: int) -> range:
        start, limit = i, max(0, i - _LOOKAHEAD)
        while start > limit and not self[start].starts_sentence:
            start -= 1
        return range(start, self.rest_of_sentence(i).stop)

    def _mark_markup(self) -> None:
        markup = self.reading.surface.markup
        for word in self.words if markup else ():
            if label := markup.get(word.token):
                word.is_code |= label == CODE
                word.holds_tag = label == TAG

    def _mark_tags(self) -> None:
        doc = self.reading.doc
        for word in self.words if doc.to_array(["TAG", "POS", "DEP"]).any() else ():
            token = doc[word.token]
            word.governor = token.head.i
            # A tag for the whole of "they're" or "the front door" describes none of its words.
            if token.text == word.text:
                word.pos, word.dep = token.pos_, token.dep_
                word.tag = token.tag_ or _TAG_OF_POS.get(word.pos, "")

    def _mark_acronyms(self) -> None:
        """Only "US" and "IT" keep capitals in `low`, so that no rule takes them for pronouns."""
        for i, word in enumerate(self.words):
            if word.text in {"US", "IT", "WHO"} and (word.text == "US" or not self.is_shouted(i)):
                word.low = word.text

    def _mark_sentence_starts(self) -> None:
        sentences = self.reading.text.sentences
        expected, previous = True, _NO_WORD
        for word, before, own in zip(self.words, (0, *sentences), sentences, strict=False):
            expected = expected or own != before or word.gap.count("\n") > 1
            if word.is_punctuation:
                expected |= word.quotation > previous.quotation and previous.low in {",", ":"}
            else:
                # A capital on a function word shows a start that no full stop announced.
                word.starts_sentence = expected or (
                    word.low in _OPENERS
                    and word.text.istitle()
                    and ("\n" in word.gap or previous.text[-1:] in {".", ":", "|"})
                )
                expected = False
            previous = word

    def _mark_rows(self) -> None:
        string, starts = self.reading.surface.string, self.reading.places.starts
        for row in _TABLE_ROW.finditer(string) if "|" in string or "\u2029" in string else ():
            start, end = (bisect_left(starts, edge) for edge in row.span())
            for word in self.words[start:end]:
                word.row = range(start, end)


def _words(reading: Reading) -> list[Word]:
    surface, places, text = reading.surface, reading.places, reading.text
    string = surface.string
    written = [string[start:end] for start, end in zip(places.starts, places.ends, strict=True)]
    between = (
        string[end:start] for end, start in zip(places.ends, places.starts[1:], strict=False)
    )
    columns = (
        map(surface.offset, places.firsts, places.starts) if surface.markup else places.starts,
        map(surface.offset, places.lasts, places.ends) if surface.markup else places.ends,
        [" ", *(gap.strip(UNREAD + "_*") for gap in between)],
        text.quotations,
        text.speakers,
        places.firsts,
    )
    spellings = map(cache(_spelling), written, places.words)
    rows = zip(spellings, zip(*columns, strict=False), strict=False)
    return [Word(*spelling, *place) for spelling, place in rows]


def _spelling(written: str, read: str) -> tuple[str, str, bool, bool, bool]:
    """The first fields of a `Word`, which do not depend on its place."""
    text = written.replace(JOINER, "").lstrip("\ufeff")
    is_punctuation = not any(map(str.isalnum, text[:8]))
    return text, read.lower(), is_punctuation, text[:1].isupper(), bool(ADDRESS.search(read))
