"""What one run is asked to do. Light enough for `--help` to import."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

# Each output format, with the suffix of its files. A suffix implies the last that has it.
SUFFIXES = {
    "pretty": ".pretty",
    "text": ".txt",
    "jsonl": ".jsonl",
    "csv": ".csv",
    "table": ".csv",
    "html": ".html",
    "conllu": ".conllu",
    "conllua": ".conllua",
    "conll2012": ".conll",
    "jsonlines": ".jsonlines",
    "spacy": ".spacy",
}
INPUT_FORMATS = ("text", "jsonl", "table", "corpus")
MARKUPS = ("markdown", "html", "none")
PRECISIONS = ("auto", "fp32", "bf16", "int8")


@dataclass(frozen=True, slots=True)
class Options:
    """The options of `spacy-anaphora resolve`, under the same names."""

    inputs: Sequence[str] = ()
    texts: Sequence[str] = ()
    input_format: str | None = None
    text_field: str | None = None
    transcript: bool = False
    markup: str | None = None
    encoding: str | None = None
    output: str | None = None
    format: str | None = None
    link: bool = False
    quiet: bool = False
    model: str | None = None
    weights: str | None = None
    encoder: str | None = None
    threshold: float | None = None
    precision: str | None = None
    gpu_id: int | None = None
    # `doc._.known_entities`, as JSON.
    known_entities: str | None = None
    # Keyword arguments of `resolve_text`, but for `protect`, which is given as patterns.
    rewriting: dict[str, Any] = field(default_factory=dict)
    protect: Sequence[re.Pattern[str]] = ()

    @property
    def pipeline(self) -> dict[str, Any]:
        """The arguments of `load_pipeline`."""
        names = ("model", "weights", "encoder", "threshold", "precision", "known_entities")
        return {name: getattr(self, name) for name in names}


def markup_option(markup: str | None, *, transcript: bool) -> str | None:
    """A transcript is read as it stands, whatever its suffix."""
    if transcript and markup not in (None, "none"):
        raise ValueError("a text is read either as a transcript or as markup, not as both")
    return "none" if transcript else markup


def gpu_option(gpu_id: int | None) -> int | None:
    """As in spaCy's commands, -1 is no GPU."""
    if gpu_id is not None and (type(gpu_id) is not int or gpu_id < -1):
        raise ValueError(f"a GPU's id is a whole number from 0 up, not {gpu_id!r}")
    return None if gpu_id == -1 else gpu_id


def rewriting_options(**given: Any) -> dict[str, Any]:
    """Those that differ from their defaults."""
    return {k: v for k, v in given.items() if v is not None and v is not False}
