"""What the user knows about a text's characters."""

from dataclasses import dataclass
from typing import Any

_PRONOUNS = ("he", "she", "it", "they")
_EXAMPLE = '[{"names": ["Carrie", "Caroline Meeber"], "pronoun": "she"}]'


@dataclass(frozen=True, slots=True)
class Hint:
    """One entity. With `narrator`, it is the "I" outside quotations and labelled turns."""

    names: tuple[str, ...] = ()
    pronoun: str | None = None
    narrator: bool = False


def read_hints(data: Any) -> list[Hint]:
    """Check plain data. None is no hints."""
    if not isinstance(data, list | tuple | None):
        raise ValueError(f"known_entities must be a list, such as {_EXAMPLE}, not {data!r:.40}.")
    hints = [_hint(item, number) for number, item in enumerate(data or (), 1)]
    names = [name for hint in hints for name in {name.casefold() for name in hint.names}]
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise ValueError(f"known_entities gives the name {twice!r} to two entities.")
    if sum(hint.narrator for hint in hints) > 1:
        raise ValueError("known_entities has two narrators. Label their parts as speakers' turns.")
    return hints


def _hint(item: Any, number: int) -> Hint:
    place = f"Entity {number} of known_entities"
    if not isinstance(item, dict) or not item.keys() <= {"names", "pronoun", "narrator"}:
        raise ValueError(f'{place} must be a dict with "names", "pronoun" or "narrator".')
    names, pronoun, narrator = (
        item.get("names", []),
        item.get("pronoun"),
        item.get("narrator", False),
    )
    if not isinstance(names, list | tuple) or not all(
        isinstance(n, str) and n.strip() for n in names
    ):
        raise ValueError(f'{place}: "names" must be a list of names, not {names!r:.40}.')
    if pronoun not in (None, *_PRONOUNS):
        raise ValueError(f'{place}: "pronoun" must be one of {", ".join(_PRONOUNS)}.')
    if not isinstance(narrator, bool) or not (names or narrator):
        raise ValueError(f'{place} needs "names", or "narrator": true.')
    return Hint(tuple(names), pronoun, narrator)
