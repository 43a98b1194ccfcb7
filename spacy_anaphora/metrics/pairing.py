"""Find each key document's response, and refuse corpora that differ."""

import logging
import re
from collections import defaultdict, deque
from collections.abc import Sequence
from pathlib import Path

from ..escaping import one_line
from ..records import Document
from .locations import first_difference, locate
from .projection import project_response

_logger = logging.getLogger(__name__)


def pair_responses(
    keys: Sequence[Document], responses: Sequence[Document], words: str = "same"
) -> list[Document]:
    """The responses in the keys' order, found by name, or by position where there are no names.

    `words` is "same", "count" to compare only how many there are, or "project".
    """
    _require_clusters(keys, "key")
    _require_clusters(responses, "response")
    paired = []
    for key, response in zip(keys, _by_name(keys, responses), strict=True):
        if words == "project":
            response = project_response(key, response)
        else:
            _check_words(key, response, spelling=words == "same")
        paired.append(response)
    return paired


def _require_clusters(documents: Sequence[Document], side: str) -> None:
    """A header is where a file declares its clusters, so with one, having none is an answer."""
    if documents and not any(d.entities or d.non_referring or d.header for d in documents):
        raise ValueError(
            f"{documents[0].path}: the {side} has no clusters that can be recognised. JSON holds "
            'them in "entities", "clusters", "predicted_clusters" or "clusters_token_offsets", '
            "CoNLL-U in Entity=, and a DocBin in the span groups coref_clusters_N"
        )


def _is_unnamed(document: Document) -> bool:
    """A document without a name of its own is named after its file, and numbered."""
    stem = re.escape(Path(document.path).stem)
    return bool(stem and re.fullmatch(rf"{stem}(?:[-_][0-9]+)?", document.name))


def _by_name(keys: Sequence[Document], responses: Sequence[Document]) -> list[Document]:
    names = {key.name for key in keys}
    waiting: dict[str, deque[Document]] = defaultdict(deque)
    for response in responses:
        # e2e-coref adds the part's number to every name.
        spellings = (response.name, response.name.removesuffix("_0"), response.name + "_0")
        waiting[next((n for n in spellings if n in names), response.name)].append(response)
    found = [waiting[key.name].popleft() if waiting[key.name] else None for key in keys]
    missing = [key for key, response in zip(keys, found, strict=True) if response is None]
    extra = [response for queue in waiting.values() for response in queue]
    problems = [
        f"{locate(documents[0])} is not in the {side}"
        + (f", nor are {len(documents) - 1} more" if documents[1:] else "")
        for documents, side in ((missing, "response"), (extra, "key"))
        if documents
    ]
    if problems:
        is_unnamed = all(map(_is_unnamed, keys)) or all(map(_is_unnamed, responses))
        if is_unnamed and len(keys) == len(responses):
            return list(responses)
        raise ValueError("; ".join(problems))
    return [response for response in found if response is not None]


def _only_fillers_differ(key: Document, wanted: list[str], given: list[str]) -> bool:
    """The CoNLL-2012 scorer never reads words, and its users respell those outside mentions."""
    if key.format != "conll2012":
        return False
    mentions = (mention for entity in key.entities for mention in entity.mentions)
    return all(wanted[m.start : m.end] == given[m.start : m.end] for m in mentions)


def _check_words(key: Document, response: Document, *, spelling: bool) -> None:
    wanted, given = ([word.form for word in document.words] for document in (key, response))
    same_count = len(wanted) == len(given)
    if wanted == given or (same_count and not spelling):
        return
    if same_count and _only_fillers_differ(key, wanted, given):
        at = first_difference(wanted, given)
        _logger.warning(
            "warning: %s: the response has %r where the key has %r; as no such word is in a key "
            "mention, words are paired by position",
            *(one_line(locate(response, at)), given[at][:40], wanted[at][:40]),
        )
        return
    at = first_difference(wanted, given)
    ours, theirs = (repr(forms[at][:40]) if forms[at:] else "no word" for forms in (given, wanted))
    message = f"{locate(response, at)}: the response has {ours} where the key has {theirs}"
    message += f" ({locate(key, at)})"
    if "".join("".join(wanted).split()) == "".join("".join(given).split()):
        message += "; only the tokenisation differs, so --project can align them"
    elif same_count:
        message += "; --ignore-spelling pairs the words by position"
    raise ValueError(message)
