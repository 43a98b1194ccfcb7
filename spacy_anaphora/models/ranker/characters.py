"""Keep each named character one entity through a text that the ranker cannot see whole.

Over a novel, one wrong link would merge two characters for good, and one missed link would divide
one. So the ranker's chains are cut at every name, and the pieces are joined again by name.
"""

from collections import Counter

from ...text.english import word_set
from ...text.words import Text
from .choice import Decision
from .names import Character, Name, NameReader, merge_aliases, name_the_narrator

# Up to about here, the ranker sees every earlier mention, and its own decisions are better.
_LEAST_MENTIONS = 800
_PRONOUNS = {
    **dict.fromkeys(word_set("you your yours yourself"), "you"),
    **dict.fromkeys(word_set("he him his himself"), "he"),
    **dict.fromkeys(word_set("she her hers herself"), "she"),
}


def join_characters(text: Text, decisions: list[Decision], threshold: float) -> None:
    if len(decisions) < _LEAST_MENTIONS:
        return
    reader = NameReader(text)
    names = {
        i: name
        for i, decision in enumerate(decisions)
        if decision.cluster is not None and (name := reader.name_of(decision))
    }
    # Each mention's anchor: the nearest name up its chain of antecedents, or the chain's start.
    anchors: list[int] = []
    for i, decision in enumerate(decisions):
        antecedent = decision.antecedent
        anchors.append(i if i in names or antecedent is None else anchors[antecedent])
    sources = {i: anchors[a] for i in names if (a := decisions[i].antecedent) is not None}

    characters = _characters(text, decisions, names, anchors)
    links = Counter((names[i], names[source]) for i, source in sources.items() if source in names)
    merge_aliases(characters, links)
    name_the_narrator(characters, len(text))
    owners = {i: characters[name] for i, name in names.items()}

    # A join by name is as sure as the ranker is, where it links these names, to agree with it.
    agreed = Counter(o for i, o in owners.items() if owners.get(sources.get(i, -1)) is o)
    judged = Counter(o for i, o in owners.items() if sources.get(i) in owners)
    sureness = {owner: (agreed[owner] + 3) / (judged[owner] + 4) for owner in set(owners.values())}
    owners = {i: owner for i, owner in owners.items() if sureness[owner] >= threshold}

    # A chain that starts without a name ("a stranger") goes to the names that link to it.
    claims: dict[int, Counter[Character]] = {}
    for i, source in sources.items():
        if i in owners and source not in names:
            claims.setdefault(source, Counter())[owners[i]] += 1
    owners |= {source: claim.most_common(1)[0][0] for source, claim in claims.items()}

    firsts: dict[Character, int] = {}
    for i, decision in enumerate(decisions):
        if i in owners:
            decision.cluster = firsts.setdefault(owners[i], i)
            if decision.cluster != i and owners.get(sources.get(i, -1)) is not owners[i]:
                decision.probability = sureness[owners[i]]
        elif decision.antecedent is not None:
            decision.cluster = decisions[decision.antecedent].cluster


def _characters(
    text: Text, decisions: list[Decision], names: dict[int, Name], anchors: list[int]
) -> dict[Name, Character]:
    """One for each name."""
    characters = {name: Character() for name in names.values()}
    as_person = Counter(name for i, name in names.items() if decisions[i].entity_type == "person")
    for name, count in Counter(names.values()).items():
        characters[name].names[name] = count
        characters[name].is_person = 2 * as_person[name] > count
    for i, name in names.items():
        characters[name].quoted += text.quotations[decisions[i].head] > 0
    for decision, anchor in zip(decisions, anchors, strict=True):
        start, end = decision.bounds
        if (
            end - start == 1
            and anchor in names
            and (pronoun := _PRONOUNS.get(text.words[start].lower()))
        ):
            characters[names[anchor]].pronouns[pronoun] += 1
    return characters
