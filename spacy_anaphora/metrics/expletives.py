"""Expletives for a key that does not mark them but has a dependency tree, as GUM does."""

from dataclasses import replace

from ..records import Document, Mention, NonReferring


def with_expletives(document: Document) -> Document:
    """Add "it" and "there" with the relation `expl`, and any "it" that is no mention.

    The entities stay as they are, so a word can be both an expletive and a mention. A document
    that already has non-referring expressions, or has no tree, comes back unchanged. In a partly
    annotated one, an unmarked "it" may well refer, so only the relation counts.
    """
    if document.non_referring or not any(word.deprel for word in document.words):
        return document
    mentions = {mention for entity in document.entities for mention in entity.mentions}
    expletives = []
    for index, word in enumerate(document.words):
        form = word.form.lower()
        if form not in ("it", "there"):
            continue
        mention = Mention(index, index + 1)
        # The tag tells the pronoun from "IT".
        unmarked = form == "it" and mention not in mentions and word.upos not in ("NOUN", "PROPN")
        if (unmarked and not document.partial) or word.deprel.partition(":")[0] == "expl":
            expletives.append(NonReferring(mention))
    return replace(document, non_referring=expletives)
