"""The page's list of entities, with its filter."""

from html import escape

from ..escaping import one_line
from .html_text import colour_of
from .marks import Listed

# A shorter list can be taken in at a glance.
_FILTER_FROM = 10


def format_list(listed: list[Listed]) -> str:
    """Characters come first. Within each part, the rows keep the order of `listed`."""
    names = {entity.id: entity.name for entity in listed}
    characters = [entity for entity in listed if entity.is_character]
    others = [entity for entity in listed if not entity.is_character]
    parts = {"Characters": characters, "Other entities" if characters else "Entities": others}
    rows = "".join(
        f'<div class="sa-part"><h3>{heading}</h3><ol>{"".join(_row(e, names) for e in part)}</ol>'
        "</div>"
        for heading, part in parts.items()
        if part
    )
    return (
        '<nav class="sa-side" aria-label="Entities">'
        + (_filter(listed) if len(listed) >= _FILTER_FROM else "")
        + '<div class="sa-list" role="group" aria-label="List" tabindex="0">'
        + (rows or "<p>No entity is mentioned twice.</p>")
        + '<p class="sa-no-match" hidden>No entity matches.</p></div></nav>'
    )


def _filter(listed: list[Listed]) -> str:
    labels = sorted({escape(one_line(entity.label)) for entity in listed if entity.label})
    options = "".join(f'<option value="type:{label}">{label}</option>' for label in labels)
    if any(entity.is_character for entity in listed):
        options = f'<option value="characters">characters</option>{options}'
    types = f'<select aria-label="Type"><option value="">all types</option>{options}</select>'
    return (
        '<div class="sa-filter"><input type="search" placeholder="Name" autocomplete="off" '
        f'aria-label="Filter by name">{types if options else ""}</div>'
    )


def _row(entity: Listed, names: dict[int, str]) -> str:
    members = " + ".join(names[member] for member in entity.members)
    data = {
        "entity": str(entity.id),
        "members": " ".join(map(str, entity.members)),
        "type": entity.label,
        "aliases": " ".join((*entity.aliases, entity.speaker)),
    }
    attributes = "".join(f' data-{key}="{escape(one_line(value))}"' for key, value in data.items())
    character = " sa-character" if entity.is_character else ""
    return (
        f'<li><button type="button" class="sa-row {colour_of(entity)}{character}" tabindex="-1"'
        f'{attributes}><span class="sa-id">{entity.id}</span>'
        f'<span class="sa-name">{escape(entity.name)}'
        + (f"<small> = {escape(members)}</small>" if members else "")
        + f'</span><span class="sa-count">{entity.count:,}</span></button></li>'
    )
