"""Find each key document's response, and refuse corpora that differ."""

import logging
from collections import defaultdict, deque
from collections.abc import Sequence
from pathlib import Path

from ..records import Document
from .locations import first_difference, locate
from .projection import project_response

_logger = logging.getLogger(__name__)


def pair_responses(
    keys: Sequence[Document], responses: Sequence[Document], words: str = "same"
) -> list[Document]:
    """The responses in the keys' order, found by name.

    `words` is "same", "count" to compare only how many there are, or "project".
    """
    paired = []
    for key, response in zip(keys, _by_name(keys, responses), strict=True):
        if words == "project":
            response = project_response(key, response)
        else:
            _check_words(key, response, spelling=words == "same")
        paired.append(response)
    return paired


def _by_name(keys: Sequence[Document], responses: Sequence[Document]) -> list[Document]:
    # A document without a name of its own is named after its file, and two files must differ.
    named_by_file = any(d.name == Path(d.path).stem for d in (*keys, *responses))
    if len(keys) == len(responses) == 1 and named_by_file:
        return list(responses)
    waiting: dict[str, deque[Document]] = defaultdict(deque)
    for response in responses:
        waiting[response.name].append(response)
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
            *(locate(response, at), given[at][:40], wanted[at][:40]),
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
