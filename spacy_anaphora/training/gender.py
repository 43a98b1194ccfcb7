"""How well women's and men's pronouns are resolved to a name or a description."""

from collections import Counter
from collections.abc import Sequence

from ..english import word_set
from ..records import Document, Mention

_GENDERS = {
    **dict.fromkeys(word_set("she her hers"), "feminine"),
    **dict.fromkeys(word_set("he him his"), "masculine"),
}
_PRONOUNS = {*_GENDERS, *word_set("herself himself i me my myself you your yourself")}


def scores_by_gender(
    keys: Sequence[Document], responses: Sequence[Document]
) -> dict[str, dict[str, float]]:
    """A pronoun is right if the nearest full mention in its predicted entity is in its key's.

    Mentions match by their last word or their first, as partial labels have boundaries of
    their own. Pronouns whose key has no full mention are left out.
    """
    counts: dict[str, Counter[str]] = {gender: Counter() for gender in _GENDERS.values()}
    for key, response in zip(keys, responses, strict=True):
        predicted = _full_mentions_by_pronoun(response)
        for pronoun, wanted in _full_mentions_by_pronoun(key).items():
            if wanted:
                own = counts[_GENDERS[key.words[pronoun].form.lower()]]
                own["pronouns"] += 1
                if found := predicted.get(pronoun):
                    nearest = min(found, key=lambda mention: abs(mention.start - pronoun))
                    own["answered"] += 1
                    own["right"] += any(_same(nearest, mention) for mention in wanted)
    return {
        gender: {
            "pronouns": own["pronouns"],
            "f1": 2 * own["right"] / (own["pronouns"] + own["answered"]),
        }
        for gender, own in counts.items()
        if own["pronouns"]
    }


def _same(a: Mention, b: Mention) -> bool:
    return a.start == b.start or a.end == b.end


def _full_mentions_by_pronoun(document: Document) -> dict[int, list[Mention]]:
    def word(mention: Mention) -> str:
        is_one = mention.end - mention.start == 1
        return document.words[mention.start].form.lower() if is_one else ""

    found = {}
    for entity in document.entities:
        full = [mention for mention in entity.mentions if word(mention) not in _PRONOUNS]
        found |= {mention.start: full for mention in entity.mentions if word(mention) in _GENDERS}
    return found
