"""The ties between the unlike names of one person in a long text."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from ...text import english
from ...text.names import proper_words
from ...text.speech import quotes_of
from ...text.words import Text
from ..decisions import Decision, pronoun_of
from ..passage import Passage
from ..speakers.module import Dialogue
from ..speakers.stage import scene_of
from .names import NARRATOR
from .strands import LEAST_TIE, VOICE, Strand, Tie

if TYPE_CHECKING:
    from thinc.api import Model

_OF_KIN = ("mr", "mrs", "miss")
# The share of a name's uses that are in quotations, if someone is only called by it.
_QUOTED = 0.6
# A story is in the first person if it has an "I" outside quotations to so many words.
_WORDS_AN_I, _LEAST_CALLS = 300, 5


def name_ties(
    layer: "Model | None", passage: Passage, decisions: list[Decision], people: Mapping[int, Strand]
) -> Iterator[Tie]:
    """`layer` is the speaker head."""
    yield from _by_full_names(people)
    yield from _by_titles(people)
    yield from _by_narrator(passage.reading.text, decisions, people)
    yield from _by_calls(layer, passage, decisions, people)


def _by_full_names(people: Mapping[int, Strand]) -> Iterator[Tie]:
    """As "Ann Lee" ties "Ann" to "Miss Lee"."""
    names = {i: proper_words(own.name) for i, own in people.items() if own.form == "name"}
    with_word: dict[str, list[int]] = {}
    for first, words in names.items():
        if len(words) == 1:
            with_word.setdefault(words[0], []).append(first)
    for given, surname in {(words[0], words[-1]) for words in names.values() if len(words) > 1}:
        for one in with_word.get(given, ()):
            for other in with_word.get(surname, ()):
                # Only a sister shares her "Miss", where a whole family shares a bare surname.
                title = people[other].name[0]
                yield one, other, f"full name, {title if title in _OF_KIN else 'other'}", 1


def _by_titles(people: Mapping[int, Strand]) -> Iterator[Tie]:
    """Baron Holt is "the Baron", as far as no other name follows that title."""
    holders: dict[str, dict[int, str]] = {}
    for first, own in people.items():
        name = own.name[own.form == "the name" :]
        if proper_words(name) and name[0] in english.TITLES:
            holders.setdefault(name[0], {})[first] = name[-1]
    for first, own in people.items():
        if own.form == "the name" and len(own.name) == 2:
            others = holders.get(own.name[1], {})
            yield from ((first, other, "title", 1 / len(set(others.values()))) for other in others)


def _by_narrator(
    text: Text, decisions: list[Decision], people: Mapping[int, Strand]
) -> Iterator[Tie]:
    """In a first-person story, that may be whoever is spoken to by name, but hardly spoken of."""
    narrator = next((first for first, own in people.items() if own.name == NARRATOR), None)
    if narrator is None or people[narrator].uses * _WORDS_AN_I < len(text):
        return
    spoken = [i for i, own in people.items() if _is_spoken(own) and own.uses >= _LEAST_CALLS]
    for first in sorted(spoken, key=lambda first: -people[first].uses):
        uses = Counter(pronoun_of(text, decisions[i]) for i in people[first].mentions)
        if uses["you"] > 2 * (uses["he"] + uses["she"]):
            yield first, narrator, "only spoken to", 1
            return


def _by_calls(
    layer: "Model | None", passage: Passage, decisions: list[Decision], people: Mapping[int, Strand]
) -> Iterator[Tie]:
    """Whoever is called "Miss Lee" is there, so the narration must know her: as "Ann". With the
    names that are only spoken hidden from it, the speaker head finds who hears them."""
    spoken = {first for first, own in people.items() if _is_spoken(own)}
    if layer is None or not spoken:
        return
    scene = scene_of(passage, quotes_of(passage.reading.text), decisions)
    called = [{decisions[i].cluster for i in own if decisions[i].is_name} for own in scene.calls]
    hidden = {first for own in called for first in spoken & own}
    if not hidden:
        return
    turns = [scene.turn(number, hidden=hidden) for number in range(len(scene.quotes))]
    hearers = layer.predict((Dialogue.of(scene, turns, passage.words),)).sum(1).tolist()
    for turn, own, probabilities in zip(turns, called, hearers, strict=True):
        for first in hidden & own:
            for other, probability in zip(turn.entities, probabilities, strict=False):
                if probability >= LEAST_TIE:
                    yield first, other, "heard", probability


def _is_spoken(strand: Strand) -> bool:
    """Whether it is a name that is used mostly in quotations."""
    is_name = bool(strand.name) and strand.form != VOICE
    return is_name and strand.narrated <= (1 - _QUOTED) * strand.uses
