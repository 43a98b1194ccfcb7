"""Put a system's output in the place of a corpus's own annotation."""

from collections import Counter
from dataclasses import replace
from itertools import zip_longest

from ..records import Document, Mention
from .errors import FormatError, quote
from .mentions import tree_head
from .pruning import map_mentions, marked_mentions


def with_predictions(original: Document, predicted: Document) -> Document:
    """A copy of `original` with the entities, groups and non-referring spans of `predicted`.

    The two must have the same words. Columns and comments stay, except for CoNLL-U's `Bridge`,
    which names the entities that are replaced.
    """
    _check_words(original, predicted)
    # CoNLL-UA's other columns point at markables, so a span that was found keeps its id.
    markable_ids = {
        mention: (pair,)
        for _, mention in marked_mentions(original)
        for pair in mention.attributes
        if pair[0] == "MarkableID"
    }

    def adopt(_: str | None, mention: Mention) -> Mention:
        head = tree_head(original.words, mention.pieces) if mention.head is None else mention.head
        return replace(mention, head=head, attributes=markable_ids.get(mention, ()))

    predicted = map_mentions(predicted, adopt, Counter())
    return replace(
        original,
        words=[replace(word, misc=_without_bridge(word.misc)) for word in original.words],
        empty_nodes=[
            replace(
                node,
                columns=(*node.columns[:9], _without_bridge(node.columns[9]), *node.columns[10:]),
            )
            for node in original.empty_nodes
        ],
        entities=predicted.entities,
        groups=predicted.groups,
        non_referring=predicted.non_referring,
        partial=False,
        # The corpus's own order of fields may have no place for heads.
        header="" if original.format == "conllu" else original.header,
    )


def _check_words(original: Document, predicted: Document) -> None:
    for index, pair in enumerate(zip_longest(original.words, predicted.words)):
        old, new = (quote(word.form) if word else "missing" for word in pair)
        if None in pair or pair[0].form != pair[1].form:
            cause = f"word {index} of {quote(original.name)} is {old}, but {new} in the prediction"
            if original.path:
                raise FormatError(original.path, pair[0].line if pair[0] else 0, cause)
            raise ValueError(cause)


def _without_bridge(misc: str) -> str:
    return "|".join(item for item in misc.split("|") if not item.startswith("Bridge="))
