"""An entity without its Doc."""

from spacy.tokens import Span

from .entities import Entity


class DetachedEntity(Entity):
    """What a pickle can keep of an entity: all but its mentions, which need the whole Doc."""

    _names: tuple[str | None, list[str], list[str]]

    def __init__(self, entity: Entity) -> None:
        super().__init__(entity.id, [], [], entity.label)
        names = entity.name, entity.aliases, entity.roles
        vars(self).update(speaker=entity.speaker, _names=names)

    @property
    def main(self) -> Span:
        raise ValueError("A pickled Chunk's entities have their names, but no mentions.")

    @property
    def name(self) -> str | None:
        return self._names[0]

    @property
    def aliases(self) -> list[str]:
        return list(self._names[1])

    @property
    def roles(self) -> list[str]:
        return list(self._names[2])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, DetachedEntity) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.id, self.name))

    def __repr__(self) -> str:
        return f"Entity(id={self.id}, name={self.name!r})"
