"""What the three pipes share: their weights, training and storage."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from thinc.api import Model, Optimizer

from ..annotation.extensions import register_common_names, register_own_names
from ..annotation.view import forget_view
from ..encoder.precision import PRECISIONS
from ..files import write_text
from ..models import storage
from ..models.network import STAGES, Network
from ..models.shared import SharedNetwork
from ..text.reading import read
from .analysis import Analysis
from .batching import doc_batches
from .gold import is_annotated, read_gold
from .lessons import Lesson
from .weights import find_weights, head_settings

# Pipes that were saved before there was a choice lack this file, and keep their results.
_AUTO_FILE = "auto_precision.txt"


class AnaphoraPipe(TrainablePipe):
    stage: str

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: Model,
        *,
        weights: str | None,
        encoder: str | None,
        threshold: float | None,
        scorer: Callable | None,
        precision: str = "auto",
    ) -> None:
        if precision not in PRECISIONS:
            raise ValueError(
                f"{name}: precision must be one of {', '.join(PRECISIONS)}; got {precision!r}."
            )
        if threshold is not None and not 0 <= threshold <= 1:
            raise ValueError(f"{name}: threshold must be from 0 to 1, or null; got {threshold}.")
        self.vocab, self.name, self.model, self.scorer = nlp.vocab, name, model, scorer
        self.cfg: dict[str, Any] = {}
        self.threshold = threshold
        self.precision, self._auto_is_fp32 = precision, False
        self._weights, self._encoder = weights, encoder
        others = [pipe for _, pipe in nlp.components if isinstance(pipe, AnaphoraPipe)]
        # By config, or by the digest of saved weights. One table serves a whole pipeline.
        self._networks: dict[Any, SharedNetwork] = others[0]._networks if others else {}
        self._use((weights, encoder), partial(find_weights, weights))
        register_own_names()
        register_common_names()
        if weights in ("default", "fast") and nlp.lang != "en" and not others:
            warnings.warn(
                f"spacy_anaphora's bundled weights know only English, and this pipeline's "
                f"language is {nlp.lang!r}: its results will be poor.",
                stacklevel=2,
            )

    def _use(self, key: Any, folder: Callable[[], Path | None]) -> None:
        if key not in self._networks:
            self._networks[key] = SharedNetwork(folder, self._encoder)
        self.shared = self._networks[key]
        self.shared.attach(self.stage, self._precision)

    @property
    def _precision(self) -> str:
        return "fp32" if self.precision == "auto" and self._auto_is_fp32 else self.precision

    def annotate(self, analysis: Analysis, network: Network) -> None:
        raise NotImplementedError

    def __call__(self, doc: Doc) -> Doc:
        return self._run(Analysis(doc, self.shared, self.stage, self._precision))

    def _run(self, analysis: Analysis) -> Doc:
        doc, network = analysis.doc, self.shared.network
        self.shared.settle()
        try:
            with analysis.arithmetic():
                self.model.predict((network, partial(self.annotate, analysis)))
        finally:
            forget_view(doc)
            self.shared.release(analysis.reading.text, self.stage)
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Short Docs share the encoder's batches. Each gets the result that it would alone."""
        for docs in doc_batches(stream, batch_size):
            waiting = {}
            for i, doc in enumerate(docs):
                # A Doc that cannot be read fails again below, in its turn.
                with suppress(ValueError):
                    waiting[i] = Analysis(doc, self.shared, self.stage, self._precision)
            for i, doc in enumerate(docs):
                try:
                    if i in waiting:
                        analysis = waiting.pop(i)
                        analysis.neighbours = list(waiting.values())
                        yield self._run(analysis)
                    else:
                        yield self(doc)
                except Exception as error:
                    self.get_error_handler()(self.name, self, [doc], error)

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Start from `weights`, and from scratch for each part that they lack."""
        shared = self.shared
        if shared.loaded is None and self._weights is None:
            settings = self.model.get_ref("encoder").attrs["settings"]
            shared.loaded = Network(settings, self._encoder or settings["name"])
        for stage in STAGES[: STAGES.index(self.stage) + 1]:
            if stage not in shared.network.heads:
                own = self.model.attrs["settings"]
                shared.network.add_head(stage, own if stage == self.stage else head_settings(stage))

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn this pipe's stage, and the earlier ones that have no pipe of their own."""
        validate_examples(examples, f"{type(self).__name__}.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if any(len(example) and not is_annotated(example) for example in examples):
            warnings.warn(
                f'{self.name} cannot learn from Docs without "mentions" or "coref_clusters_N" '
                "spans, and leaves them out. Annotate them, or freeze the pipe.",
                stacklevel=2,
            )
        pairs = [(e, read(e.predicted)) for e in examples if is_annotated(e)]
        pairs = [(example, reading) for example, reading in pairs if reading.tokens]
        if not pairs:
            return losses
        trainer = self.shared.begin_training()
        network, attached = trainer.network, self.shared.stages
        vectors = trainer.word_vectors([r.text for _, r in pairs], self.stage, attached)
        first = max(
            (STAGES.index(s) + 1 for s in attached[: attached.index(self.stage)]), default=0
        )
        stages = STAGES[first : STAGES.index(self.stage) + 1]
        for (example, reading), own in zip(pairs, vectors, strict=True):
            lesson = Lesson(reading.text, own, read_gold(example, reading), trainer.learns_encoder)
            for stage in stages:
                with trainer.learning(stage, drop):
                    loss, backprop = self.model.begin_update((network, partial(lesson.loss, stage)))
                backprop(1.0)
                losses[self.name] += loss.item()
        if sgd is not None:
            self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        if self.shared.trainer is not None:
            self.shared.begin_training().plan_step(sgd)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self.shared.settle()
        storage.save_network(self.shared.network, Path(path))
        if self._auto_is_fp32:
            Path(path, _AUTO_FILE).unlink(missing_ok=True)
        else:
            write_text(Path(path, _AUTO_FILE), 'precision = "auto" may choose reduced precision.\n')
        if "encoder" not in exclude:
            storage.save_encoder(self.shared.network, Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "AnaphoraPipe":
        key = storage.digest(Path(path))
        if key in self._networks and self._networks[key].trainer is not None:
            # Training has changed that copy since it was loaded.
            del self._networks[key]
        self._auto_is_fp32 = not Path(path, _AUTO_FILE).is_file()
        self._use(key, partial(Path, path))
        self.shared.network  # noqa: B018 - read now, as the folder may not last
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """Only the first of the pipes that share a network includes the encoder."""
        is_first = self.stage == self.shared.stages[0]
        with TemporaryDirectory() as folder:
            self.to_disk(folder, exclude=exclude if is_first else ["encoder"])
            paths = sorted(path for path in Path(folder).rglob("*") if path.is_file())
            files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
        return bytes(srsly.msgpack_dumps(files))

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "AnaphoraPipe":
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            for name, contents in srsly.msgpack_loads(bytes_data).items():
                path = Path(folder, name).resolve()
                if not path.is_relative_to(Path(folder).resolve()):
                    raise ValueError(f"{self.name}: the bytes name a file outside the pipe.")
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(contents)
            return self.from_disk(folder)
