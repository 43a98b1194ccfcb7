"""All that the `errors` command says, as plain data."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from ..records import Document, Mention
from .error_analysis import KINDS, Mistake, find_mistakes
from .genres import genre_of

_CONTEXT_WORDS = 6
_LONGEST_MENTION = 16


def error_report(
    keys: Sequence[Document], responses: Sequence[Document], *, singletons: bool, examples: int
) -> dict[str, Any]:
    """For each kind of error: its count, by mention type and by genre, and some examples."""
    if examples < 0:
        raise ValueError(f"the number of examples must be 0 or more, not {examples}")
    by_kind: dict[str, list[tuple[Document, Mistake]]] = {kind: [] for kind in KINDS}
    key_mentions: Counter[str] = Counter()
    for key, response in zip(keys, responses, strict=True):
        sizes = (len(set(entity.mentions)) for entity in key.entities)
        key_mentions[genre_of(key)] += sum(size for size in sizes if singletons or size > 1)
        for mistake in find_mistakes(key, response, singletons=singletons):
            by_kind[mistake.kind].append((key, mistake))
    errors = {}
    for kind, found in by_kind.items():
        shown = min(examples, len(found))
        errors[kind] = {
            "count": len(found),
            "by_type": dict(Counter(mistake.mention_type for _, mistake in found).most_common()),
            "by_genre": dict(sorted(Counter(genre_of(key) for key, _ in found).items())),
            # Evenly spaced, so that they do not all come from the first document.
            "examples": [_example(*found[i * len(found) // shown]) for i in range(shown)],
        }
    return {"errors": errors, "key_mentions": dict(sorted(key_mentions.items()))}


def _example(key: Document, mistake: Mistake) -> dict[str, Any]:
    mention, other = mistake.mention, mistake.other
    return {
        "document": key.name,
        "path": key.path,
        "line": key.words[min(mention.start, len(key.words) - 1)].line if key.words else 0,
        "genre": genre_of(key),
        "type": mistake.mention_type,
        "mention": _quote(key, mention),
        "other": None if other is None else _quote(key, other),
    }


def _quote(document: Document, mention: Mention) -> dict[str, Any]:
    def forms(start: int, end: int) -> list[str]:
        return [word.form for word in document.words[max(start, 0) : end]]

    inside = [form for piece in mention.pieces for form in ("...", *forms(*piece))][1:]
    if len(inside) > _LONGEST_MENTION:
        inside[_LONGEST_MENTION // 2 : -_LONGEST_MENTION // 2] = ["..."]
    before = forms(mention.start - _CONTEXT_WORDS, mention.start)
    after = forms(mention.end, mention.end + _CONTEXT_WORDS)
    context = " ".join([*before, f"[{' '.join(inside)}]", *after])
    return {"start": mention.start, "end": mention.end, "context": " ".join(context.split())}
