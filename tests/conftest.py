import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    """The folder that holds corpora/ and scorer-cases/."""
    folder = os.environ.get("SPACY_ANAPHORA_TEST_DATA")
    if not folder or not Path(folder, "corpora").is_dir():
        pytest.skip("set SPACY_ANAPHORA_TEST_DATA to a folder with corpora/ and scorer-cases/")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def project():
    return Path(__file__).parent.parent


@pytest.fixture(scope="session")
def toy_encoder(tmp_path_factory):
    from spacy_anaphora.training.toy import make_toy_encoder

    folder = tmp_path_factory.mktemp("encoder")
    make_toy_encoder(folder)
    return str(folder)


@pytest.fixture(scope="session")
def toy_corpus(tmp_path_factory):
    from markup import toy_documents

    from spacy_anaphora.corpus import write_corpus

    path = tmp_path_factory.mktemp("corpus") / "toy.spacy"
    write_corpus(toy_documents(), path)
    return str(path)


@pytest.fixture(scope="session")
def toy_overrides(toy_encoder, toy_corpus):
    """What configs/toy.cfg needs."""
    return {"paths.train": toy_corpus, "paths.dev": toy_corpus, "paths.encoder": toy_encoder}


@pytest.fixture(scope="session")
def toy_config(project, toy_encoder, toy_overrides, tmp_path_factory):
    """A pipe's config, with weights that have learnt the toy corpus by heart."""
    from spacy_anaphora.training.train import train

    folder = tmp_path_factory.mktemp("weights")
    train(project / "configs" / "toy.cfg", folder, {**toy_overrides, "training.max_steps": 100})
    return {"weights": str(folder), "encoder": toy_encoder}


@pytest.fixture(scope="session")
def make_toy(toy_config):
    import spacy

    def make(*names, **config):
        nlp = spacy.blank("en")
        for name in names or ["split_antecedent"]:
            nlp.add_pipe(name, config={**toy_config, **config})
        return nlp

    return make
