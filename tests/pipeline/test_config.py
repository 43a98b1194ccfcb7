"""The config builds the model, and says what is in use."""

import subprocess
import sys
from importlib.metadata import entry_points

import pytest
import spacy
import torch
from markup import results, toy_documents
from spacy.cli.debug_model import debug_model
from spacy.schemas import ConfigSchemaTraining
from spacy.training.initialize import init_nlp
from thinc.api import Adam, Model

from spacy_anaphora import Detector, head_model
from spacy_anaphora.training.data.readers import make_example

TEXT = toy_documents()[2].text


class WidthsByStart(Detector):
    def __init__(self, width, *, max_width):
        super().__init__()
        self.max_width = max_width
        self.scores = torch.nn.Linear(width, max_width)

    def forward(self, text, vectors):
        return self.scores(vectors)


@spacy.registry.architectures("tests.WidthsByStart.v1")
def build_widths_by_start(encoder: Model, max_width: int) -> Model:
    return head_model(encoder, WidthsByStart, max_width=max_width)


@pytest.fixture
def config(project, toy_overrides):
    return spacy.util.load_config(project / "configs/toy.cfg", overrides=toy_overrides)


def test_a_head_of_ones_own_trains_saves_and_loads(config, toy_encoder, tmp_path):
    block = config["components"]["mention_detector"]["model"]
    block["@architectures"] = "tests.WidthsByStart.v1"
    del block["hidden"]
    nlp, optimizer = init_nlp(config), Adam(0.02)
    examples = [make_example(nlp, document) for document in toy_documents()]
    for _ in range(60):
        nlp.update(examples, sgd=optimizer)
    assert nlp.evaluate(examples)["conll_f"] > 0.9
    nlp.to_disk(tmp_path)
    by_weights = spacy.blank("en")
    pipe = by_weights.add_pipe("split_antecedent", config={"weights": str(tmp_path)})
    assert results(by_weights(TEXT)) == results(spacy.load(tmp_path)(TEXT)) == results(nlp(TEXT))
    assert "WidthsByStart" in [layer.name for layer in pipe.model.walk()]


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ({"hidden": 128}, "model.hidden is 128, and the weights have 16"),
        ({"encoder": {"name": "FacebookAI/roberta-base"}}, "model.encoder.name is 'Facebook"),
        (
            {
                "@architectures": "tests.WidthsByStart.v1",
                "max_width": 3,
                "encoder": {"@architectures": "spacy_anaphora.AdaptedEncoder.v1"},
            },
            "model.@architectures is",
        ),
    ],
)
def test_a_setting_that_contradicts_the_weights_is_refused(make_toy, model, message):
    with pytest.raises(ValueError, match=message):
        make_toy(model=model)(TEXT)


def test_a_saved_config_names_what_is_in_use(make_toy, tmp_path):
    make_toy(model={"hidden": 16}).to_disk(tmp_path)
    model = spacy.util.load_config(tmp_path / "config.cfg")["components"]["split_antecedent"][
        "model"
    ]
    assert (model["candidates"], model["encoder"]["name"], model["encoder"]["rank"]) == (
        32,
        "toy",
        4,
    )
    with pytest.raises(ValueError, match="the weights have 16"):
        spacy.load(tmp_path, config={"components.split_antecedent.model.hidden": 8})


def test_sizes_build_the_model_from_scratch(make_toy):
    nlp = make_toy("cluster_ranker", weights=None, model={"hidden": 24, "encoder": {"rank": 2}})
    nlp.initialize()
    (shim,) = nlp.get_pipe("cluster_ranker").model.get_ref("head").shims
    assert shim.module.types.in_features == 24
    assert nlp.config["components"]["cluster_ranker"]["model"]["candidates"] == 24


def test_the_thinc_model_holds_the_trained_parameters(make_toy):
    trained, blank = make_toy(), make_toy()
    expected, model = results(trained(TEXT)), blank.get_pipe("split_antecedent").model.initialize()
    for layer in model.layers:
        for parameter in layer.shims[0].module.parameters():
            parameter.data.mul_(not parameter.requires_grad)
    assert results(blank(TEXT)) != expected
    model.from_bytes(trained.get_pipe("split_antecedent").model.to_bytes())
    assert results(blank(TEXT)) == expected


def test_spacy_debug_model(config, capsys):
    nlp = spacy.util.load_model_from_config(config)
    filled = nlp.config.interpolate()
    training = spacy.registry.resolve(filled["training"], schema=ConfigSchemaTraining)
    shown = {"print_after_training": True, "print_prediction": True, "dimensions": True}
    debug_model(filled, training, nlp, nlp.get_pipe("cluster_ranker"), print_settings=shown)
    printed = capsys.readouterr().out
    assert "ClusterRanker" in printed and "Results(" in printed and "model looks good" in printed


def test_the_papers_heads_register_themselves_and_are_not_imported_otherwise(toy_config):
    names = [p.name for p in entry_points(group="spacy_architectures") if "anaphora" in p.name]
    assert len(names) == 8 and all(map(spacy.registry.architectures.get, names))
    code = f"""
import spacy, sys
nlp = spacy.blank("en")
nlp.add_pipe("split_antecedent", config={toy_config!r})
nlp("Ann met Tom. They left.")
assert not [name for name in sys.modules if "stay_together" in name or "models.splice" in name]
assert not {{"spacy_anaphora.formats", "spacy_anaphora.metrics"}} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", code], check=True)
