"""Fit the score between two entities, on documents that are cut into parts.

The parts of one document share the entities of its chains. Where a corpus says which Wikipedia
article an entity is, all its documents are linked together, and so teach who is not who. Each
document is also cut into strands, as a long text is.
"""

import json
import random
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from scipy import sparse
from scipy.optimize import minimize

from ...annotation.stamps import NAME_HEAD, SPEAKER_HEAD
from ...models.identity.bridges import cut_bridges
from ...models.identity.clustering import cluster
from ...models.identity.evidence import Evidence, Identity
from ...models.identity.likeness import core_of
from ...models.identity.long_texts import strand_profiles
from ...models.identity.plain_score import ON_NAMES
from ...models.identity.profiles import Profile, Row, plain_name, profiles_of
from ...models.identity.rows import entity_rows
from ...models.identity.strands import VOICE
from ...models.names.stage import find_names
from ...models.network import Network
from ...text.names import Wording
from ..data.prepare import IDENTITIES
from .identity_labels import Owners, has_cast, mention_owners, usual_owner
from .ranked import Ranked

# A document's or a part's entities, each with who it is, where that is known.
Table = list[tuple[Row, Hashable]]
# The evidence on each candidate of an entity, and whether that is the right one.
Choice = list[tuple[Evidence, bool]]
# For each document, the Wikipedia title of each entity that has one.
Titles = Mapping[str, Mapping[str, str]]

_PARTS, _LEAST_PART_MENTIONS = 3, 20
_LEAST_STRAND_MENTIONS, _MOST_CUT_MENTIONS = 100, 5000
# The texts with a cast are few, and the only ones that are long.
_CAST_TIMES = 3
_FEW = 4
# A few books have few names, so the weights on those are held closer to the plain score.
_FIRMNESS, _NAME_FIRMNESS = 1.0, 10.0
_PRIOR = {f"name: {piece}": weight for piece, weight in ON_NAMES.items()}
_LEAST_CHOICES = 500
# A corpus of this size has hardly any namesakes, so this share of its people are made some.
_NAMESAKES = 0.15
_FULL_NAMESAKES = 0.3
# Those with a whole name in common are then about so many times too frequent: the odds undo that.
_TOO_MANY_NAMESAKES = 1.5
# A plumber and a senator of one name, in texts that share no other, are one person in about half of
# the training cases. A wrong join costs more than a missed one, so their log odds lose this much.
_CAUTION = 1.0


def fit_identity(network: Network, documents: Sequence[Ranked], data: Path) -> None:
    """If the weights have a name head, and the folder says who is who across documents."""
    if NAME_HEAD in network.layers and (data / IDENTITIES).exists():
        choices = identity_choices(network, documents, json.loads((data / IDENTITIES).read_bytes()))
        if len(choices) >= _LEAST_CHOICES:
            network.calibration.identity = fit_choices(choices)


@torch.no_grad()
def identity_choices(network: Network, documents: Iterable[Ranked], titles: Titles) -> list[Choice]:
    """Between the parts of documents, and between the strands of each one."""
    tables: dict[str, list[Table]] = {}
    choices: list[Choice] = []
    for document in documents:
        batch = [(document.passage, document.decisions)]
        (wordings,) = find_names(network.layers[NAME_HEAD], batch)
        owners, name = mention_owners(document, wordings), document.key.name
        times = _CAST_TIMES if has_cast(document) else 1
        if len(document.decisions) >= _LEAST_STRAND_MENTIONS:
            truth = _strand_truth(network, document, wordings, owners)
            # In a short text, two names that the ranker has left apart are nearly always two.
            choices += times * _choices(truth, of_names=has_cast(document))
        # A novel's parts are nothing like the documents that are linked.
        if len(document.decisions) <= _MOST_CUT_MENTIONS:
            tables[name] = tables_of(document, wordings, owners, titles.get(name, {}))
            choices += (times - 1) * _choices(_truth(tables[name][1:])) if times > 1 else ()
    return choices + [own for world in worlds(tables, titles) for own in _choices(_truth(world))]


