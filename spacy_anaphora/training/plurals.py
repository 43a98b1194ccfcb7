"""The project's model-labelled plurals as corpora."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from ..files import write_text


def convert_plurals(
    labels: Iterable[Path], texts: Path, output: Path, *, with_splits: bool | None = None
) -> None:
    """Write passages as the project's JSONL. Stand-off labels take their text from `texts`.

    `with_splits` keeps only the passages that have a split anaphor, or those that surely have none.
    """
    lines = [
        json.dumps({**passage, "partial": True}, ensure_ascii=False) + "\n"
        for path in labels
        for passage in _passages(path, texts)
        if with_splits is None or with_splits == _has_split(passage)
    ]
    write_text(output, "".join(lines))


def _has_split(passage: dict[str, Any]) -> bool | None:
    kinds = {group["kind"] for group in passage["groups"]}
    return None if "unsure" in kinds and "split" not in kinds else "split" in kinds


def _passages(path: Path, texts: Path) -> Iterator[dict[str, Any]]:
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        try:
            passage = json.loads(line)
            if "text" not in passage:
                source = _source(texts / passage["source"])[passage.get("post", "")]
                passage["text"] = source[passage["start"] : passage["end"]]
                found = hashlib.sha1(passage["text"].encode(), usedforsecurity=False).hexdigest()
                if not found.startswith(passage["sha1"]):
                    raise ValueError(f"{passage['source']} is not the text that was labelled")
        except (KeyError, ValueError) as error:
            raise ValueError(f"{path}:{number}: {error}") from None
        yield passage


@cache
def _source(path: Path) -> dict[str, str]:
    """The posts of a JSONL file by id, or a whole text under the empty id."""
    text = path.read_bytes().decode("utf-8")
    if path.suffix != ".jsonl":
        return {"": text}
    return {post["id"]: post["text"] for post in map(json.loads, text.strip().split("\n"))}
