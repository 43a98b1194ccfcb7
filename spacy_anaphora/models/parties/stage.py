"""Find each pronoun's party, for a batch of texts."""

from collections.abc import Iterator, Mapping, Sequence

import torch
from torch import Tensor

from ...annotation.stamps import PARTY_HEAD, RANKER
from ...text.counts import SEVERAL
from ..heads import Mentions
from ..layers import rows
from ..network import Network
from ..packing import Pack, packs
from ..ranker.described import described
from .cast import Person
from .features import PartyTables, party_tables
from .party import Party

_PACK_SPANS = 4096
_LEAST_SHARE = 0.02


def find_parties(
    network: Network,
    batch: Sequence[Mentions],
    pronouns: Sequence[Mapping[int, int]],
    reduced: bool,
) -> list[dict[int, Party]]:
    """For each text's `party_pronouns`, by index."""
    found = []
    for vectors, tables, people in described_pronouns(network, batch, pronouns, reduced):
        groups, marginals = network.layer(PARTY_HEAD).predict((vectors, tables))
        sizes = tables.counts * (tables.counts > SEVERAL)
        columns = groups, marginals, tables.candidates, tables.speakers, tables.is_we, sizes
        for group, shares, candidates, speaker, is_we, size in zip(
            *(column.tolist() for column in columns), strict=True
        ):
            own = zip((speaker, *candidates), (is_we, *shares), strict=True)
            scores = {people[i]: group * p for i, p in own if group and i and p > _LEAST_SHARE}
            voice, nobody = frozenset([people[speaker]]), frozenset[Person]()
            needed, barred = (voice, nobody) if is_we else (nobody, voice)
            found.append(Party(group, scores, needed, barred, size))
    remaining = iter(found)
    return [dict(zip(own, remaining, strict=False)) for own in pronouns]


@torch.no_grad()
def described_pronouns(
    network: Network,
    batch: Sequence[Mentions],
    pronouns: Sequence[Mapping[int, int]],
    reduced: bool,
) -> Iterator[tuple[Tensor, PartyTables, list[Person]]]:
    """The head's inputs, a pack at a time, and the people whom they number."""
    ranker, wanted = network.head(RANKER), filter(None, pronouns)
    for texts in packs(
        [text for text, own in zip(batch, pronouns, strict=True) if own], _PACK_SPANS
    ):
        vectors = described(ranker, Pack(texts), reduced).vectors
        types = ranker.types(vectors).argmax(1).tolist()
        tables, people = party_tables(texts, [next(wanted) for _ in texts], types)
        tables = tables.to(vectors.device)
        yield rows(vectors, tables.rows), tables, people
