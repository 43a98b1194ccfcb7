"""All that the `errors` command says, as plain data."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from ..records import Document, Mention
from .error_analysis import KINDS, Mistake, find_mistakes
from .error_causes import CAUSES, CauseFinder
from .genres import genre_of
from .syntax import Syntax, syntax_of_words

_CONTEXT_WORDS = 6
_LONGEST_MENTION = 16

_Found = list[tuple[Document, Mistake]]


def error_report(
    keys: Sequence[Document],
    responses: Sequence[Document],
    *,
    singletons: bool,
    examples: int,
    syntax: Sequence[Syntax] | None = None,
) -> dict[str, Any]:
    """For each kind of error, and each cause of mention errors: counts, and some examples.

    `syntax` has one item for each key. By default it comes from their tags and dependencies.
    """
    if examples < 0:
        raise ValueError(f"the number of examples must be 0 or more, not {examples}")
    if syntax is None:
        syntax = [syntax_of_words(key.words) for key in keys]
    by_kind: dict[str, _Found] = {kind: [] for kind in KINDS}
    by_cause: dict[str, _Found] = {cause: [] for cause in CAUSES}
    key_mentions: Counter[str] = Counter()
    for key, response, own in zip(keys, responses, syntax, strict=True):
        sizes = (len(set(entity.mentions)) for entity in key.entities)
        key_mentions[genre_of(key)] += sum(size for size in sizes if singletons or size > 1)
        mistakes = find_mistakes(key, response, singletons=singletons)
        finder = CauseFinder(key, response, own)
        for mistake in mistakes:
            by_kind[mistake.kind].append((key, mistake))
            if cause := finder.cause_of(mistake):
                by_cause[cause].append((key, mistake))
    errors = {
        kind: {
            "count": len(found),
            "by_type": dict(Counter(mistake.mention_type for _, mistake in found).most_common()),
            "by_genre": dict(sorted(Counter(genre_of(key) for key, _ in found).items())),
            "examples": [_example(*item) for item in _spread(found, examples)],
        }
        for kind, found in by_kind.items()
    }
    causes = {
        cause: {
            "count": len(found),
            "by_kind": dict(Counter(mistake.kind for _, mistake in found).most_common()),
            "examples": [
                {"kind": m.kind, **_example(key, m)} for key, m in _spread(found, examples)
            ],
        }
        for cause, found in by_cause.items()
    }
    return {
        "errors": errors,
        "key_mentions": dict(sorted(key_mentions.items())),
        "causes": causes,
        "documents_without_trees": sum(not own.has_tree for own in syntax),
    }


def _spread(found: _Found, examples: int) -> _Found:
    """Evenly spaced, so that they do not all come from the first document."""
    shown = min(examples, len(found))
    return [found[i * len(found) // shown] for i in range(shown)]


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
