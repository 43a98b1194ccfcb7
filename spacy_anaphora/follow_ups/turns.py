"""One message, read by itself, so that it need never be encoded again."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..annotation.stamps import RANKER
from ..models.encoder_layers import Batch
from ..models.network import ENCODER
from ..models.ranker.scorer import ClusterScorer
from ..output.rewrite.mentions import Mention
from ..pipeline.neighbours import anaphora_pipes
from ..text.grammar.prose import Prose
from ..text.markup.doc import doc_from_markup
from ..text.reading import read
from ..text.terms import terms_of
from ..text.words import Bounds, text_order
from .candidates import find_candidates, find_lists
from .ranked import rank
from .slots import Slot, descriptions, find_slots
from .spans import Spans

# A longer message is read at its two ends.
_OPENING_CHARACTERS, _CLOSING_CHARACTERS = 3000, 1000
_CUT = "\n\n"


class Turn:
    """`doc` holds `shortened(source)`. `words` has the encoder's vector for each of its words."""

    def __init__(
        self,
        source: str,
        doc: Doc,
        words: np.ndarray,
        project: Callable[[np.ndarray], np.ndarray],
        ranker: ClusterScorer | None,
    ) -> None:
        self.source, self.vectors = source, project(words)
        self.directions = self.vectors / (np.linalg.norm(self.vectors, axis=1)[:, None] + 1e-6)
        self.text = Prose(doc)
        self.mentions = Spans(doc, self.text)
        read_part = shortened(source)
        self.candidates = find_candidates(self.text, self.mentions)
        self.terms = terms_of(read_part).union(*(own.terms for own in self.candidates))
        self.lists = find_lists(self.text, read_part, self.candidates)
        self.slots = list(find_slots(self.text, self.mentions))
        self.descriptions = descriptions(self.text, self.mentions)
        self.word_terms = [min(terms_of(word.low), default="") for word in self.text.words]
        self.phrases = self._phrases()
        # The spans that may point back to an earlier turn.
        self.pointers = {span for span, phrases in self.phrases.items() if not phrases}
        self.pointers |= {(own.start, own.end) for own in self.descriptions}
        spans = sorted(self.phrases, key=text_order)
        self.ranked = None
        if ranker is not None and spans:
            self.ranked = rank(ranker, self.text.reading.text, words, spans)
        self._left_out = len(source) - len(read_part)
        # What features.py has worked out from this turn alone.
        self.rows: dict[Any, np.ndarray] = {}

    def is_modifier(self, i: int) -> bool:
        """Whether word i comes before the head of a phrase that it is in."""
        return any(own.start <= i < own.head for own in self.candidates)

    def _phrases(self) -> dict[Bounds, set[frozenset[str]]]:
        """For the spans that the ranker reads, the terms of each candidate of their entity."""
        named: dict[int, set[frozenset[str]]] = {}
        for candidate in self.candidates:
            named.setdefault(candidate.mention.entity, set()).add(candidate.terms)
        marked: list[Slot | Mention] = [*self.slots, *self.descriptions]
        mentions = (own for own in self.mentions.in_text_order() if own.entity in named)
        return {(own.start, own.end): set() for own in marked} | {
            (own.start, own.end): named[own.entity] for own in mentions
        }

    @cached_property
    def _cut(self) -> int:
        return len(_opening(self.source))

    def characters(self, start: int, end: int) -> tuple[int, int]:
        """Where words `start` to `end` lie in the source. No words lie after word `end` - 1."""
        last = self.text[end - 1].end
        first = self.text[start].start if start < end else last
        shift = self._left_out if first > self._cut else 0
        return first + shift, last + shift


def shortened(source: str) -> str:
    if len(source) <= _OPENING_CHARACTERS + len(_CUT) + _CLOSING_CHARACTERS:
        return source
    return _opening(source) + _CUT + source[-_CLOSING_CHARACTERS:].split(" ", 1)[-1]


def _opening(source: str) -> str:
    return source[:_OPENING_CHARACTERS].rsplit(" ", 1)[0]


def encode(nlp: Language, sources: Sequence[str]) -> list[tuple[Doc, np.ndarray]]:
    """Each message's resolved Doc and word vectors. Assistants write Markdown, as do many users."""
    docs = [doc_from_markup(nlp, shortened(source), "markdown") for source in sources]
    # The pipes then find the vectors in the encoder's memo.
    sizes, vectors = list(map(len, docs)), _vectors(nlp, docs, keep=True)
    return [
        # Another component may have merged or split tokens.
        (doc, own if len(doc) == size else _vectors(nlp, [doc], keep=False)[0])
        for doc, own, size in zip(nlp.pipe(docs), vectors, sizes, strict=True)
    ]


def ranker_of(nlp: Language) -> ClusterScorer | None:
    """The head does without the links of a ranker of another design."""
    network = anaphora_pipes(nlp, enabled=True)[-1].network
    ranker = network.head(RANKER) if RANKER in network.layers else None
    return ranker if isinstance(ranker, ClusterScorer) else None


def _vectors(nlp: Language, docs: Sequence[Doc], *, keep: bool) -> list[np.ndarray]:
    pipe = anaphora_pipes(nlp, enabled=True)[-1]
    batch = Batch([read(doc) for doc in docs], pipe.network.precision_for(pipe.precision), keep)
    return [own.float().cpu().numpy() for own in pipe.network.layers[ENCODER].predict(batch)]