def tables_of(
    document: Ranked, wordings: Mapping[int, Wording], owners: Owners, titles: Mapping[str, str]
) -> list[Table]:
    """Of the whole document, and then of each of its parts."""
    decisions, name, size = document.decisions, document.key.name, len(document.decisions)
    count = min(_PARTS, max(size // _LEAST_PART_MENTIONS, 2))
    parts = [range(*own) for own in pairwise(size * i // count for i in range(count + 1))]
    tables: list[Table] = []
    for part in (range(size), *parts):
        named: dict[int | None, list[int]] = {}
        for i in part:
            if i in owners and i in wordings and wordings[i].name:
                named.setdefault(decisions[i].cluster, []).append(i)
        usual = {entity: usual_owner(owners, own) for entity, own in named.items()}
        who = {entity: titles.get(own, (name, own)) for entity, own in usual.items()}
        rows = entity_rows(document.passage, decisions, wordings, part)
        tables.append([(row, who.get(row.id)) for row in rows])
    return tables


def _strand_truth(
    network: Network, document: Ranked, wordings: Mapping[int, Wording], owners: Owners
) -> dict[Profile, Hashable]:
    """The document is cut as a long text is, whatever its length."""
    passage, decisions = document.passage, list(map(copy, document.decisions))
    cut_bridges(passage.reading.text, decisions)
    truth: dict[Profile, Hashable] = {}
    speaker_head = network.layers.get(SPEAKER_HEAD)
    for profile in strand_profiles(speaker_head, passage, decisions, wordings, 0):
        assert profile.strand is not None
        own = profile.strand.mentions
        named = [i for i in own if decisions[i].is_name and profile.strand.form != VOICE]
        if who := usual_owner(owners, named if profile.names and named else own):
            truth[profile] = who
    return truth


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
    prior = np.array([_PRIOR.get(name, 0) for name in names])
    firmness = np.array([_NAME_FIRMNESS if n.startswith("name:") else _FIRMNESS for n in names])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores, drift = table @ weights, weights - prior
        odds = np.exp(scores)
        totals = 1 + np.bincount(owner, odds)
        value = np.log(totals).sum() - right @ scores + firmness * drift @ drift / 2
        return value, table.T @ (odds / totals[owner] - right) + firmness * drift

    bounds = [(0 if own > 0 else None, 0 if own < 0 else None) for own in prior]
    fitted = minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=bounds).x
    fitted[np.array(names) == "whole of a person"] += np.log(_TOO_MANY_NAMESAKES)
    fitted[np.array(names) == "other roles among strangers, True"] -= _CAUTION
    return {
        name: round(float(x), 2) for name, x in zip(names, fitted, strict=True) if abs(x) > 0.02
    }


def _truth(world: Sequence[Table]) -> dict[Profile, Hashable]:
    truth: dict[Profile, Hashable] = {}
    for table in world:
        who = {row.id: own for row, own in table if own is not None}
        profiles = profiles_of([row for row, _ in table])
        truth |= {profile: who[profile.id] for profile in profiles if profile.id in who}
    return truth


def _choices(truth: Mapping[Profile, Hashable], *, of_names: bool = True) -> list[Choice]:
    """Those that the clustering meets when each earlier one was right."""
    choices: list[Choice] = []

    def is_untitled_twin(profile: Profile, identity: Identity) -> bool:
        """Not every thing has been given its title, so two of one name may be one all the same."""
        first = identity.members[0]
        is_titled = all(isinstance(truth[own], str) for own in (profile, first))
        is_twin = profile.setting is not first.setting and profile.names[0] == first.names[0]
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
        if of_names or not profile.names:
            choices.append([(own, other in right) for other, own in pairs if other not in unsure])
        return (right[0], 1.0) if right else None

    cluster(list(truth), choose)
    return [choice for choice in choices if choice]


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
