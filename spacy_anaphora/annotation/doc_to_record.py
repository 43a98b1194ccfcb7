"""A Doc as a record."""

from functools import cache
from itertools import accumulate, pairwise
from typing import Any

from spacy.tokens import Doc, Span

from ..records import Document, Entity, Group, Mention, NonReferring, Scheme, Sentence, Word
from ..text.reading import SPEAKERS
from .stamps import MENTIONS, NON_REFERRING, cluster_key
from .view import view_of


def from_doc(doc: Doc, name: str = "") -> Document:
    """Make a record of a Doc's words and entities. Whitespace tokens become spacing."""
    view = view_of(doc)
    # The number of words before each token.
    word_at = list(accumulate((doc.to_array("IS_SPACE") == 0).tolist(), initial=0))
    mentions_attrs = doc.spans[MENTIONS].attrs if MENTIONS in doc.spans else {}
    about = mentions_attrs.get("document", {})
    document = Document(name or about.get("name", ""), [])
    document.partial = about.get("partial", False)
    document.scheme = Scheme(**about.get("scheme", {}))
    document.genre = about.get("genre", "")
    _add_words(document, doc, word_at)
    document.sentences = _sentences(doc, word_at)

    def mentions(spans: list[Span], details: list[list], labelled: bool = True) -> list[Mention]:
        known = {(start, end): rest for start, end, *rest in details}
        found = []
        for span in spans:
            start, end = word_at[span.start], word_at[span.end]
            head, parts, minimum = known.get((start, end), (None, (), None))
            label = span.label_ if labelled else ""
            pieces = tuple((first, last) for first, last in parts)
            found.append(Mention(start, end, pieces, head, label, minimum and tuple(minimum)))
        return found

    details = mentions_attrs.get("details", [])
    singletons = {
        (detail[0], detail[1]): (detail, entity_name)
        for detail, entity_name in zip(details, mentions_attrs.get("names", []), strict=True)
    }
    records: dict[int, Entity] = {}
    taken: set[str] = set()
    for entity in view.entities:
        first = entity.mentions[0]
        if cluster_key(entity.id) in doc.spans:
            attrs = doc.spans[cluster_key(entity.id)].attrs
            own_details, own_name = attrs.get("details", []), attrs.get("name")
        else:
            detail, own_name = singletons.get((word_at[first.start], word_at[first.end]), ([], ""))
            own_details = [detail] if detail else []
        own_name = str(own_name or entity.id)
        while own_name in taken:
            own_name += "_"
        taken.add(own_name)
        records[entity.id] = Entity(own_name, sorted(mentions(entity.mentions, own_details)))
    document.entities = list(records.values())

    for plural in view.plurals:
        record = records[plural.entity.id]
        bounds = word_at[plural.anaphor.start], word_at[plural.anaphor.end]
        anaphor = next(m for m in record.mentions if (m.start, m.end) == bounds)
        members = tuple(records[member.id].id for member in plural.members if member.id in records)
        speakers = tuple(own.speaker or "" for own in plural.members if own.id not in records)
        document.groups.append(Group(record.id, members, anaphor, plural.kind, speakers))
    if NON_REFERRING in doc.spans:
        group = doc.spans[NON_REFERRING]
        found = mentions(list(group), group.attrs.get("details", []), labelled=False)
        document.non_referring = [
            NonReferring(mention, span.label_ or "expletive")
            for mention, span in zip(found, group, strict=True)
        ]
    return document


def _add_words(document: Document, doc: Doc, word_at: list[int]) -> None:
    """From columns, as Token objects would take longer to make than the words."""
    rows = doc.to_array(["ORTH", "SPACY", "LEMMA", "POS", "TAG", "DEP"]).tolist()
    steps = doc.to_array("HEAD").astype("int64").tolist()
    parsed = doc.has_annotation("DEP")
    strings: Any = cache(doc.vocab.strings.__getitem__)
    for i, (form, spaced, lemma, pos, tag, dep) in enumerate(rows):
        if word_at[i] < word_at[i + 1]:
            word = Word(strings(form), " " * spaced, strings(lemma), strings(pos), strings(tag))
            if parsed:
                head = i + steps[i]
                word.head = word_at[head if word_at[head] < word_at[head + 1] else i]
                word.deprel = strings(dep)
            document.words.append(word)
        elif document.words:
            document.words[-1].space += strings(form) + " " * spaced
        else:
            document.leading_space += strings(form) + " " * spaced


def _sentences(doc: Doc, word_at: list[int]) -> list[Sentence]:
    """A record keeps speakers on sentences, so the edges of a turn are boundaries too."""
    speakers = [""] * word_at[-1]
    for turn in doc.spans.get(SPEAKERS, ()):
        start, end = word_at[turn.start], word_at[turn.end]
        speakers[start:end] = [turn.label_] * (end - start)
    if not any(speakers) and not doc.has_annotation("SENT_START"):
        return []
    starts = (doc.to_array("SENT_START") == 1).nonzero()[0].tolist()
    edges = {0, word_at[-1], *(word_at[i] for i in starts)}
    edges.update(i for i in range(1, len(speakers)) if speakers[i] != speakers[i - 1])
    return [Sentence(start, end, speakers[start]) for start, end in pairwise(sorted(edges))]
