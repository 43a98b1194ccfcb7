"""The work on a whole Doc that every rewriting of it needs."""

import logging
from bisect import bisect_left

from spacy.tokens import Doc

from ...annotation.view import prose_of, view_of
from ...escaping import as_markup_text, one_line
from ...text.copies import Copies
from ...text.surface import IS_LITERAL, MARKUP
from .antecedents import Antecedents
from .mentions import Mentions

# So many of the first tokens show whether a tagger or a parser has run.
_SAMPLED_TOKENS = 64


class Analysis:
    """A Doc's words, its mentions among them, and the phrases that can stand for its entities."""

    def __init__(
        self, doc: Doc, min_confidence: float | None, first_second_person: bool, keep: bool = False
    ) -> None:
        self.text = prose_of(doc, keep=keep)
        self.source = self.text.reading.surface.source
        self.mentions = Mentions(doc, self.text, min_confidence)
        self.antecedents = Antecedents(
            self.text, self.mentions, first_second_person=first_second_person
        )
        self.copies = Copies(doc)
        self._is_markup = MARKUP in doc.spans and not doc.spans[MARKUP].attrs.get(IS_LITERAL)
        self._escapes_ampersands = "&amp;" in self.source
        self._has_warned = False

    def warn_of_language(self, i: int) -> None:
        """Once for a Doc, with the sentence of word i to show the place."""
        if not self._has_warned:
            sentence = self.text.sentence_of(i)
            logging.getLogger("spacy_anaphora").warning(
                'Only English is rewritten, and this is in another language: "%s"',
                one_line(self.text.join(sentence.start, sentence.stop), 60),
            )
        self._has_warned = True

    def words_within(self, start: int, end: int) -> range:
        """The words that lie wholly in characters `start` to `end`."""
        first = bisect_left(self.text.words, start, key=lambda word: word.start)
        return range(first, bisect_left(self.text.words, end + 1, key=lambda word: word.end))

    def escaped(self, words: str) -> str:
        """As the Doc's markup, if any, must spell them."""
        if self._is_markup:
            return as_markup_text(words, ampersands=self._escapes_ampersands)
        return words


def kept_analysis(doc: Doc, min_confidence: float | None, first_second_person: bool) -> Analysis:
    """The last one again, until the Doc's entities or tags, or these options, change."""
    tags = [(t.tag, t.pos, t.dep, t.is_sent_start) for t in doc[:_SAMPLED_TOKENS]]
    key = min_confidence, first_second_person, tags
    # The view is made anew whenever the entities are edited.
    kept = vars(view_of(doc))
    if kept.get("_analysis_key") != key:
        kept["_analysis"] = Analysis(doc, min_confidence, first_second_person, keep=True)
        kept["_analysis_key"] = key
    analysis: Analysis = kept["_analysis"]
    return analysis
