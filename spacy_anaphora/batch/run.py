"""One run of `spacy-anaphora resolve`, from its options to its exit status."""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path

from .destination import Destination
from .item import Item
from .options import Options
from .reading import Reader, markup_of
from .report import Report
from .sources import ARGUMENT, find_sources


def run_batch(options: Options) -> int:
    """Resolve every input that can be read. The status is 1 if any could not."""
    report = Report(quiet=options.quiet)
    sources = find_sources(options.inputs, report)
    given = _given(options.texts, markup_of(options.markup))
    destination = Destination(options.output, options.format, sources + [ARGUMENT] * bool(given))
    check_linking(options, destination)
    warn_of_idle_options(options, destination, report)
    reader = Reader(
        report, options.input_format, options.text_field, options.encoding, options.markup
    )
    sizes = [source.size for source in sources]
    with report.running(None if None in sizes else sum(filter(None, sizes))):
        items = chain(given, reader.read(sources))
        first = next(items, None)
        # Where nothing could be read, spaCy need not load, and an old output stays.
        if first or not report.failures:
            from .device import on_gpu

            with on_gpu(options.gpu_id):
                _resolve(chain([first] if first else [], items), options, destination, report)
    return report.conclude()


def check_linking(options: Options, destination: Destination) -> None:
    if options.link and destination.format != "csv":
        raise ValueError("--link adds a column to the table of entities; give --format csv too")


def warn_of_idle_options(options: Options, destination: Destination, report: Report) -> None:
    if (options.rewriting or options.protect) and destination.format not in (
        "text",
        "table",
        "jsonl",
    ):
        report.warn("", "the rewriting options change only the formats text, table and jsonl")


def _given(texts: Sequence[str], markup: str | None) -> list[Item]:
    if len(texts) == 1:
        return [Item(ARGUMENT, "text", texts[0], markup=markup)]
    return [
        Item(ARGUMENT, f"text-{n}", text, f"number {n}", markup=markup)
        for n, text in enumerate(texts, 1)
    ]


def _resolve(
    items: Iterator[Item], options: Options, destination: Destination, report: Report
) -> None:
    from .formatting import Formatter
    from .linking import with_links
    from .pipeline import load_pipeline
    from .resolving import resolve_items

    nlp = load_pipeline(**options.pipeline)
    formatter = Formatter(options, destination, report)
    parts = formatter.parts(resolve_items(nlp, items, report, transcript=options.transcript))

    def outputs() -> Iterator[tuple[Path | None, Iterator[bytes]]]:
        for file, group in groupby(parts, lambda pair: destination.file_for(pair[0].source)):
            yield file, formatter.join(part for _, part in group)
        if not (report.resolved or report.failures or destination.is_folder):
            yield destination.path, formatter.join([])

    for file, pieces in with_links(outputs(), options) if options.link else outputs():
        destination.write(file, pieces)
