"""Notice edits to a Doc's span groups, at a cost that does not grow with the Doc.

Reading every token's entity asks once a token whether anything has changed.
"""

import sys
from collections.abc import Callable, Iterable
from typing import Any

from spacy.tokens import Doc, SpanGroup

_MAX_COMPARED_SPANS = 1000


def _noting(edit: Callable[..., Any]) -> Callable[..., Any]:
    def noted(self: Any, *arguments: Any, **options: Any) -> Any:
        self.edits[0] += 1
        return edit(self, *arguments, **options)

    return noted


class _Groups(dict[str, SpanGroup]):
    # One counter, which its groups share.
    edits: list[int]

    __setitem__ = _noting(dict.__setitem__)
    __delitem__ = _noting(dict.__delitem__)


class _Group(SpanGroup):
    edits: list[int]

    __setitem__ = _noting(SpanGroup.__setitem__)  # type: ignore[index, unused-ignore]
    __delitem__ = _noting(SpanGroup.__delitem__)  # type: ignore[attr-defined]
    _concat = _noting(SpanGroup._concat)  # type: ignore[attr-defined]
    append = _noting(SpanGroup.append)


class Watch:
    """Puts groups that count their edits in place of the Doc's groups under `keys`.

    One that the user has a reference to must stay as it is, and is compared with a copy instead.
    """

    def __init__(self, doc: Doc, keys: Iterable[str]) -> None:
        if not isinstance(doc.spans.data, _Groups):
            doc.spans.data = _Groups(doc.spans.data)
            doc.spans.data.edits = [0]
        groups = self._groups = doc.spans.data
        self._held: list[SpanGroup] = []
        for key in keys:
            if key not in groups or getattr(groups[key], "edits", None) is groups.edits:
                continue
            if _references(groups, key) > _references({key: object()}, key):
                self._held.append(groups[key])
            else:
                group = _Group(doc, name=groups[key].name, spans=groups[key])
                group.attrs, group.edits = groups[key].attrs, groups.edits
                groups[key] = group
        self._seen = len(doc), groups.edits[0], list(map(len, self._held))
        self._copies = list(map(SpanGroup.to_bytes, self._held))
        self._are_few = sum(map(len, self._held)) <= _MAX_COMPARED_SPANS

    def is_unchanged(self, doc: Doc, *, quick: bool) -> bool:
        """With `quick`, very many spans in the groups that the user holds are only counted."""
        seen = len(doc), self._groups.edits[0], list(map(len, self._held))
        if doc.spans.data is not self._groups or seen != self._seen:
            return False
        return (quick and not self._are_few) or self._copies == list(
            map(SpanGroup.to_bytes, self._held)
        )


def _references(table: dict[str, Any], key: str) -> int:
    return sys.getrefcount(table[key])
