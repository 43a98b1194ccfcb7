"""Keep two names apart when only a quotation's "I" or "you" lies between them.

The ranker links those words before it is known who speaks, and they change hands at every turn.
"""

from ...text.names import Name, are_related, has_pet_form, name_from
from ...text.words import Text
from ..decisions import Decision, follow_link, pronoun_of


def cut_bridges(text: Text, decisions: list[Decision]) -> None:
    """Changes the `decisions`, whose clusters must be those of the ranker's own links."""
    # The narration's names so far, each with its latest mention.
    named: dict[Name, int] = {}
    for i, mention in enumerate(decisions):
        follow_link(decisions, i)
        if mention.cluster is None or not mention.is_name or text.quotations[mention.head]:
            continue
        name = name_from(" ".join(text.words[slice(*mention.bounds)]))
        if mention.antecedent is not None and _is_quoted_party(text, decisions[mention.antecedent]):
            others = [own for own, j in named.items() if decisions[j].cluster == mention.cluster]
            if others and not any(are_related(name, o) or has_pet_form(name, o) for o in others):
                mention.antecedent, mention.links = named.get(name), ()
                mention.probability = max(mention.probability, 1 - mention.probability)
                follow_link(decisions, i)
        named[name] = i


def _is_quoted_party(text: Text, mention: Decision) -> bool:
    return pronoun_of(text, mention) in ("i", "you") and text.quotations[mention.bounds[0]] > 0
