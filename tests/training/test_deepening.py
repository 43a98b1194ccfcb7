import pytest
import spacy
import torch
from safetensors.torch import load_file

from spacy_anaphora.training.__main__ import main
from spacy_anaphora.training.train import train
from spacy_anaphora.training.trial import Resolver


@pytest.fixture
def shallow(project, toy_overrides, tmp_path):
    overrides = {"components.mention_detector.model.encoder.layers": 1, "training.max_steps": 3}
    train(project / "configs/toy.cfg", tmp_path / "shallow", toy_overrides | overrides)
    return tmp_path / "shallow"


def test_more_layers_get_adapters_and_the_vectors_stay(shallow, toy_encoder, tmp_path):
    deep = tmp_path / "deep"
    assert main(["deepen", str(shallow), str(deep), "--layers=2", f"--encoder={toy_encoder}"]) == 0
    before, after = (load_file(folder / "network.safetensors") for folder in (shallow, deep))
    assert after.keys() > before.keys()
    torch.testing.assert_close({name: after[name] for name in before}, before)
    docs = [spacy.blank("en")("Ann met Tom. They left.")]
    vectors = [Resolver(str(own), toy_encoder).encode(docs, "") for own in (shallow, deep)]
    torch.testing.assert_close(*vectors)


@pytest.mark.parametrize("layers", [1, 99])
def test_a_number_of_layers_that_cannot_be_is_refused(
    shallow, toy_encoder, tmp_path, capsys, layers
):
    options = [f"--layers={layers}", f"--encoder={toy_encoder}"]
    assert main(["deepen", str(shallow), str(tmp_path / "deep"), *options]) == 1
    assert "--layers must be" in capsys.readouterr().err
    assert not (tmp_path / "deep").exists()
