"""A Doc as a list of words, the same whichever tokeniser made it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from spacy.tokens import Doc, Span, Token

from ...text import english
from .quotations import find_quotations

_CLITIC = re.compile(r"(?<=[^\W\d_])(?:n['’]t|['’](?:s|d|m|ll|re|ve))$", re.IGNORECASE)
_EMPHASIS = "_*"
_SENTENCE_ENDS = ".!?…"
QUOTE_MARKS = english.word_set("\" “ ” „ « » ' ‘ ` `` ''")
# Stand-ins for Penn tags where a Doc has only coarse ones. Verbs and nouns need finer ones.
_TAG_OF_POS = {"ADJ": "JJ", "ADV": "RB", "DET": "DT"}
# No rule reads further than this from its word, so that text with no full stops stays linear.
_LOOKAHEAD = 60


@dataclass(slots=True)
class Word:
    """Characters `start` to `end`. Annotation that the Doc lacks is empty."""

    text: str = ""
    low: str = ""
    start: int = 0
    end: int = 0
    tag: str = ""
    pos: str = ""
    dep: str = ""
    # The indices in the Doc of the word's token and of its governor.
    token: int = -1
    governor: int = -1
    starts_sentence: bool = False
    # The number of the quotation around the word, from 1; 0 outside quotations.
    quotation: int = 0
    speaker: str = ""

    @property
    def is_punctuation(self) -> bool:
        """True also beyond either end of the text."""
        return not any(character.isalnum() for character in self.text[:8])

    @property
    def is_capitalised(self) -> bool:
        return self.text[:1].isupper()


_NO_WORD = Word()


class Text:
    """The words of a Doc without whitespace and _emphasis_ marks, with contractions split."""

    def __init__(self, doc: Doc) -> None:
        self.string = doc.text
        self.words: list[Word] = []
        self._first_word: list[int] = []
        for token in doc:
            self._first_word.append(len(self.words))
            self.words.extend(_words_of(token))
        self._first_word.append(len(self.words))
        self._mark_quotations()
        self._mark_speakers(doc)
        self._mark_sentence_starts()
        # How the text spells a word where no sentence starts tells names from other words.
        self.spellings = Counter(word.text for word in self.words if not word.starts_sentence)
        curly, straight = self.string.count("’"), self.string.count("'")
        is_curly = curly > straight or (not straight and "“" in self.string)
        self.apostrophe = "’" if is_curly else "'"

    def __getitem__(self, i: int) -> Word:
        """An empty word stands beyond either end."""
        return self.words[i] if 0 <= i < len(self.words) else _NO_WORD

    def range_of(self, span: Span) -> tuple[int, int]:
        return self._first_word[span.start], self._first_word[span.end]

    def touches_previous(self, i: int) -> bool:
        """Whether no whitespace lies before word i."""
        if not 0 < i < len(self.words):
            return False
        return not self.string[self[i - 1].end : self[i].start].strip(_EMPHASIS)

    def is_hyphen(self, i: int) -> bool:
        """Whether word i joins two words, as in "she-wolf" and "he/she"."""
        joins_names = self[i - 1].is_capitalised and self[i + 1].is_capitalised
        is_mark = self[i].low in {"-", "/", "‐", "‑"} or (self[i].low == "–" and joins_names)
        return is_mark and self.touches_previous(i) and self.touches_previous(i + 1)

    def join(self, start: int, end: int) -> str:
        """Words `start` to `end` on one line, with single spaces."""
        return "".join(
            self[i].text if i == start or self.touches_previous(i) else " " + self[i].text
            for i in range(start, end)
        )

    def rest_of_sentence(self, i: int) -> range:
        """The words after word i, with the final punctuation."""
        end = i + 1
        while end < min(len(self.words), i + _LOOKAHEAD) and not self[end].starts_sentence:
            end += 1
        return range(i + 1, end)

    def _mark_quotations(self) -> None:
        i = 0
        for number, (start, end) in enumerate(find_quotations(self.string), start=1):
            while i < len(self.words) and self.words[i].start < end:
                if self.words[i].start >= start:
                    self.words[i].quotation = number
                i += 1

    def _mark_speakers(self, doc: Doc) -> None:
        for turn in doc.spans.get("speakers", ()):
            start, end = self.range_of(turn)
            for i in range(start, end):
                self.words[i].speaker = turn.label_
                self.words[i].starts_sentence |= i == start

    def _mark_sentence_starts(self) -> None:
        expected = True
        for i, word in enumerate(self.words):
            previous = self[i - 1]
            gap = self.string[previous.end : word.start]
            opens_quotation = word.quotation not in {0, previous.quotation}
            expected |= word.starts_sentence or gap.count("\n") > 1
            if word.is_punctuation:
                word.starts_sentence = False
                expected |= word.text[-1] in _SENTENCE_ENDS
                expected |= opens_quotation and previous.low in {",", ":"}
                continue
            # A capital on a function word shows a start that no full stop announced.
            is_opener = word.low in english.DETERMINERS or word.low in english.THIRD_PERSON_PRONOUNS
            is_after_break = "\n" in gap or previous.text[-1:] in {".", ":"}
            word.starts_sentence = expected or (
                is_opener and word.text.istitle() and is_after_break
            )
            expected = False


def _words_of(token: Token) -> Iterator[Word]:
    whole = token.text
    text = whole.strip(_EMPHASIS)
    if not text or text.isspace():
        return
    start = token.idx + len(whole) - len(whole.lstrip(_EMPHASIS))
    clitic = _CLITIC.search(text, max(0, len(text) - 3))
    pieces = [text[: clitic.start()], clitic[0]] if clitic else [text]
    # A tag for the whole of "they're" describes neither piece.
    pos = "" if clitic else token.pos_
    tag = "" if clitic else token.tag_ or _TAG_OF_POS.get(pos, "")
    for n, piece in enumerate(pieces):
        yield Word(
            piece,
            english.fold(piece),
            start,
            start + len(piece),
            tag,
            pos,
            token.dep_,
            token.i,
            token.head.i,
            starts_sentence=n == 0 and bool(token.is_sent_start),
        )
        start += len(piece)
