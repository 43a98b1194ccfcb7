"""The user's own mentions and clusters, which the ranker neither drops nor regroups."""

from collections.abc import Iterable

from ...annotation.results import Scored
from ...text.words import Bounds, text_order
from ..decisions import Decision, Role
from ..passage import Passage


class Given:
    def __init__(self, passage: Passage) -> None:
        known, self._passage = passage.known, passage
        self.clustered = {s.bounds: s for cluster in known.clusters.values() for s in cluster}
        # A list of mentions is taken to be complete; clusters lack their singletons.
        self._closed = known.mentions is not None
        self._mentions: dict[Bounds, list[Scored]] = {}
        for span in {span.bounds: span for span in known.mentions or ()}.values():
            if bounds := passage.words_of(span):
                self._mentions.setdefault(bounds, []).append(span)
        self._clustered = self._words(self.clustered.values())
        candidates = self._words(known.candidates or ()) - self._words(known.non_referring or ())
        roles = dict.fromkeys(candidates, Role.NOT_REFERRING if self._closed else Role.FREE)
        roles |= dict.fromkeys([*self._mentions, *self._clustered], Role.REFERRING)
        # Every span for the ranker to look at.
        self.roles = {bounds: roles[bounds] for bounds in sorted(roles, key=text_order)}

    def _words(self, spans: Iterable[Scored]) -> set[Bounds]:
        return {bounds for span in spans if (bounds := self._passage.words_of(span))}

    def additions(self, decisions: list[Decision]) -> list[int]:
        """The indices of the mentions whose entities are the ranker's to say."""
        if self._closed and self.clustered:
            return []
        # A span with the head of a given mention is that mention, with other boundaries.
        heads = {decision.head for decision in decisions if decision.bounds in self._clustered}
        return [
            i
            for i, decision in enumerate(decisions)
            if decision.cluster is not None
            and decision.bounds not in self._clustered
            and (decision.head not in heads or self._is_coordination(decision.bounds))
        ]

    def spans_of(self, decision: Decision) -> list[Scored]:
        """A given mention keeps its tokens."""
        own = self._passage.scored(decision.bounds, decision.probability)
        given = self._mentions.get(decision.bounds)
        return [span._replace(score=own.score) for span in given] if given else [own]

    def _is_coordination(self, bounds: Bounds) -> bool:
        return "and" in self._passage.reading.text.words[slice(*bounds)]
