"""The other anaphora pipes of the pipeline that a pipe is in now."""

from typing import Any

from spacy.language import Language


class Neighbourly:
    """Reads them from the pipeline that made the pipe, unless it was last linked into another.

    spaCy does not tell a pipe that it has been sourced. But after each change to a pipeline, it
    resets `listener_map` and calls `find_listeners` with each later pipe, on all pipes that have
    the interface of a `Tok2Vec`. No layer listens to ours.
    """

    listeners: tuple[()] = ()
    listening_components: tuple[()] = ()

    def __init__(self, nlp: Language) -> None:
        self._home = nlp
        # The enabled pipes at the last linking: where that was, and at home.
        self._linked: list[Any] = []
        self._at_home: list[Any] = []
        self._offered: list[Any] = []

    @property
    def is_sourced(self) -> bool:
        return self._linked != self._at_home

    def neighbours(self, *, enabled: bool = False) -> list[Any]:
        """In order, with this pipe among them. Disabled pipes count, unless `enabled`."""
        pipes = self._linked if self.is_sourced else anaphora_pipes(self._home, enabled=enabled)
        return pipes if self in pipes else [*pipes, self]

    def on_linking(self) -> None:
        raise NotImplementedError

    @property
    def listener_map(self) -> dict[str, Any]:
        return {}

    @listener_map.setter
    def listener_map(self, empty: dict[str, Any]) -> None:
        self._linked, self._offered = self._offered or [self], []
        self._at_home = anaphora_pipes(self._home, enabled=True)
        self.on_linking()

    def find_listeners(self, component: Any) -> None:
        if isinstance(component, Neighbourly) and component not in self._linked:
            self._linked.append(component)
            component._offered = self._linked

    def add_listener(self, listener: Any, component_name: str) -> None:
        raise ValueError("An anaphora pipe has no output for a listener.")

    def remove_listener(self, listener: Any, component_name: str) -> bool:
        return False


def anaphora_pipes(nlp: Language, *, enabled: bool = False) -> list[Any]:
    return [
        pipe
        for _, pipe in (nlp.pipeline if enabled else nlp.components)
        if isinstance(pipe, Neighbourly)
    ]
