"""The terms that a rewrite adds from earlier turns, against those that people added."""

from collections.abc import Iterable, Sequence

from ...follow_ups.messages import Message
from ...text.terms import terms_of
from .chats import Case


def added_terms(messages: Sequence[Message], rewrite: str) -> frozenset[str]:
    earlier = terms_of(" ".join(message.text for message in messages[:-1]))
    return (terms_of(rewrite) & earlier) - terms_of(messages[-1].text)


def is_right(added: frozenset[str], needed: frozenset[str]) -> bool:
    """An edit is, if people added at least half of its terms."""
    return 2 * len(added & needed) >= len(added)


def score(cases: Sequence[Case], responses: Iterable[str]) -> dict[str, float]:
    """In percent. `left_alone` is the share of the turns that need nothing and got nothing."""
    right = added = needed = whole = kept = 0
    for (messages, rewrite), response in zip(cases, responses, strict=True):
        key, own = added_terms(messages, rewrite), added_terms(messages, response)
        right, added, needed = right + len(key & own), added + len(own), needed + len(key)
        whole, kept = whole + (not key), kept + (not key and not own)
    shares = {
        "f1": (2 * right, added + needed),
        "precision": (right, added),
        "recall": (right, needed),
        "left_alone": (kept, whole),
    }
    return {name: round(100 * part / (total or 1), 1) for name, (part, total) in shares.items()}
