"""A Doc as the models read it, and the way back to its tokens."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import accumulate

from spacy.attrs import ORTH, SENT_START, SPACY
from spacy.tokens import Doc, Span

from .sentences import sentence_starts
from .typography import plain, spacing_and_quotations
from .words import Bounds, Text

# The span group in which the user says who speaks each turn.
SPEAKERS = "speakers"
MAX_TOKENS = 300_000
_MAX_LABEL_TOKENS = 8


@dataclass(frozen=True)
class Reading:
    doc: Doc
    text: Text
    # The token of each word. Whitespace and speakers' labels are no words.
    tokens: list[int]

    def span(self, bounds: Bounds, label: str = "") -> Span:
        return Span(self.doc, self.tokens[bounds[0]], self.tokens[bounds[1] - 1] + 1, label=label)

    def bounds(self, span: Span) -> Bounds | None:
        """The words of a span, if it has any."""
        start, end = bisect_left(self.tokens, span.start), bisect_left(self.tokens, span.end)
        return (start, end) if start < end else None


def read(doc: Doc) -> Reading:
    if len(doc) > MAX_TOKENS:
        raise ValueError(
            f"The Doc has {len(doc):,} tokens, and the limit is {MAX_TOKENS:,}. "
            "Split the text, for example into volumes or chapters."
        )
    speaker_at, labels = _speakers(doc)
    tokens: list[int] = []
    words: list[str] = []
    speakers: list[str] = []
    gaps = []
    breaks, starts, turns = set(), set(), set()
    turn_starts = {turn.start for turn in doc.spans.get(SPEAKERS, ())}
    gap = ""
    # Token objects would cost more than all the rest of this loop.
    keys, spaces, sentence_marks = doc.to_array([ORTH, SPACY, SENT_START]).T.tolist()
    written = {key: doc.vocab.strings[key] for key in set(keys)}
    plain_words = {key: plain(string) for key, string in written.items()}
    for i, key in enumerate(keys):
        if sentence_marks[i] == 1:
            starts.add(len(words))
        if i in turn_starts:
            turns.add(len(words))
        word = "" if i in labels else plain_words[key]
        if not word:
            gap += written[key] + " " * spaces[i]
            continue
        # One line end is only a wrap.
        if gap != " " and _is_paragraph_break(gap):
            breaks.add(len(words))
        if speakers and speakers[-1] != speaker_at[i]:
            breaks.add(len(words))
        tokens.append(i)
        words.append(word)
        gaps.append(bool(gap))
        speakers.append(speaker_at[i])
        gap = " " * spaces[i]
    spaced, quotations = spacing_and_quotations(words, gaps, breaks)
    if not doc.has_annotation("SENT_START"):
        starts = sentence_starts(words, spaced) | breaks | turns
    starts.update(i for i in breaks if i and speakers[i] != speakers[i - 1])
    sentences = accumulate(int(i > 0 and i in starts) for i in range(len(words)))
    text = Text(tuple(words), tuple(spaced), tuple(sentences), tuple(speakers), tuple(quotations))
    return Reading(doc, text, tokens)


def _is_paragraph_break(gap: str) -> bool:
    return gap.count("\n") > 1 or gap.count("\r") > 1 or "\u2029" in gap


def _speakers(doc: Doc) -> tuple[list[str], set[int]]:
    """Each token's speaker, and the tokens of labels ("Ann:") before turns or at their start."""
    speakers = [""] * len(doc)
    labels: set[int] = set()
    for turn in doc.spans.get(SPEAKERS, ()):
        speakers[turn.start : turn.end] = [" ".join(turn.label_.split())] * len(turn)
        label = "".join(turn.label_.split()).casefold() + ":"
        for size in range(1, _MAX_LABEL_TOKENS + 1):
            for start in (turn.start - size, turn.start):
                if start < 0 or not turn.label_:
                    continue
                if "".join(doc[start : start + size].text.split()).casefold() == label:
                    labels.update(range(start, start + size))
    return speakers, labels
