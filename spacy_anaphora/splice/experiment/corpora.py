"""The experiment's data. No classifier labels a document that it saw, or sees a held-out genre."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...corpus import read_corpus, write_corpus
from ...formats.brackets import fresh_names
from ...metrics.genres import genre_of
from ...metrics.mentions import find_head
from ...records import Document, Entity, Mention
from ..classifier import DEFAULT_THRESHOLD, import_xgboost
from ..enhancement import add_singletons, score_corpus
from ..evaluation import pair_markables
from ..sources import find_trees
from ..training import mentions_of, train
from ..trees import PlacedTree

# The parts that are scored. The last is the held-out genres' share of train and dev.
DEV, IN_DOMAIN, HELD_OUT, HELD_OUT_REST = "dev", "in_domain", "held_out", "held_out_rest"


@dataclass(frozen=True)
class Edition:
    """One text in both schemes: `full` marks every mention, and `markables` no singletons."""

    full: Document
    markables: Document
    trees: Sequence[PlacedTree]


def prepare(gum: Path, output: Path, held_out: Collection[str], folds: int) -> None:
    """`gum` holds {dep,const,ontogum}/{train,dev,test}."""
    import_xgboost()
    if folds < 2:
        raise ValueError(f"cross-fitting needs at least 2 folds, not {folds}")
    splits = {split: _read(gum, split) for split in ("train", "dev", "test")}
    genres = {genre_of(edition.full) for edition in splits["test"]}
    if unknown := sorted(set(held_out) - genres):
        raise ValueError(
            f"{gum}: the test part has no genre {unknown[0]!r}, only {', '.join(sorted(genres))}"
        )

    def select(*names: str, held: bool) -> list[Edition]:
        return [e for name in names for e in splits[name] if (genre_of(e.full) in held_out) == held]

    training = select("train", held=False)
    parts = {
        DEV: select("dev", held=False),
        IN_DOMAIN: select("test", held=False),
        HELD_OUT: select("test", held=True),
        HELD_OUT_REST: select("train", "dev", held=True),
    }
    for name, editions in {"train": training, **parts}.items():
        if len(editions) < (least := folds if name == "train" else 2):
            raise ValueError(
                f"{gum}: these held-out genres leave {len(editions)} documents for the part "
                f"{name!r}, which needs {least}"
            )
    enhanced = dict(_cross_fit(training, parts[DEV], folds))
    # All systems get the same documents in the same order, and heads for all their mentions.
    corpora = {
        "markables": [_with_heads(e.markables, e.full) for e in training],
        "enhanced": [_with_heads(enhanced[e.full.name], e.full) for e in training],
        **{name: list(map(_with_gold_singletons, own)) for name, own in parts.items()},
    }
    for name, documents in corpora.items():
        write_corpus(documents, output / f"{name}.spacy")
        words, mentions = (sum(len(d.words) for d in documents), map(mentions_of, documents))
        print(
            f"{name}: {len(documents)} documents, {words:,} words, "
            f"{sum(map(len, mentions)):,} mentions"
        )


def _read(gum: Path, split: str) -> list[Edition]:
    keys = read_corpus(gum / "dep" / split)
    # OntoGUM's files lack the sentences and speakers that OntoNotes has.
    markables = [
        replace(
            own, sentences=[replace(s, comments=()) for s in key.sentences], genre=genre_of(key)
        )
        for key, own in zip(
            keys, pair_markables(keys, read_corpus(gum / "ontogum" / split)), strict=True
        )
    ]
    return list(map(Edition, keys, markables, find_trees(keys, gum / "const" / split)))


def _cross_fit(
    training: Sequence[Edition], dev: Sequence[Edition], folds: int
) -> Iterator[tuple[str, Document]]:
    """Each fold's markables, enhanced by a classifier that was trained on the other folds."""
    for fold in range(folds):
        others = (edition for n, edition in enumerate(training) if n % folds != fold)
        classifier = train(((e.full, e.trees) for e in others), ((e.full, e.trees) for e in dev))
        own = training[fold::folds]
        scored = score_corpus([e.markables for e in own], [e.trees for e in own], classifier)
        for document, candidates in scored:
            yield document.name, add_singletons(document, candidates, DEFAULT_THRESHOLD)


def _with_heads(document: Document, parsed: Document) -> Document:
    entities = [
        Entity(entity.id, [replace(m, head=find_head(m, parsed.words)) for m in entity.mentions])
        for entity in document.entities
    ]
    return replace(document, entities=entities)


def _with_gold_singletons(edition: Edition) -> Document:
    """The markables' chains, and each other mention of the full scheme as a singleton."""
    document = edition.markables
    others = sorted(mentions_of(edition.full) - mentions_of(document))
    ids = fresh_names("s{}", {entity.id for entity in document.entities})
    singletons = [
        Entity(next(ids), [Mention(m.start, m.end)])
        for m in others
        if m.start < m.end and not m.parts
    ]
    return replace(document, entities=[*document.entities, *singletons])
