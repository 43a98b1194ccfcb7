"""Train what finds groups in calibrated weights, and leave all else in them as it is."""

from pathlib import Path

from ...annotation.stamps import PARTY_HEAD
from ...corpus import read_corpus
from ...defaults import REHEARSAL
from ...models.storage import save_network
from ..calibration.calibrate import fit_plurals, plural_trials
from ..licences import is_non_commercial
from ..trial import Resolver
from .caching import CachingResolver
from .lessons import Lesson, read_lessons
from .members import train_members, train_new_groups
from .parties import add_party_head

# Each corpus with the most documents to take, or None. The weights have learnt all but the first
# already, and those are only rehearsed.
_CORPORA = {
    "groups_train.jsonl": None,
    "train.spacy": None,
    "real_positive.jsonl": 400,
    "nonfiction_positive.jsonl": 400,
}
# The split scorer does worse on novels if it learns from these too.
_SCENES = "scenes.jsonl"


def train_groups(weights: str, data: Path, output: Path, encoder: str | None) -> None:
    """Write the weights to `output` at half precision."""
    resolver = CachingResolver(weights, encoder)
    network = resolver.network
    # The lessons need the ranker's own entities.
    network.layers.pop(PARTY_HEAD, None)
    lessons = [
        own for name, limit in _CORPORA.items() for own in _read(resolver, data / name, limit)
    ]
    if not lessons:
        raise ValueError(f"{data} has none of {', '.join(_CORPORA)}. Run `convert` first.")
    add_party_head(network, lessons + _read(resolver, data / _SCENES))
    lessons += _read(resolver, REHEARSAL)
    train_members(network, lessons)
    train_new_groups(network, lessons)
    fit_plurals(plural_trials(resolver, data), network.calibration)
    save_network(network, output, half=True)


def _read(resolver: Resolver, path: Path, limit: int | None = None) -> list[Lesson]:
    keys = [key for key in read_corpus(path) if not is_non_commercial(key)] if path.exists() else []
    return list(read_lessons(resolver, keys[:limit], path.name))
