import json
import shutil

import huggingface_hub
import pytest
import safetensors.torch


@pytest.fixture
def weights(toy_config, tmp_path):
    return shutil.copytree(toy_config["weights"], tmp_path / "weights")


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"weights": "best"}, "neither a bundled model"),
        ({"weights": None}, "not trained"),
        ({"encoder": "./nowhere"}, "does not exist"),
        ({"threshold": 1.5}, "from 0 to 1"),
    ],
)
def test_bad_config(make_toy, config, message):
    with pytest.raises((ValueError, OSError), match=message):
        make_toy(**config)("Ann left.")


def test_no_network_gives_one_message(make_toy, monkeypatch):
    def offline(*args, **kwargs):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "snapshot_download", offline)
    with pytest.raises(OSError, match=r"encoder 'toy'.*folder"):
        make_toy(encoder=None)("Ann left.")


def test_another_encoder_is_refused(make_toy, toy_encoder, tmp_path):
    path = shutil.copytree(toy_encoder, tmp_path / "other") / "model.safetensors"
    tensors = safetensors.torch.load(path.read_bytes())
    safetensors.torch.save_file({name: value + 1 for name, value in tensors.items()}, path)
    with pytest.raises(ValueError, match="checksum differs"):
        make_toy(encoder=str(path.parent))("Ann left.")


def test_a_pickled_encoder_is_refused(make_toy, toy_encoder, tmp_path):
    folder = shutil.copytree(toy_encoder, tmp_path / "other")
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(OSError, match="pickled weights are not loaded"):
        make_toy(encoder=str(folder))("Ann left.")


def test_a_later_format_is_refused(make_toy, weights):
    path = weights / "network.json"
    path.write_text(json.dumps({**json.loads(path.read_text()), "format": 99}))
    with pytest.raises(ValueError, match=r"network\.json.*Upgrade"):
        make_toy(weights=str(weights))("Ann left.")


@pytest.mark.parametrize("name", ["network.json", "network.safetensors"])
def test_a_damaged_file_is_named(make_toy, weights, name):
    (weights / name).write_bytes((weights / name).read_bytes()[:100])
    with pytest.raises(ValueError, match=name):
        make_toy(weights=str(weights))("Ann left.")
