import json
import shutil

import huggingface_hub
import pytest
import safetensors.torch

from spacy_anaphora.encoder.hub import find_folder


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


def test_zeroed_bytes_are_refused(make_toy, weights):
    data = bytearray((weights / "network.safetensors").read_bytes())
    data[-2000:-1000] = bytes(1000)
    (weights / "network.safetensors").write_bytes(data)
    with pytest.raises(ValueError, match=r"network\.safetensors is damaged"):
        make_toy(weights=str(weights))("Ann left.")


def edit_json(path, change):
    data = json.loads(path.read_text())
    change(data)
    path.write_text(json.dumps(data))


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("tokenizer.json", None, "missing or cut short"),
        ("tokenizer.json", lambda d: d["model"]["vocab"].popitem(), "tokenizer or config differs"),
        ("tokenizer_config.json", lambda d: d.update(do_lower_case=False), "tokenizer or config"),
        ("config.json", lambda d: d.update(num_attention_heads=4), "tokenizer or config differs"),
    ],
)
def test_an_encoder_with_another_setup_is_refused(
    make_toy, toy_encoder, tmp_path, name, change, message
):
    folder = shutil.copytree(toy_encoder, tmp_path / "other")
    edit_json(folder / name, change) if change else (folder / name).unlink()
    with pytest.raises(ValueError, match=message):
        make_toy(encoder=str(folder))("Ann left.")


@pytest.mark.parametrize("has_revisions", [True, False])
def test_a_bundled_encoder_is_pinned_where_revisions_are_served(
    toy_encoder, monkeypatch, has_revisions
):
    asked = []

    def download(name, revision, allow_patterns):
        asked.append(revision)
        if revision and not has_revisions:
            raise huggingface_hub.errors.LocalEntryNotFoundError(revision)
        return toy_encoder

    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *a, **k: None)
    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    assert str(find_folder("FacebookAI/roberta-base")) == toy_encoder
    assert len(asked[0]) == 40
    assert asked[1:] == ([] if has_revisions else [None])


def test_weights_that_lack_the_pipes_head_are_refused(make_toy, tmp_path):
    detector = make_toy("mention_detector", weights=None)
    detector.initialize()
    detector.to_disk(tmp_path)
    with pytest.raises(ValueError, match="no trained cluster_ranker"):
        make_toy("cluster_ranker", weights=str(tmp_path))("Ann left.")
