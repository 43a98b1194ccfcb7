"""What users read from a Doc."""

from dataclasses import dataclass
from functools import cached_property

from spacy.tokens import Span

from ..text import english
from ..text.grammar.naming import Described, speaker_of
from ..text.reading import SPEAKERS
from .naming import Naming, name_entity
from .wordings import pronoun_in, wordings_of

_POSSESSORS = english.POSSESSIVE_MARKS | english.POSSESSIVE_DETERMINERS - {"her"}


@dataclass(frozen=True, eq=False)
class Entity:
    """One referent. `scores[i]` is the probability that `mentions[i]` belongs here."""

    id: int
    mentions: list[Span]
    scores: list[float]
    # Its type, such as "person", where the model or a corpus gives one.
    label: str | None = None

    @cached_property
    def _naming(self) -> Naming:
        wordings = wordings_of(self.mentions[0].doc).of(self.mentions)
        return name_entity(wordings, list(map(pronoun_in, self.mentions)), self.label)

    @cached_property
    def _description(self) -> Described:
        return wordings_of(self.mentions[0].doc).description(self.mentions, self._naming.refused)

    @cached_property
    def main(self) -> Span:
        """The most informative mention: the one that `name` comes from."""
        if len(self.mentions) == 1:
            return self.mentions[0]
        sources = self._naming.sources or self._description.sources or [0]
        spans = [self.mentions[i] for i in sources]
        # A name has its article, if it mostly does.
        with_article = [span for span in spans if span[0].lower_ == "the"]
        return min(with_article if 2 * len(with_article) > len(spans) else spans, key=_clutter)

    @property
    def name(self) -> str | None:
        """The fullest proper name, else the speaker's label, else a short description, or None."""
        return next(iter(self._naming.aliases), None) or self.speaker or self._description.text

    @property
    def aliases(self) -> list[str]:
        """The distinct proper names: `name`, and then the commonest first."""
        return list(self._naming.aliases)

    @property
    def roles(self) -> list[str]:
        """What the text calls it beside its name, such as "chief executive", commonest first."""
        name = (self.name or "").lower().removeprefix("the ")
        return [role for role in self._naming.roles if role.lower() != name]

    @cached_property
    def speaker(self) -> str | None:
        """The entity's label in `doc.spans["speakers"]`, if it is a speaker."""
        doc = self.mentions[0].doc
        if SPEAKERS not in doc.spans:
            return None
        wordings = wordings_of(doc)
        return speaker_of(wordings.prose, list(wordings.words_of(self.mentions).values()))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Entity):
            return NotImplemented
        return self is other or (self.id == other.id and self.mentions == other.mentions)

    def __hash__(self) -> int:
        return hash((self.id, self.mentions[0].start, self.mentions[0].end))

    def __repr__(self) -> str:
        return f"Entity(id={self.id}, main={self.main.text!r}, mentions={len(self.mentions)})"


class UnmentionedSpeaker(Entity):
    """A group's member who speaks, and to whom nothing in the text refers.

    Its id is negative, and its one mention is the empty span at which its first turn starts.
    """

    def __init__(self, id: int, first_turn: Span, speaker: str) -> None:
        place = Span(first_turn.doc, first_turn.start, first_turn.start)
        super().__init__(id, [place], [1.0], "person")
        vars(self).update(speaker=speaker, main=place)

    @property
    def name(self) -> str | None:
        return self.speaker

    @property
    def aliases(self) -> list[str]:
        return []

    @property
    def roles(self) -> list[str]:
        return []

    def __repr__(self) -> str:
        return f"Entity(id={self.id}, speaker={self.speaker!r})"


@dataclass(frozen=True)
class PluralEntity:
    """A group of entities. `scores[i]` is the probability that `members[i]` is in it.

    `kind` is "split", or "coordination" for a group that one phrase names: "Tom and Ann".
    """

    anaphor: Span
    entity: Entity
    members: list[Entity]
    scores: list[float]
    kind: str

    def __hash__(self) -> int:
        return hash(self.entity)


@dataclass(frozen=True)
class Quotation:
    """Quoted words, with their marks. `score` is the probability that `speaker` says them.

    A title or a term in quotation marks has no speaker, and so a score of 0.
    `addressee` is whoever it is said to, if that is someone in the text.
    """

    span: Span
    speaker: Entity | None
    score: float
    addressee: Entity | None = None


def _clutter(mention: Span) -> tuple[bool, int]:
    return english.fold(mention[-1].text) in _POSSESSORS, len(mention)
