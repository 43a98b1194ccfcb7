"""LEA with plural mentions and partial credit (Yu et al. 2021, "Stay Together", section 4)."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from .comparison import Comparison
from .coreference import links
from .counts import Counts


class _Chain(NamedTuple):
    mentions: tuple[int, ...]
    # The plural mention, normalised: for each member, the first mention of its key entity.
    plural: frozenset[int]


def extended_lea(comparison: Comparison, *, singletons: bool, importance: float) -> Counts:
    """An entity with a plural mention weighs `importance` times its size."""
    keys, responses = comparison.clusters(singletons=singletons, plurals=True)
    firsts = [mentions[0] for mentions in comparison.key.entities]

    def normalise(member: int) -> int:
        # An unaligned member gets a number that no mention has.
        return firsts[comparison.aligned[member]] if member in comparison.aligned else ~member

    key_chains = [_Chain(c.mentions, frozenset(firsts[m] for m in c.members)) for c in keys]
    response_chains = [_Chain(c.mentions, frozenset(map(normalise, c.members))) for c in responses]
    return Counts(
        *_resolved(response_chains, key_chains, importance),
        *_resolved(key_chains, response_chains, importance),
    )


def _resolved(
    chains: Sequence[_Chain], others: Sequence[_Chain], importance: float
) -> tuple[float, float]:
    """The weighted sum of the chains' resolution scores, and the sum of the weights."""
    owner = {mention: number for number, other in enumerate(others) for mention in other.mentions}
    resolved = total = 0.0
    for chain in chains:
        size = len(chain.mentions) + bool(chain.plural)
        weight = size * importance if chain.plural else size
        total += weight
        shared = Counter(owner[mention] for mention in chain.mentions if mention in owner)
        if size == 1:
            resolved += sum(len(others[n].mentions) == 1 and not others[n].plural for n in shared)
            continue
        own = set(chain.mentions)
        reward = 0.0
        for number, count in shared.items():
            plural = others[number].plural
            reward += links(count)
            # Links to this chain's plural mention.
            if chain.plural:
                holds_member = any(owner.get(member) == number for member in chain.plural)
                reward += count * _plural_reward(chain.plural, plural, holds_member)
            # Links to an individual mention that the other side has only inside a plural one.
            parts = sum(member in own and owner.get(member) != number for member in plural)
            if parts:
                reward += count * parts / len(plural)
        resolved += weight * min(reward / links(size), 1.0)
    return resolved, total


def _plural_reward(plural: frozenset[int], other: frozenset[int], holds_member: bool) -> float:
    """The paper's reward for a link from `plural` to a mention of a chain with `other` in it."""
    if other and (other <= plural or plural <= other):
        return min(len(plural), len(other)) / max(len(plural), len(other))
    return holds_member / len(plural)
