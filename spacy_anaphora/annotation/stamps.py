"""The keys of our span groups, and the stamp that says who wrote one and for which tokens."""

import hashlib
import re
from collections.abc import Collection, Iterable
from typing import Any

from spacy.attrs import ORTH
from spacy.tokens import Doc, Span, SpanGroup

FORMAT_VERSION = 1

# The stages, which are also the names of their factories.
DETECTOR, RANKER, SPLIT = STAGES = ("mention_detector", "cluster_ranker", "split_antecedent")
# The heads that the ranker's stage runs, where the weights have them.
SPEAKER_HEAD, NAME_HEAD, PARTY_HEAD = SIDE_HEADS = ("speaker_scorer", "name_tagger", "party_scorer")

CANDIDATES = "mention_candidates"
MENTIONS = "mentions"
NON_REFERRING = "non_referring"
PLURALS = "plural_entities"
QUOTATIONS = "anaphora_quotations"
NAMES = "anaphora_names"

# The producer of gold annotation, which pipes treat as the user's input.
CORPUS = "corpus"

_STAMP = "spacy_anaphora"
_CLUSTER_KEY = re.compile(r"coref_clusters_(0|[1-9][0-9]*)")


def cluster_key(number: int) -> str:
    return f"coref_clusters_{number}"


def cluster_keys(doc: Doc) -> dict[int, str]:
    """The Doc's cluster groups by number, in order."""
    matches = (_CLUSTER_KEY.fullmatch(key) for key in doc.spans)
    return dict(sorted((int(match[1]), match[0]) for match in matches if match))


def result_keys(doc: Doc) -> list[str]:
    """The keys of those of the Doc's groups that the pipes read or write."""
    fixed = CANDIDATES, MENTIONS, NON_REFERRING, PLURALS, QUOTATIONS, NAMES
    return [*(key for key in fixed if key in doc.spans), *cluster_keys(doc).values()]


def fingerprint(doc: Doc) -> str:
    return hashlib.blake2b(doc.to_array([ORTH]).astype("<u8").tobytes(), digest_size=8).hexdigest()


class Writer:
    """Writes stamped groups to one Doc. `pipe` is the factory that ran the stage `producer`."""

    def __init__(self, doc: Doc, producer: str, pipe: str = "", tokens: str = "") -> None:
        """`tokens` is the Doc's `fingerprint`, if that is at hand."""
        self._doc = doc
        self._stamp = {
            "format": FORMAT_VERSION,
            "producer": producer,
            "pipe": pipe,
            "tokens": tokens or fingerprint(doc),
        }

    def write(self, key: str, spans: Iterable[Span], **attrs: Any) -> None:
        attrs[_STAMP] = dict(self._stamp)
        self._doc.spans[key] = SpanGroup(self._doc, name=key, attrs=attrs, spans=list(spans))


def producer_of(group: SpanGroup) -> str | None:
    return group.attrs.get(_STAMP, {}).get("producer")


def is_given(doc: Doc, key: str) -> bool:
    """Whether the group is there as the user's input, and so must not be changed."""
    return key in doc.spans and producer_of(doc.spans[key]) in (None, CORPUS)


def has_results(doc: Doc, producer: str, pipes: Collection[str]) -> bool:
    """Whether one of the `pipes` has run the stage `producer` on these tokens."""
    for group in doc.spans.values():
        if producer_of(group) == producer:
            stamp = group.attrs[_STAMP]
            return stamp["pipe"] in pipes and stamp["tokens"] == fingerprint(doc)
    return False


def remove_predictions(doc: Doc, *producers: str) -> None:
    for key in [key for key, group in doc.spans.items() if producer_of(group) in producers]:
        del doc.spans[key]


def check_stamps(doc: Doc, keys: Iterable[str]) -> None:
    """Refuse groups that this version cannot read, or whose tokens have changed."""
    tokens = fingerprint(doc) if doc.spans else ""
    for key in keys:
        stamp = doc.spans[key].attrs.get(_STAMP) if key in doc.spans else None
        if stamp is None:
            continue
        if stamp["format"] > FORMAT_VERSION:
            raise ValueError(
                f"doc.spans[{key!r}] has format {stamp['format']}, and this version reads up to "
                f"{FORMAT_VERSION}. Upgrade spacy_anaphora."
            )
        if stamp["tokens"] != tokens:
            raise ValueError(
                f"The Doc was retokenized after doc.spans[{key!r}] was written, so its results no "
                "longer fit its tokens. Retokenize first, or run the anaphora pipes again."
            )
