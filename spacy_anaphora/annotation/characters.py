"""The individuals among a Doc's entities."""

from ..text.english import FAMILY_OF
from .entities import Entity
from .view import View


def characters_of(view: View) -> list[Entity]:
    """Those who are named or who speak, most mentioned first."""
    groups = {plural.entity.id for plural in view.plurals}
    talkers = {quotation.speaker for quotation in view.quotations}
    found = [
        entity
        for entity in view.entities
        if entity.id not in groups
        and _is_individual(entity)
        and (entity in talkers or entity.aliases or entity.speaker)
    ]
    return sorted(found, key=lambda entity: -len(entity.mentions))


def _is_individual(entity: Entity) -> bool:
    """By its pronouns, and without any by its type."""
    uses = [FAMILY_OF.get(span.text.lower()) for span in entity.mentions if len(span) == 1]
    one, other = (sum(map(uses.count, own)) for own in (("i", "he", "she"), ("it", "we", "they")))
    if one != other:
        return one > other and entity.label != "place"
    if entity.label != "person":
        return False
    is_plural = entity.main[0].lower_ == "the" and entity.main[-1].text.endswith("s")
    return not is_plural and "and" not in entity.main.text.split()
