"""The texts that features.py times, of the kinds and sizes that users have."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import pyromark
from spacy.language import Language
from spacy.tokens import Doc

from spacy_anaphora import doc_from_markup, doc_from_transcript

NOVEL = "novels/74_the_adventures_of_tom_sawyer.txt"
CUE_WORDS, CUE_SECONDS, TURN_CUES = 12, 4, 3
SPEAKERS = ("Ann Cole", "Tom Reed", "Priya Nair")


@dataclass(frozen=True)
class Workload:
    title: str
    texts: list[str]
    # Of a file that holds one of the texts.
    suffix: str = ".txt"

    @property
    def markup(self) -> str | None:
        return {".md": "markdown", ".html": "html"}.get(self.suffix)

    @property
    def options(self) -> list[str]:
        """What the command line needs for such a text in a table's cell."""
        if self.markup:
            return ["--markup", self.markup]
        return ["--transcript"] if self.suffix == ".vtt" else []

    def docs(self, nlp: Language) -> Iterator[Doc]:
        for text in self.texts:
            if self.markup:
                yield doc_from_markup(nlp, text, self.markup)
            else:
                yield doc_from_transcript(nlp, text) if self.options else nlp.make_doc(text)


def workloads(folder: Path, words: int) -> list[Workload]:
    """Each has so many `words` between spaces, and the novel four times as many."""
    lines = (folder / "web" / "ewt.jsonl").read_text(encoding="utf-8").splitlines()
    web = [json.loads(line)["text"] for line in lines]
    paragraphs = [own for text in web for own in text.split("\n\n") if own.strip()]
    posts = _first(_read(folder / "blog"), words)
    novel = (folder / NOVEL).read_text(encoding="utf-8")
    return [
        Workload("Short texts", _first(paragraphs[::17], words)),
        Workload("Articles", _first(_read(folder / "wikipedia"), words)),
        Workload("A novel", _first([novel], 4 * words)),
        Workload("Markdown", posts, ".md"),
        Workload("HTML", [_page(post) for post in posts], ".html"),
        Workload("Subtitles", [_subtitles(" ".join(_first(web[::13], words)))], ".vtt"),
    ]


def _read(folder: Path) -> Iterator[str]:
    return (path.read_text(encoding="utf-8") for path in sorted(folder.iterdir())[::29])


def _first(texts: Iterable[str], words: int) -> list[str]:
    """The last is cut short."""
    found = []
    for text in texts:
        spaced = re.findall(r"\s*\S+", text)[:words]
        found.append("".join(spaced))
        if not (words := words - len(spaced)):
            break
    return found


def _page(post: str) -> str:
    body = pyromark.html(post, options=pyromark.Options.ENABLE_YAML_STYLE_METADATA_BLOCKS)
    return f"<!DOCTYPE html>\n<html>\n<body>\n{body}</body>\n</html>\n"


def _subtitles(text: str) -> str:
    """As a meeting's, in WebVTT."""
    words, cues = re.sub("[<>&]", "", text).split(), ["WEBVTT"]
    speakers = cycle(speaker for speaker in SPEAKERS for _ in range(TURN_CUES))
    for number, first in enumerate(range(0, len(words), CUE_WORDS)):
        start, end = (_time(own * CUE_SECONDS) for own in (number, number + 1))
        said = " ".join(words[first : first + CUE_WORDS])
        cues.append(f"{start} --> {end}\n<v {next(speakers)}>{said}</v>")
    return "\n\n".join(cues) + "\n"


def _time(seconds: int) -> str:
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.000"
