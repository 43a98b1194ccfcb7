"""One system of speed.py, in a process of its own. It answers one JSON request a line.

fastcoref's environment runs this file too, so each system imports its own packages.
"""

import json
import logging
import os
import resource
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

FASTCOREF_ENCODER = "distilbert/distilroberta-base"
FASTCOREF_HEAD = {
    "max_span_length": 30,
    "top_lambda": 0.25,
    "ffnn_size": 1024,
    "max_segment_len": 512,
    "dropout_prob": 0.3,
}
SENTENCE = "John met Mary at the station, and they took a taxi to her office."


class Clock:
    """Adds up the time spent in the functions that it wraps."""

    def __init__(self) -> None:
        self.seconds = 0.0

    def wrap(self, owner: Any, name: str, sign: int = 1) -> None:
        function = getattr(owner, name)

        def timed(*args: Any, **kwargs: Any) -> Any:
            began = time.perf_counter()
            result = function(*args, **kwargs)
            self.seconds += sign * (time.perf_counter() - began)
            return result

        setattr(owner, name, timed)


def load_ours(system: str, encoder_clock: Clock) -> Callable[[list[str]], Any]:
    import spacy

    from spacy_anaphora.encoder import adapted as encoder

    weights, _, precision = system.partition(":")
    nlp = spacy.blank("en")
    nlp.add_pipe("split_antecedent", config={"weights": weights, "precision": precision or "auto"})
    encoder_clock.wrap(encoder.WordEncoder, "encode")
    # Cutting words into pieces is tokenising, and does not count as the encoder's time.
    encoder_clock.wrap(encoder, "make_windows", -1)
    return lambda texts: list(nlp.pipe(texts))


def load_fastcoref(encoder_clock: Clock) -> Callable[[list[str]], Any]:
    import datasets
    import spacy
    from fastcoref import FCoref

    logging.disable(logging.INFO)
    datasets.disable_progress_bars()
    model = FCoref(str(fastcoref_folder()), "cpu", spacy.blank("en"), enable_progress_bar=False)
    encoder_clock.wrap(model.model.base_model, "forward")
    return lambda texts: [result.clusters for result in model.predict(texts)]


def fastcoref_folder() -> Path:
    return Path(sys.prefix, "untrained-fcoref")


def make_fastcoref_model() -> None:
    """FCoref's architecture with an untrained head: its time hardly depends on the weights."""
    import torch
    from fastcoref.coref_models.modeling_fcoref import FCorefModel
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    torch.manual_seed(0)
    config = AutoConfig.from_pretrained(FASTCOREF_ENCODER)
    config.coref_head = FASTCOREF_HEAD
    model = FCorefModel(config)
    model.base_model.load_state_dict(AutoModel.from_pretrained(FASTCOREF_ENCODER).state_dict())
    model.save_pretrained(fastcoref_folder())
    AutoTokenizer.from_pretrained(FASTCOREF_ENCODER).save_pretrained(fastcoref_folder())


def peak_gigabytes() -> float:
    """Linux's own figure where there is one: `ru_maxrss` starts at the parent's."""
    status = Path("/proc/self/status")
    if status.exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e9
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e9


def serve(system: str) -> None:
    # Whatever a library prints must not be taken for an answer.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    clock = Clock()
    resolve = load_fastcoref(clock) if system == "fastcoref" else load_ours(system, clock)
    resolve([SENTENCE])
    print("{}", file=answers, flush=True)
    for line in sys.stdin:
        request = json.loads(line)
        clock.seconds, times = 0.0, []
        for texts in request["calls"]:
            began = time.perf_counter()
            results = resolve(texts)
            times.append(time.perf_counter() - began)
        answer = {
            "seconds": sum(times),
            "median": statistics.median(times),
            "encoder": clock.seconds,
            "peak": peak_gigabytes(),
        }
        if request["save"]:
            from spacy.tokens import DocBin

            DocBin(docs=results).to_disk(request["save"])
        del results
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    if sys.argv[1] == "--make-fastcoref-model":
        make_fastcoref_model()
    else:
        serve(sys.argv[1])
