"""The terminal view: the text with its mentions in brackets, then a table of entities."""

from spacy.tokens import Doc

from ..escaping import one_line, visible
from .marks import End, Listed, Node, Piece, Speaker, brackets, list_entities, mark_up

_COLOURS = ("36", "33", "32", "35", "34", "31")
_BOLD, _DIM = "1", "2"


def format_pretty(doc: Doc, *, title: str = "", colour: bool = False) -> str:
    """The view of one Doc. Colour only repeats what the brackets and numbers say."""
    listed = list_entities(doc)
    lines = [_paint(f"== {one_line(title)} ==", _BOLD if colour else "")] if title else []
    lines.append(_text(mark_up(doc, listed), colour).rstrip())
    if listed:
        lines += ["", *_table(listed, colour)]
    return "\n".join(lines) + "\n"


def _text(nodes: list[Node], colour: bool) -> str:
    parts, styles = [], [""]
    for node in nodes:
        if isinstance(node, Speaker):
            parts.append(_paint(f"<{node.name}> ", _BOLD if colour else ""))
        elif isinstance(node, Piece):
            own = _style(node.mark.entity) if colour else ""
            parts.append(_paint(brackets(node)[0], own))
            styles.append(own if node.mark.entity else styles[-1])
        elif isinstance(node, End):
            mark = node.piece.mark
            label = f"#{mark.label}" if node.piece.last and mark.label else ""
            parts.append(
                _paint(brackets(node.piece)[1] + label, _style(mark.entity) if colour else "")
            )
            styles.pop()
        else:
            parts.append(_paint(visible(node), styles[-1]))
    return "".join(parts)


def _table(listed: list[Listed], colour: bool) -> list[str]:
    names = {entity.id: entity.name for entity in listed}
    id_width = len(str(max(names))) + 1
    count_width = len(str(listed[0].count))
    rows = []
    for entity in listed:
        style = _style(entity) if colour else ""
        number = _paint(f"#{entity.id}".rjust(id_width), style)
        count = f"{entity.count:>{count_width}} mention{' ' if entity.count == 1 else 's'}"
        members = " + ".join(names[member] for member in entity.members)
        rows.append(f"{number}  {count}  {_paint(entity.name, style)}{members and ' = '}{members}")
    return rows


def _style(entity: Listed | None) -> str:
    return _DIM if entity is None else _COLOURS[entity.rank % len(_COLOURS)]


def _paint(text: str, style: str) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if style and text else text
