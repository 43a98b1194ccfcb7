"""The causes of mention errors that SPLICE (Zhu et al. 2024, table 5) names."""

from collections import defaultdict
from itertools import accumulate

from ..records import Document, Mention
from ..text.english import word_set
from ..text.words import Bounds
from .error_analysis import Mistake
from .mentions import find_head
from .syntax import Syntax

CAUSES = ("nested", "attachment", "verbal", "punctuation", "relative_clause", "generic")

_GENERIC_DETERMINERS = word_set("no any every each")
_BARE_MODIFIERS = word_set("JJ JJR JJS ADJ NN NNS NNP VBG VBN HYPH")
_STOPS = frozenset(".,;:!?")


class CauseFinder:
    """For one document. An error has the first cause that fits it, or none."""

    def __init__(self, key: Document, response: Document, syntax: Syntax) -> None:
        self._words, self._syntax = key.words, syntax
        self._key_mentions: defaultdict[int, list[Mention]] = defaultdict(list)
        for mention in _mentions(key):
            self._key_mentions[mention.start].append(mention)
        marked = {(m.start, m.end) for m in (*_mentions(key), *_mentions(response))}
        # The furthest end of the spans that start at each word, and of those that start before it.
        self._end_at = [0] * (len(key.words) + 1)
        for start, end in marked | syntax.noun_phrases:
            self._end_at[start] = max(self._end_at[start], end)
        self._end_by = list(accumulate(self._end_at, max, initial=0))

    def cause_of(self, mistake: Mistake) -> str | None:
        mention = mistake.mention
        if mention.start == mention.end:
            return None
        if mistake.kind == "missed_mention":
            return self._verbal(mention) or self._nested(mention)
        if mistake.kind == "wrong_boundary" and mistake.other is not None:
            return self._difference(mention, mistake.other) or self._verbal(mention)
        if mistake.kind == "extra_mention":
            # It may be a second version of a mention that the response has right.
            versions = (self._difference(own, mention) for own in self._key_mentions[mention.start])
            return (
                next(filter(None, versions), None) or self._stop(mention) or self._generic(mention)
            )
        return None

    def _difference(self, first: Mention, second: Mention) -> str | None:
        if first == second or first.parts or second.parts:
            return None
        (start, end), (other_start, other_end) = self._trimmed(first), self._trimmed(second)
        if start != other_start:
            return None
        if end == other_end:
            return "punctuation"
        shorter, longer = sorted((end, other_end))
        # Where the words that only one of them has begin, with or without their punctuation.
        tail = range(shorter, self._trimmed(Mention(shorter, longer))[0] + 1)
        if self._syntax.relative_starts.intersection(tail):
            return "relative_clause"
        return "attachment" if self._syntax.prepositional_starts.intersection(tail) else None

    def _trimmed(self, mention: Mention) -> Bounds:
        """Without the punctuation at its edges."""
        spoken = [
            index
            for index in range(mention.start, mention.end)
            if any(character.isalnum() for character in self._words[index].form)
        ]
        return (spoken[0], spoken[-1] + 1) if spoken else (mention.start, mention.end)

    def _verbal(self, mention: Mention) -> str | None:
        tag = self._syntax.tags.get(find_head(mention, self._words), "")
        return "verbal" if tag.startswith("VB") else None

    def _nested(self, mention: Mention) -> str | None:
        start, end = mention.start, mention.end
        return "nested" if self._end_at[start] > end or self._end_by[start] >= end else None

    def _stop(self, mention: Mention) -> str | None:
        edges = self._words[mention.start].form, self._words[mention.end - 1].form
        return "punctuation" if _STOPS.intersection(edges) else None

    def _generic(self, mention: Mention) -> str | None:
        """Such as "no media", or a plural with no determiner, number or possessor."""
        tags, head = self._syntax.tags, find_head(mention, self._words)
        before = range(mention.start, head)
        quantified = before and self._words[mention.start].form.lower() in _GENERIC_DETERMINERS
        bare = tags.get(head) == "NNS" and all(tags.get(i) in _BARE_MODIFIERS for i in before)
        return "generic" if quantified or bare else None


def _mentions(document: Document) -> list[Mention]:
    return [mention for entity in document.entities for mention in entity.mentions]
