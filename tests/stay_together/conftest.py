import shutil

import pytest
import spacy

from spacy_anaphora.annotation.stamps import STAGES
from spacy_anaphora.training.train import train

ENCODER = "components.mention_detector.model.encoder"
TINY = {
    **{f"components.{stage}.model.hidden": 24 for stage in STAGES},
    **{f"components.{stage}.model.feature_size": 4 for stage in STAGES},
    "components.mention_detector.model.max_width": 4,
    "components.mention_detector.model.ratio": 0.7,
    "components.split_antecedent.model.negative_share": 1.0,
    "components.split_antecedent.model.alpha": 0.5,
    f"{ENCODER}.filters": 8,
    f"{ENCODER}.lstm_size": 16,
    f"{ENCODER}.lexical_size": 8,
    f"{ENCODER}.lstm_layers": 2,
    f"{ENCODER}.lstm_dropout": 0.0,
    f"{ENCODER}.embedding_dropout": 0.0,
    "training.dropout": 0.0,
    "training.batcher.size": 15,
    "training.optimizer.learn_rate.initial_rate": 0.01,
    "training.optimizer.learn_rate.warmup_steps": 2,
}


@pytest.fixture(scope="session")
def paper_config(project, toy_overrides, tmp_path_factory):
    """configs/stay_together.cfg with tiny sizes, on the toy corpus."""
    path = tmp_path_factory.mktemp("config") / "tiny.cfg"
    overrides = {**TINY, **toy_overrides}
    spacy.util.load_config(project / "configs" / "stay_together.cfg", overrides).to_disk(
        path, interpolate=False
    )
    return path


@pytest.fixture(scope="session")
def paper_weights(paper_config, tmp_path_factory):
    """Trained in JOINT mode, until the toy corpus is known by heart."""
    folder = tmp_path_factory.mktemp("joint")
    train(paper_config, folder, {"training.max_steps": 90})
    return str(folder)


@pytest.fixture(scope="session")
def make_paper(paper_weights, toy_encoder):
    def make(*names, weights=paper_weights, **config):
        nlp = spacy.blank("en")
        for name in names or STAGES:
            nlp.add_pipe(name, config={"weights": weights, "encoder": toy_encoder, **config})
        return nlp

    return make


@pytest.fixture(scope="session")
def toy_data(toy_corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    for name in ("train", "dev", "test"):
        shutil.copy(toy_corpus, folder / f"{name}.spacy")
    return folder
