"""The jsonlines of e2e-coref and fastcoref.

Clusters count tokens, and their ends are inclusive. Only fastcoref's lines with a "text" and no
tokens count characters, with exclusive ends.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from ..records import Document, Entity, Mention, Sentence, Word
from .conll2012.names import genre_of
from .errors import quote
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

_NO_SPEAKER = "-"
_FIELDS = ("doc_key", "sentences", "tokens", "speakers", "clusters")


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
    # e2e-coref writes its output beside the gold clusters that it was given.
    key = "predicted_clusters" if "predicted_clusters" in data else "clusters"
    clusters = [expect(cluster, list, "a cluster") for cluster in optional(data, key, list)]
    used = {*_FIELDS, key}
    if data.get("sentences") is not None or data.get("tokens") is not None:
        _read_words(document, data, line)
        spans = [[_token_span(span, len(document.words)) for span in c] for c in clusters]
    elif "text" in data:
        text = expect(data["text"], str, '"text"')
        marked = [[character_span(span, text, "a mention") for span in c] for c in clusters]
        offsets = Offsets(document, text, (), [span for c in marked for span in c], line)
        spans = [[offsets.words(span) for span in cluster] for cluster in marked]
        used |= {"text", "clusters_strings"}
    else:
        raise FieldError('the document has no "sentences", "tokens" or "text"')
    document.entities = [
        Entity(str(number), sorted(Mention(*span) for span in cluster))
        for number, cluster in enumerate(spans)
        if cluster
    ]
    document.extra = {name: value for name, value in data.items() if name not in used}
    if key != "clusters" and data.get("clusters"):
        document.extra["gold_clusters"] = data["clusters"]


def _token_span(value: Any, length: int) -> Span:
    first, last = pair(value, "a mention")
    if not 0 <= first <= last < length:
        raise FieldError(
            f"a mention is {quote([first, last])}, but it must have "
            f"0 <= first <= last < {length}, the number of tokens"
        )
    return first, last + 1


def _read_words(document: Document, data: dict[str, Any], line: int) -> None:
    sentences = [expect(s, list, "a sentence") for s in optional(data, "sentences", list)]
    for form in [form for s in sentences for form in s] or optional(data, "tokens", list):
        if not expect(form, str, "a token").strip():
            raise FieldError(f"token {len(document.words)} is blank")
        document.words.append(Word(form.strip(), line=line))
    speakers = [
        "" if speaker in (None, _NO_SPEAKER) else identifier(speaker, "a speaker")
        for item in optional(data, "speakers", list)
        for speaker in (item if isinstance(item, list) else [item])
    ] or [""] * len(document.words)
    if len(speakers) != len(document.words):
        raise FieldError(f"there are {len(speakers)} speakers for {len(document.words)} tokens")
    numbers = [number for number, sentence in enumerate(sentences) for _ in sentence]
    if numbers or any(speakers):
        start = 0
        for (_, speaker), run in groupby(
            zip(numbers or [0] * len(speakers), speakers, strict=True)
        ):
            end = start + len(list(run))
            document.sentences.append(Sentence(start, end, speaker))
            start = end


def _to_json(document: Document) -> dict[str, Any]:
    forms = [word.form for word in document.words]
    data: dict[str, Any] = {"doc_key": document.name}
    if sentences := document.sentences:
        data["sentences"] = [forms[s.start : s.end] for s in sentences]
        data["speakers"] = [[s.speaker or _NO_SPEAKER] * (s.end - s.start) for s in sentences]
    else:
        data["tokens"] = forms
    data["clusters"] = [[[m.start, m.end - 1] for m in e.mentions] for e in document.entities]
    return data | document.extra if document.format == "jsonlines" else data
