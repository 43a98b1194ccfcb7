"""Fit the score between two entities, on documents that are cut into parts.

The parts of one document share the entities of its chains. Where a corpus says which Wikipedia
article an entity is, all its documents are linked together, and so teach who is not who.
"""

import json
import random
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from scipy import sparse
from scipy.optimize import minimize

from ...annotation.stamps import NAME_HEAD
from ...models.identity.clustering import cluster
from ...models.identity.evidence import Evidence, Identity
from ...models.identity.joining import entity_rows
from ...models.identity.likeness import core_of
from ...models.identity.profiles import Profile, Row, plain_name, profiles_of
from ...models.names.stage import find_names
from ...models.network import Network
from ..data.prepare import IDENTITIES
from .ranked import Ranked

# A document's or a part's entities, each with who it is, where that is known.
Table = list[tuple[Row, Hashable]]
# The evidence on each candidate of an entity, and whether that is the right one.
Choice = list[tuple[Evidence, bool]]
# For each document, the Wikipedia title of each entity that has one.
Titles = Mapping[str, Mapping[str, str]]

_PARTS, _LEAST_PART_MENTIONS = 3, 20
_FEW = 4
_FIRMNESS = 1.0
_LEAST_CHOICES = 500
# A corpus of this size has hardly any namesakes, so this share of its people are made some.
_NAMESAKES = 0.15
_FULL_NAMESAKES = 0.3
# Those with a whole name in common are then about so many times too frequent: the odds undo that.
_TOO_MANY_NAMESAKES = 3


def fit_identity(network: Network, documents: Sequence[Ranked], data: Path) -> None:
    """If the weights have a name head, and the folder says who is who across documents."""
    if NAME_HEAD in network.layers and (data / IDENTITIES).exists():
        titles = json.loads((data / IDENTITIES).read_bytes())
        tables = {own.key.name: tables_of(network, own, titles) for own in documents}
        choices = [choice for world in worlds(tables, titles) for choice in _choices(world)]
        if len(choices) >= _LEAST_CHOICES:
            network.calibration.identity = fit_choices(choices)


