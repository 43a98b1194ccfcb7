"""The way of a list of messages: to the head if the weights have one, and else to their links."""

from collections.abc import Iterable, Sequence
from typing import Any

from spacy.language import Language

from ..output.rewrite import Chunk
from ..output.rewrite.options import Options
from ..pipeline.neighbours import anaphora_pipes
from .completion import complete, open_slots
from .context import Context
from .edits import chunk_with
from .head import Head, head_from
from .linked import rewrite_links
from .messages import Message, asker_of, in_view, read_messages
from .turns import Turn, encode, ranker_of


class Resolver:
    """It keeps the turns that were last in view, which changes the time and never a result."""

    def __init__(self, nlp: Language, min_confidence: float | None) -> None:
        if not isinstance(nlp, Language):
            raise TypeError(f"nlp must be a spaCy pipeline, not {type(nlp).__name__}.")
        self.nlp, self._least = nlp, Options(min_confidence=min_confidence).min_confidence
        self._turns: dict[tuple[Head, str], Turn] = {}

    def resolve(self, given: Iterable[Any]) -> Chunk:
        messages = read_messages(given)
        if not messages:
            raise ValueError("There are no messages. The last one is the one to rewrite.")
        last, seen = messages[-1], in_view(messages)
        if not last.is_said:
            return chunk_with(last.text, [], [])
        pipes = anaphora_pipes(self.nlp, enabled=True)
        if not pipes or not pipes[-1].network.follow_ups:
            return rewrite_links(self.nlp, seen, self._least)
        head, asker = head_from(pipes[-1].network.follow_ups), asker_of(messages)
        context = Context(self._read(head, seen), [own.role == asker for own in seen])
        slots = open_slots(context.last, is_answer=last.is_answer)
        return complete(head, context, slots, self._least)

    def _read(self, head: Head, messages: Sequence[Message]) -> list[Turn]:
        keys = [(head, own.text) for own in messages]
        turns = {key: self._turns[key] for key in keys if key in self._turns}
        new = list(dict.fromkeys(key[1] for key in keys if key not in turns))
        for text, (doc, vectors) in zip(new, encode(self.nlp, new), strict=True):
            turns[head, text] = Turn(text, doc, vectors, head.project, ranker_of(self.nlp))
        self._turns = turns
        return [turns[key] for key in keys]
