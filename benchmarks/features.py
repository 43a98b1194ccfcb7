"""What each feature costs beyond plain `nlp.pipe`, as a share of its time on the same texts.

python benchmarks/features.py [--texts work/corpora/text] [--only csv] [--workloads novel]

The model resolves each text once. The features then get its results from a stand-in, whose time
does not count, so that a small cost is not lost in the difference of two long runs.
"""

import argparse
import csv
import gc
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import redirect_stderr
from functools import partial
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any
from unittest.mock import patch

import spacy
import torch
from feature_workloads import Workload, workloads
from langchain_text_splitters import RecursiveCharacterTextSplitter
from llama_index.core import Document
from llama_index.core.node_parser import SentenceSplitter
from spacy.language import Language
from spacy.tokens import Doc

import spacy_anaphora as anaphora
from spacy_anaphora import cli
from spacy_anaphora.batch.options import SUFFIXES
from spacy_anaphora.integrations.langchain import ResolvingSplitter
from spacy_anaphora.integrations.llama_index import ResolvingNodeParser
from spacy_anaphora.pipeline.batching import doc_batches

CHUNK_CHARACTERS, CHUNK_TOKENS = 1000, 256
CHATS, CHAT_TURNS = 10, 4

Job = Callable[[], Any]


class StandIn:
    """A component that writes what the `model` once found in the same Doc."""

    def __init__(self, model: Language) -> None:
        self.model, self.seconds = model, 0.0
        self.known: dict[tuple[str, int], bytes] = {}

    def learn(self, docs: Iterable[Doc]) -> None:
        self.known |= {(doc.text, len(doc)): doc.spans.to_bytes() for doc in docs}

    def __call__(self, doc: Doc) -> Doc:
        began = perf_counter()
        if (spans := self.known.get((doc.text, len(doc)))) is None:
            self.learn([self.model(doc)])
        else:
            doc.spans.from_bytes(spans)
        self.seconds += perf_counter() - began
        return doc

    def pipe(self, docs: Iterable[Doc], batch_size: int) -> Iterator[Doc]:
        """In the model's batches, between which a feature has the processor's cache to itself."""
        for batch in doc_batches(docs, batch_size):
            yield from list(map(self, batch))

    def time_beside(self, job: Job, repeats: int) -> float:
        """The least time that the job takes outside this component."""
        times = []
        for _ in range(repeats):
            gc.collect()
            self.seconds, began = 0.0, perf_counter()
            job()
            times.append(perf_counter() - began - self.seconds)
        return min(times)


def pipeline_of(stand_in: StandIn) -> Language:
    Language.factory("stand_in", func=lambda nlp, name: stand_in)
    nlp = spacy.blank("en", vocab=stand_in.model.vocab)
    nlp.tokenizer = stand_in.model.tokenizer
    nlp.add_pipe("stand_in")
    return nlp


def in_python(nlp: Language, workload: Workload) -> Iterator[tuple[str, Job]]:
    def for_each(use: Callable[[Doc], Any]) -> Job:
        return lambda: deque(map(use, nlp.pipe(workload.docs(nlp))), 0)

    def chunks(doc: Doc) -> Any:
        size = len(doc.text)
        starts = range(0, size, CHUNK_CHARACTERS)
        return anaphora.resolve_chunks(doc, [(i, min(i + CHUNK_CHARACTERS, size)) for i in starts])

    most = {"descriptions": True, "first_second_person": True, "quotations": True}
    yield "Making the Docs", for_each(len)
    yield "Each token's entity", for_each(lambda doc: [token._.entity for token in doc])
    yield "`entity_table`", for_each(anaphora.entity_table)
    yield "`resolve_text`", for_each(anaphora.resolve_text)
    yield "`resolve_text`, every option", for_each(partial(anaphora.resolve_text, **most))
    yield "`resolve_chunks`", for_each(chunks)
    yield "`render`", for_each(anaphora.render)
    yield "`link_entities`", lambda: anaphora.link_entities(nlp.pipe(workload.docs(nlp)))


