"""The jsonlines of e2e-coref, fastcoref and Maverick.

Clusters count tokens, and their ends are inclusive. Only fastcoref's predictions have exclusive
ends: they count the characters of "text", or its items if it is a list.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from ..records import Document, Entity, Mention, Sentence, Word
from .conll2012.names import genre_of, name_with_part
from .errors import quote, warn
from .json_values import (
    FieldError,
    character_span,
    expect,
    identifier,
    json_line,
    optional,
    pair,
    read_objects,
)
from .jsonl.offsets import Offsets
from .mentions import Span
from .pruning import surface_mentions
from .ud_blocks import sentences_of

# In order of preference: predictions may stand beside the gold clusters that a tool was given.
CLUSTER_FIELDS = ("predicted_clusters", "clusters_token_offsets", "clusters")

_NO_SPEAKER = "-"
# The tools need sentences, so this marks one that is only a container.
_BOUNDARIES = "sentence_boundaries"
_FIELDS = {
    *("doc_key", "sentences", "tokens", "speakers", _BOUNDARIES, *CLUSTER_FIELDS),
    # These only repeat the clusters.
    *("clusters_strings", "clusters_token_text", "clusters_char_offsets", "clusters_char_text"),
}


def read(text: str, path: str) -> Iterator[Document]:
    return read_objects(text, path, "jsonlines", _fill)


def write(documents: Iterable[Document], losses: Counter[str]) -> Iterator[str]:
    for document in documents:
        yield json_line(_to_json(surface_mentions(document, losses, discontinuous=False)))


def _fill(document: Document, data: dict[str, Any], line: int) -> None:
    if "subtoken_map" in data:
        raise FieldError('"subtoken_map" means word pieces; read the file that they were made from')
    if data.get("doc_key") not in (None, ""):
        document.name = identifier(data["doc_key"], '"doc_key"')
    document.genre = genre_of(document.name)
    key = document.header = next((k for k in CLUSTER_FIELDS if data.get(k) is not None), "")
    clusters = _clusters(data, key)
    document.extra = {name: value for name, value in data.items() if name not in _FIELDS}
    if data.get("sentences") is not None or data.get("tokens") is not None:
        kept, count = _read_words(document, data, line)
        spans = _word_spans(clusters, kept, count, inclusive=True)
        if key != "clusters" and data.get("clusters"):
            gold = _word_spans(_clusters(data, "clusters"), kept, count, inclusive=True)
            document.extra["gold_clusters"] = [[[a, b - 1] for a, b in c] for c in gold]
    elif isinstance(data.get("text"), list):
        kept, count = _read_words(document, {"tokens": document.extra.pop("text")}, line)
        spans = _word_spans(clusters, kept, count, inclusive=False)
    elif "text" in data and key != "clusters_token_offsets":
        text = expect(document.extra.pop("text"), str, '"text"')
        marked = [
            [character_span(s, text, "a mention") for s in c if s is not None] for c in clusters
        ]
        offsets = Offsets(document, text, (), [span for c in marked for span in c], line)
        spans = [[offsets.words(span) for span in cluster] for cluster in marked]
    else:
        raise FieldError('the document has no "sentences" or "tokens" for its clusters to count')
    if wordless := sum(map(len, clusters)) - sum(map(len, spans)):
        warn(
            "%s, line %d: mentions that are null or hold no word: %d", document.path, line, wordless
        )
    document.entities = [
        Entity(str(number), sorted({Mention(*span) for span in cluster}))
        for number, cluster in enumerate(spans)
        if cluster
    ]


def _clusters(data: dict[str, Any], key: str) -> list[list[Any]]:
    return [expect(cluster, list, "a cluster") for cluster in optional(data, key, list)]


def _word_spans(
    clusters: list[list[Any]], kept: list[int], count: int, *, inclusive: bool
) -> list[list[Span]]:
    """From `count` tokens to words, which are the tokens `kept`."""

    def move(value: Any) -> Span:
        start, end = pair(value, "a mention")
        if not 0 <= start < end + inclusive <= count:
            rule = "first <= last <" if inclusive else "start < end <="
            raise FieldError(
                f"a mention is {quote([start, end])}, but it must have "
                f"0 <= {rule} {count}, the number of tokens"
            )
        return bisect_left(kept, start), bisect_left(kept, end + inclusive)

    # fastcoref writes null for a span that starts or ends on one of its encoder's own tokens.
    moved = ([move(value) for value in cluster if value is not None] for cluster in clusters)
    return [[(start, end) for start, end in cluster if start < end] for cluster in moved]


def _read_words(document: Document, data: dict[str, Any], line: int) -> tuple[list[int], int]:
    """Return the tokens that are words and not whitespace, and the number of all."""
    sentences = [expect(s, list, "a sentence") for s in optional(data, "sentences", list)]
    tokens = [form for s in sentences for form in s] or optional(data, "tokens", list)
    kept = []
    for index, form in enumerate(tokens):
        if expect(form, str, "a token").strip():
            kept.append(index)
            document.words.append(Word(form.strip(), line=line))
        elif document.words and form:
            document.words[-1].space = document.words[-1].space.lstrip(" ") + form
    speakers = [
        "" if speaker in (None, _NO_SPEAKER) else identifier(speaker, "a speaker")
        for item in optional(data, "speakers", list)
        for speaker in (item if isinstance(item, list) else [item])
    ] or [""] * len(tokens)
    if len(speakers) != len(tokens):
        raise FieldError(f"there are {len(speakers)} speakers for {len(tokens)} tokens")
    numbers = [number for number, sentence in enumerate(sentences) for _ in sentence]
    if (numbers and data.get(_BOUNDARIES) != "unknown") or any(speakers):
        start = 0
        for (_, speaker), run in groupby((numbers[i : i + 1], speakers[i]) for i in kept):
            end = start + len(list(run))
            document.sentences.append(Sentence(start, end, speaker))
            start = end
    return kept, len(tokens)


def _to_json(document: Document) -> dict[str, Any]:
    forms, sentences = [word.form for word in document.words], sentences_of(document)
    is_conll = document.format == "conll2012"
    data: dict[str, Any] = {
        "doc_key": name_with_part(document.name, document.header) if is_conll else document.name,
        "sentences": [forms[s.start : s.end] for s in sentences],
        "speakers": [[s.speaker or _NO_SPEAKER] * (s.end - s.start) for s in sentences],
        "clusters": [[[m.start, m.end - 1] for m in e.mentions] for e in document.entities],
    }
    if sentences and not document.sentences:
        data[_BOUNDARIES] = "unknown"
    return data | document.extra if document.format == "jsonlines" else data
