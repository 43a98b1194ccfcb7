"""Count what a document holds and a format does not.

Losses that depend on how mentions lie, such as crossing brackets, are counted by the writers.
"""

from collections import Counter

from ..records import Document, Scheme
from .conll2012.names import genre_of
from .conll2012.reader import BLANK, LEMMA, SPEAKER
from .errors import warn
from .pruning import marked_mentions
from .ud_blocks import parse_comment, sentence_id, sentences_of

_UD = {"conllu", "conllua"}
_RICH = {*_UD, "jsonl"}
# The attribute of a Word or a Mention, its name in the warning, and the formats that hold it.
_OF_WORDS = [
    ("lemma", "lemmas", {*_RICH, "conll2012"}),
    ("upos", "UPOS tags", _RICH),
    ("xpos", "XPOS tags", {*_RICH, "conll2012"}),
    ("feats", "morphological features", _RICH),
    ("head", "dependency heads", _RICH),
    ("deprel", "dependency relations", _RICH),
    ("deps", "enhanced dependencies", _UD),
    ("misc", "MISC cells", _UD),
    ("parse", "parse bits", {"conll2012", "jsonl"}),
]
_OF_MENTIONS = [
    ("label", "labels of mentions", _RICH),
    ("head", "heads of mentions", _RICH),
    ("minimum", "Min spans", _RICH),
]
# These repeat what the records hold, or are ids.
_REDUNDANT_ATTRIBUTES = {"EntityID", "MarkableID", "ElementOf", "minspan"}
_REDUNDANT_COMMENTS = {"text", "speaker", "meta::genre"}


def count_losses(document: Document, format: str) -> Counter[str]:
    losses = _count_annotation(document, format) + _count_text(document, format)
    if document.format != format:
        losses += _count_native(document, format)
    return losses


def inventory(document: Document) -> Counter[str]:
    """Everything that a format might drop. The difference of two is what a conversion lost."""
    mentions = [mention for entity in document.entities for mention in entity.mentions]
    held = count_losses(document, "none")
    held["mentions"] = len(mentions)
    held["gaps in discontinuous mentions"] = sum(bool(mention.parts) for mention in mentions)
    held["sentences"] = len(document.sentences)
    return held


def warn_of_losses(losses: Counter[str], format: str) -> None:
    """Log the one warning that a write may give."""
    if dropped := ", ".join(f"{name} ({count:,})" for name, count in (+losses).items()):
        warn("dropped what %s cannot hold: %s", format, dropped)


def _count_annotation(document: Document, format: str) -> Counter[str]:
    losses: Counter[str] = Counter()
    for group in document.groups:
        if format != "jsonl" and (group.kind != "split" or format not in _UD):
            losses[f"{group.kind} groups"] += 1
        elif format != "jsonl":
            losses["members of groups who only speak"] += len(group.speakers)
    if format not in ("conllua", "jsonl"):
        losses["non-referring expressions"] = len(document.non_referring)
    mentions = [mention for _, mention in marked_mentions(document)]
    for attribute, name, formats in _OF_MENTIONS:
        if format not in formats:
            losses[name] = sum(getattr(m, attribute) not in ("", None) for m in mentions)
    if format != "jsonl":
        losses["annotation schemes"] = document.scheme != Scheme()
    if format not in _RICH:
        losses["marks of partial annotation"] = document.partial
        losses["genres"] = document.genre not in ("", genre_of(document.name))
    return losses


def _count_text(document: Document, format: str) -> Counter[str]:
    losses: Counter[str] = Counter()
    words = document.words
    for attribute, name, formats in _OF_WORDS:
        if format not in formats:
            losses[name] = sum(getattr(word, attribute) not in ("", None) for word in words)
    if format in _UD:
        losses["dependency heads"] = sum(
            word.head is not None and not sentence.start <= word.head < sentence.end
            for sentence in sentences_of(document)
            for word in words[sentence.start : sentence.end]
        )
    if format not in _RICH:
        spaces = sum(word.space != " " for word in words[:-1])
        losses["spacing of words"] = spaces + bool(document.leading_space)
    if format != "conllu":
        losses["multiword tokens"] = len(document.multiword_tokens)
    if format not in _UD:
        losses["empty nodes"] = len(document.empty_nodes)
    return losses


def _count_native(document: Document, format: str) -> Counter[str]:
    """What is kept only to be written back in the format that it came in."""
    losses: Counter[str] = Counter()
    losses["attributes of mentions"] = sum(
        key not in _REDUNDANT_ATTRIBUTES
        and (key, value) not in (("SemType", "dn"), ("SemType", "do"))
        for _, mention in marked_mentions(document)
        for key, value in mention.attributes
    )
    if document.format or format != "jsonl":
        losses["other JSON fields"] = len(document.extra)
    for number, sentence in enumerate(sentences_of(document), 1):
        for word in document.words[sentence.start : sentence.end]:
            cells = word.columns
            if document.format == "conll2012":
                speaker = [c for c in cells[SPEAKER : SPEAKER + 1] if c != sentence.speaker]
                cells = (*cells[LEMMA + 1 : SPEAKER], *speaker, *cells[SPEAKER + 1 :])
            losses["cells of other columns"] += sum(cell not in BLANK for cell in cells)
        if format not in _UD:
            comments = sentence.comments + (document.comments if number == 1 else ())
            losses["comments"] += sum(
                key not in _REDUNDANT_COMMENTS and value != sentence_id(document, number)
                for key, value in map(parse_comment, comments)
            )
    return losses