def in_adapters(nlp: Language, workload: Workload) -> Iterator[tuple[str, Job, Job]]:
    """Each with the job of the user's own splitter, which does not count."""
    texts, documents = workload.texts, [Document(text=text) for text in workload.texts]
    splitter = RecursiveCharacterTextSplitter(chunk_size=CHUNK_CHARACTERS)
    parser = SentenceSplitter(chunk_size=CHUNK_TOKENS, chunk_overlap=CHUNK_TOKENS // 5)
    ours = ResolvingSplitter(splitter, nlp, markup=workload.markup or "text")
    yield (
        "LangChain",
        partial(ours.create_documents, texts),
        partial(splitter.create_documents, texts),
    )
    nodes = ResolvingNodeParser(parser, nlp, markup=workload.markup or "text")
    yield "LlamaIndex", partial(nodes, documents), partial(parser, documents)


def on_command_line(nlp: Language, workload: Workload, folder: Path) -> Iterator[tuple[str, Job]]:
    def resolve(*arguments: Any) -> None:
        loading = patch("spacy_anaphora.batch.pipeline.load_pipeline", return_value=nlp)
        with loading, redirect_stderr(StringIO()) as errors:
            if cli.main(["resolve", "--quiet", *map(str, arguments)]):
                raise SystemExit(errors.getvalue())

    (files := folder / "files").mkdir()
    for number, text in enumerate(workload.texts):
        (files / f"{number}{workload.suffix}").write_bytes(text.encode())
    with (table := folder / "table.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(workload.texts)])
    for format in ("text", "jsonl"):
        arguments = "--format", format, "-o", f"{folder / format}/"
        yield f"A folder to a folder of `{format}`", partial(resolve, files, *arguments)
    for format in (*SUFFIXES, "csv --link"):
        arguments = *workload.options, "--format", *format.split(), "-o", folder / "output"
        yield f"A CSV to `{format}`", partial(resolve, table, *arguments)


def costs(
    nlp: Language, workload: Workload, only: str, repeats: int
) -> Iterator[tuple[str, float]]:
    """Each feature's seconds, beyond those of tokenising the texts."""
    time = partial(nlp.get_pipe("stand_in").time_beside, repeats=repeats)
    plain = time(lambda: deque(nlp.tokenizer.pipe(workload.texts), 0))
    with TemporaryDirectory() as folder:
        jobs = [*in_python(nlp, workload), *in_adapters(nlp, workload)]
        for name, job, *theirs in [*jobs, *on_command_line(nlp, workload, Path(folder))]:
            if only.lower() in name.lower():
                yield name, time(job) - plain - sum(map(time, theirs))


def follow_up_share(model: Language, answers: list[str]) -> float:
    """It needs the model's own vectors, and so is timed against a run on the same messages."""
    plain = ours = 0.0
    for chat in range(CHATS):
        texts = [*answers[chat::CHATS][:CHAT_TURNS], "What do they say about it?"]
        roles = ["user", "assistant"] * len(texts)
        messages = [{"role": role, "content": t} for role, t in zip(roles, texts, strict=False)]
        began = perf_counter()
        list(model.pipe(texts))
        between = perf_counter()
        anaphora.resolve_follow_up(model, messages)
        # The first chat loads the head.
        if chat:
            plain, ours = plain + between - began, ours + perf_counter() - between
    return ours / plain - 1


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--texts", type=Path, default="work/corpora/text", help="from `spacy project run fetch`")
    add("--words", type=int, default=4000, help="in each workload; the novel has four times this")
    add("--only", default="", help="a part of the features' names")
    add("--workloads", default="", help="a part of the workloads' titles")
    add("--repeats", type=int, default=2)
    add("--weights", default="default")
    add("--threads", type=int, default=2)
    args = parser.parse_args()
    if not args.texts.is_dir():
        parser.error(f"{args.texts} does not exist. Run `spacy project run fetch`.")
    return args


def main() -> None:
    args = parse_arguments()
    torch.set_num_threads(args.threads)
    model = spacy.blank("en")
    model.add_pipe("split_antecedent", config={"weights": args.weights})
    every = workloads(args.texts, args.words)
    list(model.pipe(text[:3000] for own in every for text in own.texts[:2]))
    stand_in = StandIn(model)
    nlp = pipeline_of(stand_in)
    # One collection of the libraries' objects would outweigh a small feature.
    gc.freeze()
    table: dict[str, dict[str, str]] = {"Texts": {}, "`nlp.pipe`, seconds": {}}
    chosen = [own for own in every if args.workloads.lower() in own.title.lower()]
    for own in chosen:
        docs, began = list(own.docs(model)) if own.options else own.texts, perf_counter()
        docs = list(model.pipe(docs))
        seconds = perf_counter() - began
        stand_in.learn(docs)
        table["Texts"][own.title] = str(len(docs))
        table["`nlp.pipe`, seconds"][own.title] = f"{seconds:.1f}"
        for name, cost in costs(nlp, own, args.only, args.repeats):
            table.setdefault(name, {})[own.title] = f"{max(cost, 0) / seconds:.0%}"
    if every[0] in chosen and args.only.lower() in "`resolve_follow_up`":
        share = follow_up_share(model, every[0].texts)
        table["`resolve_follow_up`"] = {every[0].title: f"{share:.0%}"}
    titles = [own.title for own in chosen]
    print(f"| Beyond `nlp.pipe` | {' | '.join(titles)} |\n|---|{'--:|' * len(titles)}")
    for name, row in table.items():
        print(f"| {name} | {' | '.join(row.get(title, '') for title in titles)} |")


if __name__ == "__main__":
    main()
