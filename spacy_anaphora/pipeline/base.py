"""What the three pipes share: predicting, annotating and learning."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from thinc.api import Model, Optimizer

from ..annotation.extensions import register_common_names
from ..annotation.results import Results, write_results
from ..annotation.stamps import DETECTOR, STAGES, has_results
from ..defaults import bundled_models
from ..encoder.precision import PRECISIONS
from ..models.encoder_layers import Batch, fetch_vectors
from ..models.resolve import Request, make_request
from ..tokenizing import tokenize_in_linear_time
from .batching import collector_paused, doc_batches, one_behind
from .neighbours import anaphora_pipes
from .stored import StoredPipe


class AnaphoraPipe(StoredPipe):
    """A pipe runs and trains its own stage, and the earlier ones that have no pipe."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: Model,
        *,
        weights: str | None,
        encoder: str | None,
        threshold: float | None,
        precision: str,
        scorer: Callable | None,
    ) -> None:
        """
        nlp: The pipeline that it is made for.
        name: Its name there.
        model: The Thinc model of a registered architecture.
        weights: A bundled model, a folder of trained weights, or None to train from scratch.
        encoder: A folder with the pretrained encoder, or None to get it from the hub.
        threshold: The least probability of a result, or None for that of the weights.
        precision: The arithmetic of inference: "auto", "fp32", "bf16" or "int8".
        scorer: Scores a list of examples.
        """
        if precision not in PRECISIONS:
            raise ValueError(
                f"{name}: precision must be one of {', '.join(PRECISIONS)}; got {precision!r}."
            )
        if threshold is not None and not 0 <= threshold <= 1:
            raise ValueError(f"{name}: threshold must be from 0 to 1, or null; got {threshold}.")
        super().__init__(nlp, name, model, weights, encoder)
        tokenize_in_linear_time(nlp)
        self.threshold, self.precision, self.scorer = threshold, precision, scorer
        register_common_names()
        if nlp.lang != "en" and weights in bundled_models() and not anaphora_pipes(nlp):
            warnings.warn(
                f"spacy_anaphora's bundled weights know only English, and this pipeline's "
                f"language is {nlp.lang!r}: its results will be poor.",
                stacklevel=2,
            )

    @property
    def threshold(self) -> float | None:
        threshold: float | None = self.model.attrs["threshold"]
        return threshold

    @threshold.setter
    def threshold(self, value: float | None) -> None:
        self.model.attrs["threshold"] = value

    @property
    def precision(self) -> str:
        return str(self.model.attrs["precision"])

    @precision.setter
    def precision(self, value: str) -> None:
        self.model.attrs["precision"] = value

    def predict(self, docs: Iterable[Doc]) -> list[Results]:
        """The results for each of the `docs`, which it does not change."""
        results: list[Results] = self.model.predict(self._requests(docs))
        return results

    def _requests(self, docs: Iterable[Doc]) -> list[Request]:
        self.weights.limit_threads()
        pipes, index = self.neighbours(enabled=True), STAGES.index(self.stage)
        # A sourced pipe may be running at home too.
        pipes = [*pipes, *anaphora_pipes(self._home)] if self.is_sourced else pipes
        earlier = {pipe.stage for pipe in pipes} & set(STAGES[:index])
        is_followed = any(
            p.weights is self.weights and p.stage in STAGES[index + 1 :] for p in pipes
        )
        return [
            make_request(doc, self._first_stage(doc, earlier), self.stage, is_followed=is_followed)
            for doc in docs
        ]

    def _first_stage(self, doc: Doc, earlier: set[str]) -> str:
        """The one after the last whose results an `earlier` pipe of this pipeline has written."""
        # An earlier pipe that had just run would have removed this one's results.
        if not (self.is_sourced and has_results(doc, self.stage, STAGES)):
            for index in range(STAGES.index(self.stage), 0, -1):
                if has_results(doc, STAGES[index - 1], earlier):
                    return STAGES[index]
        return DETECTOR

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[Results]) -> None:
        """Write the `scores` that `predict` gave for the `docs` to their `spans`."""
        for doc, results in zip(docs, scores, strict=True):
            write_results(doc, results, self.stage)

    def __call__(self, doc: Doc) -> Doc:
        with collector_paused():
            self.set_annotations([doc], self.predict([doc]))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Annotate the `stream` in batches of up to `batch_size` Docs. One bad Doc fails alone."""
        on_gpu = self.weights.device.type != "cpu"
        batches = doc_batches(stream, batch_size, on_gpu=on_gpu)
        if on_gpu:
            for docs, requests in one_behind((own, self._started(own)) for own in batches):
                yield from self._annotated(docs, requests)
        else:
            for docs in batches:
                yield from self._annotated(docs)

    def _started(self, docs: list[Doc]) -> list[Request] | None:
        """Let the GPU encode these while the heads work on the batch before."""
        # `_annotated` meets any error again, and finds the Doc that causes it.
        with suppress(Exception):
            requests, network = self._requests(docs), self.network
            if network.encoder:
                readings, precision = (
                    [r.reading for r in requests],
                    network.precision_for(self.precision),
                )
                fetch_vectors(network.encoder, Batch(readings, precision, keep=True))
            return requests
        return None

    def _annotated(self, docs: list[Doc], requests: list[Request] | None = None) -> list[Doc]:
        try:
            with collector_paused():
                results = self.model.predict(requests) if requests else self.predict(docs)
                self.set_annotations(docs, results)
            return docs
        except Exception as error:
            if len(docs) == 1:
                self.get_error_handler()(self.name, self, docs, error)
                return []
        return [done for doc in docs for done in self._annotated([doc])]

    def covered_stages(self) -> tuple[str, ...]:
        """The stages that this pipe trains. A disabled pipe keeps its own."""
        end = STAGES.index(self.stage) + 1
        ends = [STAGES.index(pipe.stage) + 1 for pipe in self.sharing()]
        return STAGES[max((other for other in ends if other < end), default=0) : end]

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from a batch, and return `losses` with this pipe's loss added under its name.

        examples: The batch.
        drop: The dropout rate.
        sgd: The optimizer. Without one, the gradients wait for `finish_update`.
        losses: The losses so far.
        """
        examples = examples if isinstance(examples, list) else list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        self.network  # noqa: B018
        trainer, losses = self.weights.trainer, {} if losses is None else losses
        if not trainer.has_learnt(examples, self.stage):
            self._learn(examples, drop)
        losses[self.name] = losses.get(self.name, 0.0) + sum(
            map(trainer.take_loss, self.covered_stages())
        )
        if sgd is not None:
            self.finish_update(sgd)
        return losses

    def _learn(self, examples: list[Example], drop: float) -> None:
        """For this pipe and the later ones."""
        sharing, enabled = self.sharing(), self.neighbours(enabled=True)
        learners = [
            p
            for p in sharing[sharing.index(self) :]
            if p in enabled and p.stage in p.network.layers
        ]
        stages = [stage for pipe in learners for stage in pipe.covered_stages()]
        self.weights.trainer.learn_examples(examples, stages, learners == sharing, drop)

    def finish_update(self, sgd: Optimizer) -> None:
        """Step this pipe's heads with the settings of `sgd`. The last one steps the encoder."""
        if self.weights.is_trained:
            in_use = [pipe.stage for pipe in self.sharing()]
            self.weights.trainer.step(self.covered_stages(), in_use, sgd)
