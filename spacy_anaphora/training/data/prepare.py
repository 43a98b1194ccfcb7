"""Convert corpora into the folder that training, calibration and scoring read."""

import json
import random
import re
from itertools import filterfalse, product
from pathlib import Path

from ...corpus import read_corpus, write_corpus
from ...files import write_text
from ...records import Document
from ..licences import is_non_commercial
from .derived import with_derived_groups
from .gap import read_gap
from .litbank import read_litbank, read_quotations
from .plurals import Passage, has_split, read_passages, write_passages
from .scenes import read_scenes
from .tne import read_tne

_SPLITS = {"train": "train(ing)?", "dev": "dev(elopment)?", "test": "test"}
# Each output, with the labels that it is made from, and which of their passages it keeps.
_PLURALS = {
    "passages": ("passages-train", None),
    "pronouns": ("pronouns-train", None),
    "agreement": ("agreement", None),
    "real_positive": ("real-train", True),
    "real_negative": ("real-train", False),
    "sections": ("sections-train", None),
    "articles": ("articles-train", None),
    "biographies": ("biographies-train", None),
    "nonfiction_positive": ("nonfiction-train", True),
    "nonfiction_negative": ("nonfiction-train", False),
    "kinds": ("kinds-train", None),
    "nonfiction_dev": ("nonfiction-dev", None),
    "nonfiction_test": ("nonfiction-test", None),
    "biographies_dev": ("biographies-dev", None),
    "passages_dev": ("passages-dev", None),
    "real_dev": ("real-dev", None),
    "real_test": ("real-test", None),
}
# Only the paper's system, whose weights are not bundled, trains on it.
_NON_COMMERCIAL = "non_commercial.spacy"
# For each training document, the Wikipedia title of each entity that has one.
IDENTITIES = "identities.json"
# The folders beside that of the plurals which have a file of labels for each split.
_BESIDE = ("anaphors", "groups", "casts")
_OTHERS = (
    *("litbank", "quotations", "quotations_dev"),
    *("tne", "tne_dev", "gap", "gap_dev"),
    *(f"{folder}_{split}" for folder in _BESIDE for split in _SPLITS),
    "scenes",
)


def prepare_public(corpora: Path, plurals: Path, output: Path) -> None:
    for split in _SPLITS:
        documents = read_corpus(corpora / "gum" / "dep" / split)
        if split == "train":
            documents = [with_derived_groups(document) for document in documents]
            if restricted := list(filter(is_non_commercial, documents)):
                write_corpus(restricted, output / _NON_COMMERCIAL)
            documents = list(filterfalse(is_non_commercial, documents))
            titles = {document.name: wikipedia_titles(document) for document in documents}
            write_text(output / IDENTITIES, json.dumps(titles))
        write_corpus(documents, output / f"{split}.spacy")
    if (corpora / "litbank").is_dir():
        labels = plurals / "litbank-groups.jsonl"
        documents = read_litbank(corpora / "litbank", labels, held_out_sources(plurals))
        write_corpus(documents, output / "litbank.jsonl")
    for name, passages in _passages(corpora, plurals).items():
        if passages:
            write_passages(passages, output / f"{name}.jsonl")


def wikipedia_titles(document: Document) -> dict[str, str]:
    """GUM's field `identity`, by entity. A Doc cannot hold it."""
    return {
        entity.id: title
        for entity in document.entities
        for mention in entity.mentions
        if (title := dict(mention.attributes).get("identity"))
    }


def _passages(corpora: Path, plurals: Path) -> dict[str, list[Passage]]:
    """The partly annotated corpora, by the names that the configs know them by."""
    found = {}
    for name, (prefix, with_splits) in _PLURALS.items():
        passages = read_passages(sorted(plurals.glob(f"{prefix}*.jsonl")), corpora / "text")
        found[name] = [own for own in passages if with_splits in (None, has_split(own))]
    found["kinds"] = [{**own, "scheme": {"whole_chains": False}} for own in found["kinds"]]
    for folder, split in product(_BESIDE, _SPLITS):
        if (path := plurals.with_name(folder) / f"{split}.jsonl").exists():
            found[f"{folder}_{split}"] = list(read_passages([path], corpora / "text"))
    scenes = sorted(plurals.with_name("scenes").glob("*.txt"))
    found["scenes"] = [scene for path in scenes for scene in read_scenes(path)]
    if (corpora / "tne").is_dir():
        tested = {passage.get("post") for passage in found["nonfiction_test"]}
        found["tne"] = list(read_tne(corpora / "tne/train.jsonl"))
        found["tne_dev"] = [
            own for own in read_tne(corpora / "tne/dev.jsonl") if own["id"] not in tested
        ]
    if (corpora / "litbank-quotations").is_dir():
        held_out = held_out_sources(plurals)
        for own in read_quotations(corpora / "litbank-quotations", corpora / "litbank"):
            found.setdefault("quotations" + "_dev" * (own["id"] in held_out), []).append(own)
    if (corpora / "gap").is_dir():
        found["gap"] = list(read_gap(corpora / "gap/gap-development.tsv"))
        found["gap_dev"] = list(read_gap(corpora / "gap/gap-validation.tsv"))
    return found


def held_out_sources(labels: Path) -> set[str]:
    """The files, by their stems, and the posts that are in the dev and test sets under `labels`."""
    paths = [*labels.rglob("*dev*.jsonl"), *labels.rglob("*test*.jsonl")]
    lines = (line for path in paths for line in path.read_text(encoding="utf-8").splitlines())
    passages = [passage for passage in map(json.loads, lines) if "source" in passage]
    return {passage.get("post") or Path(passage["source"]).stem for passage in passages}


def prepare_own(corpus: Path, output: Path) -> None:
    """The user's corpus alone: our plurals follow another scheme."""
    for split, documents in split_corpus(read_corpus(corpus), corpus).items():
        print(f"{split}: {len(documents)} documents")
        write_corpus(documents, output / f"{split}.spacy")
    (output / _NON_COMMERCIAL).unlink(missing_ok=True)
    for name in (*_PLURALS, *_OTHERS):
        (output / f"{name}.jsonl").unlink(missing_ok=True)
    (output / IDENTITIES).unlink(missing_ok=True)


def split_corpus(documents: list[Document], corpus: Path) -> dict[str, list[Document]]:
    """By the words train, dev and test in paths. A part that is not there is drawn from train."""
    parts: dict[str, list[Document]] = {split: [] for split in _SPLITS}
    for document in documents:
        words = re.split(r"[^a-z]+", str(Path(document.path).relative_to(corpus)).lower())
        named = (s for word in words for s, name in _SPLITS.items() if re.fullmatch(name, word))
        parts[next(named, "train")].append(document)
    missing = [split for split in ("dev", "test") if not parts[split]]
    if len(parts["train"]) <= len(missing):
        raise ValueError(
            f"{corpus}: too few training documents to make train, dev and test parts. "
            "Files with 'dev' or 'test' in their paths are not trained on."
        )
    size = max(len(parts["train"]) // 10, 1)
    for split in missing:
        drawn = set(random.Random(0).sample(range(len(parts["train"])), size))
        parts[split] = [d for i, d in enumerate(parts["train"]) if i in drawn]
        parts["train"] = [d for i, d in enumerate(parts["train"]) if i not in drawn]
        print(f"{corpus} has no {split} part, so one is drawn from its training documents.")
    return parts
