"""The user's own mentions and clusters, which the ranker neither drops nor regroups."""

from collections.abc import Iterable

from spacy.tokens import Span

from ..annotation.stamps import MENTIONS, NON_REFERRING, cluster_keys, is_given
from ..models.ranker.decode import Decision, Role
from ..text.reading import Reading
from ..text.words import Bounds


class Given:
    """Build it after the ranker's earlier results are removed."""

    def __init__(self, reading: Reading) -> None:
        doc = reading.doc
        self._reading = reading
        keys = cluster_keys(doc)
        self.last_cluster = max(keys, default=0)
        self.clustered = {(s.start, s.end): s for key in keys.values() for s in doc.spans[key]}
        # A list of mentions is taken to be complete; clusters lack their singletons.
        self._closed = is_given(doc, MENTIONS)
        self._mentions: dict[Bounds, list[Span]] = {}
        for span in {(s.start, s.end): s for s in doc.spans.get(MENTIONS, ())}.values():
            if bounds := reading.bounds(span):
                self._mentions.setdefault(bounds, []).append(span)
        self._clustered = self._bounds(self.clustered.values())
        self._non_referring = self._bounds(doc.spans.get(NON_REFERRING, ()))

    def _bounds(self, spans: Iterable[Span]) -> set[Bounds]:
        return {bounds for span in spans if (bounds := self._reading.bounds(span))}

    def roles(self, candidates: Iterable[Span]) -> dict[Bounds, Role]:
        """Every span for the ranker to look at."""
        role = Role.NOT_REFERRING if self._closed else Role.FREE
        roles = dict.fromkeys(self._bounds(candidates) - self._non_referring, role)
        return roles | dict.fromkeys([*self._mentions, *self._clustered], Role.REFERRING)

    def additions(self, decisions: list[Decision]) -> list[Decision]:
        """The mentions whose entities are the ranker's to say."""
        if self._closed and self.clustered:
            return []
        # A span with the head of a given mention is that mention, with other boundaries.
        heads = {decision.head for decision in decisions if decision.bounds in self._clustered}
        return [
            decision
            for decision in decisions
            if decision.cluster is not None
            and decision.bounds not in self._clustered
            and (decision.head not in heads or self._is_coordination(decision.bounds))
        ]

    def spans_of(self, bounds: Bounds) -> list[Span]:
        return self._mentions.get(bounds) or [self._reading.span(bounds)]

    def _is_coordination(self, bounds: Bounds) -> bool:
        return "and" in self._reading.text.words[slice(*bounds)]
