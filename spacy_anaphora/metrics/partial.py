"""A response cut down to what a partly annotated key can judge."""

from dataclasses import replace

from ..records import Document, Entity, Mention
from .matching import match_mentions


def within_key(key: Document, response: Document, match: str) -> Document:
    """Without the spans that the key does not mark, which may be right."""
    marked = [mention for entity in key.entities for mention in entity.mentions]
    marked += [item.mention for item in key.non_referring]
    found = [mention for entity in response.entities for mention in entity.mentions]
    found += [item.mention for item in response.non_referring]
    matched = match_mentions(dict(enumerate(marked)), dict(enumerate(found)), match, key.words)
    judged: set[Mention] = {found[number] for number in matched}
    groups = [group for group in response.groups if group.anaphor in judged]
    # A marked anaphor's members are all marked, so one that is not is a mistake, and stays.
    members = {member for group in groups for member in group.members}
    entities = []
    for entity in response.entities:
        mentions = [mention for mention in entity.mentions if mention in judged]
        if mentions or entity.id in members:
            entities.append(Entity(entity.id, mentions or entity.mentions[:1]))
    non_referring = [item for item in response.non_referring if item.mention in judged]
    return replace(response, entities=entities, groups=groups, non_referring=non_referring)
