"""One replacement, and the way from the new text back to the old."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

__all__ = ["Edit"]


@dataclass(frozen=True, slots=True)
class Edit:
    """`doc.text[old_start:old_end]` became `resolved[new_start:new_end]`.

    A verb that changed to agree has its own edit, with its subject's entity and confidence.
    """

    old_start: int
    old_end: int
    old_text: str
    new_start: int
    new_end: int
    new_text: str
    entity_id: int
    confidence: float

    @staticmethod
    def map_back(edits: Sequence["Edit"], start: int, end: int) -> tuple[int, int]:
        """The offsets in the old text of characters `start` to `end` of the new text.

        A range that covers part of a replacement grows to all that was replaced.
        """
        if not 0 <= start <= end:
            raise ValueError(f"Offsets must satisfy 0 <= start <= end, but are {start} and {end}.")
        # The new text of a chunk starts inside the old.
        origin = edits[0].old_start - edits[0].new_start if edits else 0
        old_start, old_end = start + origin, end + origin
        if i := bisect_right(edits, start, key=lambda edit: edit.new_start):
            edit = edits[i - 1]
            past = start - edit.new_end
            old_start = edit.old_start if past < 0 else edit.old_end + past
        if i := bisect_left(edits, end, key=lambda edit: edit.new_start):
            edit = edits[i - 1]
            old_end = edit.old_end + max(0, end - edit.new_end)
        return old_start, old_end


def apply_edits(old: str, edits: list[Edit], start: int = 0, end: int | None = None) -> str:
    """`old[start:end]` rewritten, from its edits in text order."""
    pieces = []
    for edit in edits:
        pieces += [old[start : edit.old_start], edit.new_text]
        start = edit.old_end
    return "".join(pieces) + old[start:end]
