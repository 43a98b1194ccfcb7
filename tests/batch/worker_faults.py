"""Preloaded into Dask workers: notes each loading of the model, and kills on cue.

A text "ONCE <path>" kills the first worker that meets it, and "ALWAYS" kills every one. So does
loading the weights "FATAL".
"""

import os
import signal
from pathlib import Path


def dask_setup(worker):
    from spacy.language import Language

    from spacy_anaphora.batch import pipeline

    @Language.component("faults")
    def faults(doc):
        cue, _, path = doc.text.partition(" ")
        if cue == "ONCE" and not Path(path).exists():
            Path(path).write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        if cue == "ALWAYS":
            os.kill(os.getpid(), signal.SIGKILL)
        return doc

    def load_with_faults(**settings):
        if settings["weights"] == "FATAL":
            os.kill(os.getpid(), signal.SIGKILL)
        nlp = load_pipeline(**settings)
        nlp.add_pipe("faults", first=True)
        with open(os.environ["MODEL_LOADS"], "a") as log:
            print(os.getpid(), file=log)
        return nlp

    load_pipeline, pipeline.load_pipeline = pipeline.load_pipeline, load_with_faults
