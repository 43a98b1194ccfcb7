"""Small documents for the tests of the metrics."""

from spacy_anaphora.records import Document, Entity, Group, Mention, NonReferring, Word


def span(place):
    """A word index, a (start, end) pair, or a Mention."""
    if isinstance(place, Mention):
        return place
    return Mention(place, place + 1) if isinstance(place, int) else Mention(*place)


def document(entities, groups=None, *, text=None, kind="split", non_referring=None, name="d"):
    """`entities` maps ids to places, and `groups` maps ids to their members' ids."""
    forms = ["w"] * 40 if text is None else text.split()
    return Document(
        name,
        [Word(form) for form in forms],
        entities=[Entity(id_, [span(p) for p in places]) for id_, places in entities.items()],
        groups=[
            Group(id_, tuple(members), span(entities[id_][0]), kind)
            for id_, members in (groups or {}).items()
        ],
        non_referring=[NonReferring(span(p), label) for p, label in (non_referring or {}).items()],
    )


def random_document(rng, *, plurals=True):
    entities = {}
    for index in rng.sample(range(16), rng.randint(6, 14)):
        entities.setdefault(rng.choice("abcdefg"), []).append(index)
    groups = {}
    if plurals and len(entities) > 3:
        for plural in rng.sample(sorted(entities), 2):
            groups[plural] = rng.sample(sorted(entities.keys() - {plural}), rng.randint(2, 3))
    return document(entities, groups)


def leaves(tree, path=()):
    if not isinstance(tree, dict):
        return {path: tree}
    return {
        name: leaf
        for step, branch in tree.items()
        for name, leaf in leaves(branch, (*path, step)).items()
    }
