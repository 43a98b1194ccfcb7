"""A record as a Doc with gold annotation."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..records import Document, Mention
from ..text.reading import SPEAKERS
from .extensions import register_common_names
from .receipt import write_receipt
from .stamps import CORPUS, MENTIONS, NON_REFERRING, PLURALS, Writer, cluster_key


def to_doc(document: Document, vocab: Vocab, *, annotation: bool = True) -> Doc:
    """Make a Doc with the record's words, sentences and speakers.

    With `annotation`, it also has the tags, the tree and the entities, which pipes then keep.
    """
    register_common_names()
    doc, index = _tokens(document, vocab, annotation)
    turns = [
        Span(doc, index[sentence.start], index[sentence.end - 1] + 1, label=sentence.speaker)
        for sentence in document.sentences
        if sentence.speaker and sentence.end > sentence.start
    ]
    if turns:
        doc.spans[SPEAKERS] = turns
    if annotation:
        _write_annotation(document, doc, index)
    return doc


def _tokens(document: Document, vocab: Vocab, annotation: bool) -> tuple[Doc, list[int]]:
    """The Doc, and the token of each word: unusual spacing takes tokens of its own."""
    forms: list[str] = [document.leading_space] if document.leading_space else []
    spaces = [False] * len(forms)
    index = []
    for word in document.words:
        index.append(len(forms))
        forms.append(word.form)
        spaces.append(word.space.startswith(" "))
        if rest := word.space.removeprefix(" "):
            forms.append(rest)
            spaces.append(False)

    def column(values: Sequence[Any], filler: Any) -> list[Any]:
        cells = [filler] * len(forms)
        for token, value in zip(index, values, strict=True):
            cells[token] = value
        return cells

    words = document.words
    columns: dict[str, Any] = {}
    if annotation and words:
        columns["lemmas"] = column([word.lemma for word in words], "")
        columns["tags"] = column([word.xpos for word in words], "")
        columns["pos"] = column([w.upos if w.upos in UNIVERSAL_TAGS else "" for w in words], "")
    if annotation and words and all(word.head is not None for word in words):
        heads = column([index[word.head or 0] for word in words], None)
        columns["heads"] = [max(i - 1, index[0]) if h is None else h for i, h in enumerate(heads)]
        columns["deps"] = column([word.deprel or "dep" for word in words], "dep")
    elif document.sentences and words:
        starts = {0} | {index[s.start] for s in document.sentences if 0 < s.start < s.end}
        columns["sent_starts"] = [token in starts for token in range(len(forms))]
    return Doc(vocab, words=forms, spaces=spaces, **columns), index


def _write_annotation(document: Document, doc: Doc, index: list[int]) -> None:
    writer = Writer(doc, CORPUS)

    def bounds(mention: Mention) -> tuple[int, int]:
        if not 0 <= mention.start < mention.end <= len(index):
            raise ValueError(
                f"{document.name}: a Doc cannot hold the mention at words {mention.start} to "
                f"{mention.end}, as it covers no word."
            )
        return index[mention.start], index[mention.end - 1] + 1

    def write(key: str, mentions: list[Mention], labels: list[str], **attrs: Any) -> None:
        spans = [Span(doc, *bounds(m), label=x) for m, x in zip(mentions, labels, strict=True)]
        # What a Span cannot hold, in words and not tokens.
        details = [[m.start, m.end, m.head, m.parts, m.minimum] for m in mentions]
        writer.write(key, spans, details=details, **attrs)

    entities = [entity for entity in document.entities if entity.mentions]
    uses = Counter(bounds(mention) for entity in entities for mention in entity.mentions)
    number = 0
    for entity in entities:
        # A singleton that shares its bounds needs a group to stay apart.
        if len(entity.mentions) > 1 or uses[bounds(entity.mentions[0])] > 1:
            number += 1
            labels = [mention.label for mention in entity.mentions]
            write(cluster_key(number), entity.mentions, labels, name=entity.id)
    owners = {bounds(m): (m, entity.id) for entity in entities for m in entity.mentions}
    owned = [owners[key] for key in sorted(owners, key=lambda key: (key[0], -key[1]))]
    write(
        MENTIONS,
        [mention for mention, _ in owned],
        [mention.label for mention, _ in owned],
        names=[name for _, name in owned],
        document={
            "name": document.name,
            "partial": document.partial,
            "genre": document.genre,
            "scheme": asdict(document.scheme),
        },
    )
    others = document.non_referring
    write(NON_REFERRING, [other.mention for other in others], [other.kind for other in others])
    firsts = {entity.id: bounds(entity.mentions[0]) for entity in entities}
    groups = [
        {
            "members": [firsts[m] for m in g.members],
            "scores": [1.0] * len(g.members),
            "kind": g.kind,
        }
        | ({"speakers": dict.fromkeys(g.speakers, 1.0)} if g.speakers else {})
        for g in document.groups
    ]
    writer.write(PLURALS, [Span(doc, *bounds(g.anaphor)) for g in document.groups], groups=groups)
    write_receipt(doc)