@torch.no_grad()
def tables_of(network: Network, document: Ranked, titles: Titles) -> list[Table]:
    """Of the whole document, and then of each of its parts."""
    decisions, name = document.decisions, document.key.name
    (wordings,) = find_names(network.layers[NAME_HEAD], [(document.passage, decisions)])
    owners, size = _owners(document), len(decisions)
    count = min(_PARTS, max(size // _LEAST_PART_MENTIONS, 2))
    parts = [range(*own) for own in pairwise(size * i // count for i in range(count + 1))]
    tables: list[Table] = []
    for part in (range(size), *parts):
        votes: dict[int | None, Counter[str]] = {}
        for i in part:
            if i in owners and i in wordings and wordings[i].name:
                votes.setdefault(decisions[i].cluster, Counter())[owners[i]] += 1
        usual = {entity: own.most_common(1)[0][0] for entity, own in votes.items()}
        who = {entity: titles.get(name, {}).get(own, (name, own)) for entity, own in usual.items()}
        rows = entity_rows(document.passage, decisions, wordings, part)
        tables.append([(row, who.get(row.id)) for row in rows])
    return tables


def worlds(tables: Mapping[str, list[Table]], titles: Titles) -> Iterator[list[Table]]:
    """The sets of tables that are linked together."""
    people: list[Table] = []
    for name, (whole, *parts) in tables.items():
        yield [whole]
        if name not in titles:
            yield parts
            known = {who: _first_and_last(row) for row, who in whole if who}
            people += [[(row, known.get(who)) for row, who in part] for part in parts]
    yield _with_namesakes(people, random.Random(0))
    corpus = [part for name, own in tables.items() if name in titles for part in own[1:]]
    yield _with_namesakes(corpus, random.Random(0))
    # The clusters that a user gives may have no types.
    untyped = [[(row._replace(label=None), who) for row, who in table] for table in corpus]
    yield untyped
    # In texts of a sentence or two, the names are all there is to go by.
    yield [table[i : i + _FEW] for table in corpus for i in range(0, len(table), _FEW)]


def fit_choices(choices: Sequence[Choice]) -> dict[str, float]:
    """Softmax regression over each entity's candidates and a new identity, whose score is 0."""
    candidates = [candidate for choice in choices for candidate in choice]
    names = sorted({name for evidence, _ in candidates for name, _ in evidence})
    columns = {name: column for column, name in enumerate(names)}
    cells = [(v, i, columns[n]) for i, (own, _) in enumerate(candidates) for n, v in own]
    values, *places = zip(*cells, strict=True)
    table = sparse.csr_array((values, places), (len(candidates), len(names)))
    right = np.array([is_right for _, is_right in candidates], float)
    owner = np.repeat(np.arange(len(choices)), list(map(len, choices)))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = table @ weights
        odds = np.exp(scores)
        totals = 1 + np.bincount(owner, odds)
        value = np.log(totals).sum() - right @ scores + _FIRMNESS * weights @ weights / 2
        return value, table.T @ (odds / totals[owner] - right) + _FIRMNESS * weights

    fitted = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    fitted[np.array(names) == "whole of a person"] += np.log(_TOO_MANY_NAMESAKES)
    return {
        name: round(float(x), 2) for name, x in zip(names, fitted, strict=True) if abs(x) > 0.02
    }


def _choices(world: Sequence[Table]) -> list[Choice]:
    """Those that the clustering meets when each earlier one was right."""
    truth: dict[Profile, Hashable] = {}
    for table in world:
        who = {row.id: own for row, own in table if own is not None}
        profiles = profiles_of([row for row, _ in table])
        truth |= {profile: who[profile.id] for profile in profiles if profile.id in who}
    choices: list[Choice] = []

    def is_untitled_twin(profile: Profile, identity: Identity) -> bool:
        """Not every thing has been given its title, so two of one name may be one all the same."""
        first = identity.members[0]
        is_titled = all(isinstance(truth[own], str) for own in (profile, first))
        is_twin = profile.names[0] == first.names[0] and profile.setting is not first.setting
        return is_twin and not (is_titled or profile.has_article or profile.kind == "person")

    def choose(
        profile: Profile, candidates: list[Identity], evidence: list[Evidence]
    ) -> tuple[Identity, float] | None:
        right = [own for own in candidates if truth[own.members[0]] == truth[profile]]
        # Of two parts of one identity, neither is a wrong choice.
        unsure = [
            *right[1:],
            *(own for own in candidates if own not in right and is_untitled_twin(profile, own)),
        ]
        pairs = zip(candidates, evidence, strict=True)
        choices.append([(own, other in right) for other, own in pairs if other not in unsure])
        return (right[0], 1.0) if right else None

    cluster(list(truth), choose)
    return [choice for choice in choices if choice]


def _owners(document: Ranked) -> dict[int, str]:
    """The key's entity for each decision: by its bounds, or else by its first word and its head."""
    spans = {
        (m.start, m.end): entity.id for entity in document.key.entities for m in entity.mentions
    }
    at, found = document.key_words, {}
    for i, decision in enumerate(document.decisions):
        start, end = at[decision.bounds[0]], at[decision.bounds[1] - 1] + 1
        ends = [end, end - 1, end + 1] if decision.head == decision.bounds[1] - 2 else [end]
        ends += [at[decision.head] + 1, at[decision.head] + 2]
        if owner := next((spans[start, own] for own in ends if (start, own) in spans), None):
            found[i] = owner
    return found


def _first_and_last(row: Row) -> Hashable:
    """Where no corpus says who someone is, a full name stands for one person in all documents."""
    words = core_of(plain_name(row.aliases[0])) if row.aliases and row.label == "person" else ()
    return (words[0], words[-1]) if len(words) > 1 else None


def _with_namesakes(corpus: Sequence[Table], chance: random.Random) -> list[Table]:
    """Some people get another's surname, and some of those the first name too."""
    people = {
        who: row.aliases[0].split()
        for table in corpus
        for row, who in table
        if who and row.label == "person" and row.aliases and row.aliases[0].count(" ") == 1
    }
    names, renamed = list(people.values()), {}
    for who in chance.sample(list(people), int(_NAMESAKES * len(people))):
        pairs = list(zip(people[who], chance.choice(names), strict=True))
        renamed[who] = dict(pairs[chance.random() > _FULL_NAMESAKES :])

    def moved(row: Row, words: Mapping[str, str]) -> Row:
        aliases = [" ".join(words.get(word, word) for word in own.split()) for own in row.aliases]
        return row._replace(aliases=aliases)

    return [[(moved(row, renamed.get(who, {})), who) for row, who in table] for table in corpus]
