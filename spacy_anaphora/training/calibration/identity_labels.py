"""Who each of the model's mentions is: by a corpus's chains, or by a list of who has which name."""

from collections import Counter
from collections.abc import Iterable, Mapping

from ...models.identity.names import NARRATOR, Names
from ...models.identity.profiles import plain_name
from ...text.names import Wording
from .ranked import Ranked

# The key's entity, by the index of each decision that it knows.
Owners = dict[int, str]

# In a cast, the name of a story's narrator.
_NARRATOR = "I"


def mention_owners(document: Ranked, wordings: Mapping[int, Wording]) -> Owners:
    owners = _by_chains(document)
    return _by_cast(document, wordings) | owners if has_cast(document) else owners


def has_cast(document: Ranked) -> bool:
    return "cast" in document.key.extra


def usual_owner(owners: Owners, mentions: Iterable[int]) -> str:
    """Empty if the key knows none of the `mentions`."""
    votes = Counter(owners[i] for i in mentions if i in owners)
    return max(votes, key=votes.__getitem__, default="")


def _by_cast(document: Ranked, wordings: Mapping[int, Wording]) -> Owners:
    """Each is known by its first name, as in the key's chains. Any other name is its own entity."""
    extra = document.key.extra
    listed = {plain_name(name): own[0] for own in extra["cast"] for name in own}
    unsure = set(map(plain_name, extra["unsure"]))
    runs = Names(document.passage.reading.text, document.decisions).of
    spellings = {i: _NARRATOR if own == NARRATOR else " ".join(own) for i, own in runs.items()}
    spellings = {i: own.name for i, own in wordings.items() if own.name} | spellings
    names = {i: plain_name(spelling) for i, spelling in spellings.items()}
    return {i: listed.get(name, " ".join(name)) for i, name in names.items() if name not in unsure}


def _by_chains(document: Ranked) -> Owners:
    """A mention is found by its bounds, or else by its first word and its head."""
    spans = {(m.start, m.end): own.id for own in document.key.entities for m in own.mentions}
    at = document.key_words
    found: Owners = {}
    for i, decision in enumerate(document.decisions):
        start, end = at[decision.bounds[0]], at[decision.bounds[1] - 1] + 1
        ends = [end, end - 1, end + 1] if decision.head == decision.bounds[1] - 2 else [end]
        ends += [at[decision.head] + 1, at[decision.head] + 2]
        if owner := next((spans[start, own] for own in ends if (start, own) in spans), None):
            found[i] = owner
    return found
