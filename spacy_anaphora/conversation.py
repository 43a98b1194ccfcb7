"""Turns of a chat, each rewritten to stand alone as it comes."""

import re

from spacy.language import Language

from .dialogue import doc_from_turns
from .output.rewrite.chunks import chunks_of
from .output.rewrite.follow_ups import OWN_TOPIC, is_likely
from .output.rewrite.outcomes import Rewriting

__all__ = ["Conversation"]

_MAX_TURNS = 8
# A longer turn is remembered by the sentences at its two ends.
_MAX_TURN_CHARACTERS = 800
_SENTENCE_GAP = re.compile(r"(?<=[.?!])\s+|\n+")


class Conversation:
    """It remembers the latest turns as rewritten, so a name lasts for as long as it is taken up.

    nlp: A pipeline that finds entities.
    """

    def __init__(self, nlp: Language) -> None:
        self._nlp = nlp
        self._turns: list[tuple[str, str]] = []

    def add(self, speaker: str, text: str) -> str:
        """Return the turn with what it points back to named in it.

        speaker: Who says it.
        text: What they say.
        """
        doc = self._nlp(doc_from_turns(self._nlp, [*self._turns, (speaker, text)]))
        rewriting, size = Rewriting(doc, min_confidence=OWN_TOPIC), len(doc.text)
        rewriting.add_pointers()
        rewriting.replacements = [r for r in rewriting.replacements if is_likely(rewriting.text, r)]
        (turn,) = chunks_of(rewriting, [(size - len(text), size)])
        self._turns = [*self._turns, (speaker, _shortened(turn.text))][-_MAX_TURNS:]
        return turn.text


def _shortened(text: str) -> str:
    if len(text) <= _MAX_TURN_CHARACTERS:
        return text
    half = _MAX_TURN_CHARACTERS // 2
    opening, closing = _SENTENCE_GAP.split(text[:half]), _SENTENCE_GAP.split(text[-half:])
    return " ".join([*(opening[:-1] or opening), *(closing[1:] or closing)])
