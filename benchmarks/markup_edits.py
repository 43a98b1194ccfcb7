"""Compare the edits of marked-up texts with those of their bare prose.

    python benchmarks/markup_edits.py TEXTS [--weights default] [--texts 50] [--seed 0]

TEXTS is the folder with blog/ and wikipedia/. The bare prose is made without this package:
markdown-it-py renders each post as HTML, whose tags are then deleted.
"""

import argparse
import html
import random
import re
from difflib import SequenceMatcher
from pathlib import Path

import spacy
from markdown_it import MarkdownIt
from spacy.tokens import Doc

from spacy_anaphora import doc_from_markup, resolve_edits

MARKUP = re.compile(r"[<>\[\]*`{}]|://|\b_|_\b")
NO_PROSE = re.compile(r"<(pre|script|style|svg|iframe|sup)\b.*?</\1>|<!--.*?-->", re.DOTALL)
BLOCK = re.compile(r"</?(p|h\d|li|td|th|div|blockquote|figcaption)\b[^>]*>")


def rendered(post: str) -> str:
    body = post.split("\n---", 1)[1]
    body = re.sub(r"(?<=[(\"])\{\{.*?\}\}", "/address", body)
    body = re.sub(r"\{\{.*?\}\}|\{%.*?%\}|\{[:#].*?\}", "", body, flags=re.DOTALL)
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(body)


def bare(page: str) -> str:
    blocks = BLOCK.sub("\0", NO_PROSE.sub("", page)).split("\0")
    texts = (" ".join(html.unescape(re.sub("<[^>]*>", "", block)).split()) for block in blocks)
    return "\n\n".join(filter(None, texts))


def with_footnotes(text: str, chance: random.Random) -> str:
    """A mark after half of the full stops and commas, and after a tenth of capitalised words."""

    def mark(match: re.Match[str]) -> str:
        is_marked = chance.random() < (0.5 if match[0] in ".," else 0.1)
        return match[0] + f"[{chance.randint(1, 99)}]" * is_marked

    return re.sub(r"([.,]|\b[A-Z][a-z]+)(?= |$)", mark, text)


def report(name: str, docs: list[Doc], clean: list[Doc]) -> None:
    same = total = dirty = 0
    for pair in zip(docs, clean, strict=True):
        edits = [
            [(html.unescape(e.old_text), html.unescape(e.new_text)) for e in resolve_edits(doc)]
            for doc in pair
        ]
        blocks = SequenceMatcher(None, *edits, autojunk=False).get_matching_blocks()
        same += sum(block.size for block in blocks)
        total += max(map(len, edits))
        dirty += sum(bool(MARKUP.search(old + new)) for old, new in edits[0])
    print(f"{name}: {same} of {total} edits are the same ({same / total:.1%}); {dirty} hold markup")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--weights", default="default")
    parser.add_argument("--texts", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    nlp = spacy.blank("en")
    nlp.add_pipe("split_antecedent", config={"weights": args.weights})
    chance = random.Random(args.seed)

    def sample(pattern: str) -> list[str]:
        paths = chance.sample(sorted(args.folder.glob(pattern)), args.texts)
        return [path.read_text("utf-8") for path in paths]

    posts = sample("blog/*.md")
    pages = list(map(rendered, posts))
    clean = list(nlp.pipe(map(bare, pages)))
    for markup, sources in ("markdown", posts), ("html", pages):
        report(markup, list(nlp.pipe(doc_from_markup(nlp, s, markup) for s in sources)), clean)
    articles = sample("wikipedia/*")
    lines = [next(line for line in a.split("\n") if len(line) > 300)[:2000] for a in articles]
    noted = list(nlp.pipe(with_footnotes(line, chance) for line in lines))
    report("footnotes", noted, list(nlp.pipe(lines)))


if __name__ == "__main__":
    main()
