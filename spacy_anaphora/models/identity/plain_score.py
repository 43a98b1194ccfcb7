"""The score between the strands of a long text, for weights that have not learnt one.

Their results depend on these numbers. A fit starts from those on names, keeps their signs, and
stays near them where its data say little.
"""

from collections.abc import Mapping

ON_NAMES = {
    "any": -4.0,
    # A person's short name joins a fuller one. Other things, and pet forms, need a link too.
    "like": 6.0,
    **{f"{alike}, False": -4.0 for alike in ("first", "last", "inside", "acronym", "pet")},
    "pet, True": -2.3,
    "other type": -4.0,
    "its size": 0.5,
    **{f"full name, {title}": 5.5 for title in ("mr", "mrs", "miss", "other")},
    "title": 7.0,
    "only spoken to": 5.0,
    # Unlike names must be linked or heard again and again.
    "links": 2.6,
    "share of links": 3.0,
    "heard": 2.3,
    "share of heard": 1.5,
    "beside": -3.5,
    "apart": -0.01,
    "both narrated": -1.8,
    "two surnames": -3.0,
}
# A chain goes to a name that links to it, or from a pronoun to the last name of its gender.
_ON_CHAINS = {"any": -8.0, "links": 15.0, "he or she": 4.0, "i": 4.0, "you": 4.0, "last": 4.0}
_PLAIN_SCORE = {
    f"{side}: {piece}": weight
    for side, weights in (("name", ON_NAMES), ("chain", _ON_CHAINS))
    for piece, weight in weights.items()
}


def for_strands(weights: Mapping[str, float]) -> Mapping[str, float]:
    return weights if "chain: any" in weights else _PLAIN_SCORE
