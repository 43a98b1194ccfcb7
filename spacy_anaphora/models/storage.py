"""A weights folder: network.json, network.safetensors and, in a saved pipeline, encoder/."""

import dataclasses
import hashlib
import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import safetensors.torch
import torch

from ..encoder.pretrained import base_tensors, write_encoder, write_tensors
from ..files import write_text
from .calibration import Calibration
from .network import STAGES, Network

FORMAT_VERSION = 1
DESCRIPTION = "network.json"
TENSORS = "network.safetensors"
ENCODER = "encoder"
_CHECKSUM = "checksum.txt"


def save_network(network: Network, folder: Path, *, half: bool = False) -> None:
    """Write what was trained here, at half the size with `half`."""
    dtype = torch.float16 if half else torch.float32
    tensors = network.trained_tensors().items()
    write_tensors(
        {name: value.detach().to("cpu", dtype) for name, value in tensors}, folder / TENSORS
    )
    description = {
        "format": FORMAT_VERSION,
        "encoder_checksum": network.encoder.checksum,
        **network.settings,
        "calibration": dataclasses.asdict(network.calibration),
    }
    write_text(folder / DESCRIPTION, json.dumps(description, indent=2) + "\n")


def save_encoder(network: Network, folder: Path) -> None:
    """Write the pretrained encoder too, unless it is there or with a neighbouring pipe."""
    encoder = network.encoder
    if _saved_encoder(folder, encoder.checksum):
        return
    with TemporaryDirectory(dir=folder) as scratch:
        staged = Path(scratch, "staged")
        transformer = encoder.transformer
        write_encoder(staged, base_tensors(transformer), transformer.config, encoder.tokenizer)
        write_text(staged / _CHECKSUM, encoder.checksum)
        shutil.rmtree(folder / ENCODER, ignore_errors=True)
        staged.rename(folder / ENCODER)


def load_network(folder: Path, encoder: str | None = None) -> Network:
    """The encoder is the one saved with the weights, else `encoder`, else the hub's."""
    description = _read_description(folder)
    expected = description["encoder_checksum"]
    name = description["encoder"]["name"]
    source = str(_saved_encoder(folder, expected) or encoder or name)
    # Building modules draws random numbers, which are the user's.
    with torch.random.fork_rng(devices=[]):
        network = Network(description["encoder"], source)
        if network.encoder.checksum != expected:
            raise ValueError(
                f"The encoder {source!r} is not the one that the weights in {folder} were trained "
                f"on: its checksum differs from that of {name!r}."
            )
        for stage in STAGES:
            if stage in description:
                network.add_head(stage, description[stage])
    fitted: dict[str, Any] = description["calibration"]
    fitted = {key: tuple(v) if isinstance(v, list) else v for key, v in fitted.items()}
    network.calibration = Calibration(**fitted)
    try:
        network.load_trained_tensors(safetensors.torch.load_file(folder / TENSORS))
    except (safetensors.SafetensorError, ValueError) as error:
        raise ValueError(f"{folder / TENSORS}: {error}") from None
    return network


def digest(folder: Path) -> str:
    """Equal for folders that hold the same network."""
    _read_description(folder)
    contents = (folder / DESCRIPTION).read_bytes() + (folder / TENSORS).read_bytes()
    return hashlib.sha256(contents).hexdigest()


def _read_description(folder: Path) -> dict[str, Any]:
    path = folder / DESCRIPTION
    try:
        description: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
    except json.JSONDecodeError as error:
        raise ValueError(f"{path}:{error.lineno}: not valid JSON ({error.msg})") from None
    if not isinstance(description, dict) or not isinstance(description.get("format"), int):
        raise ValueError(f"{path}: not a description of spacy_anaphora weights")
    if description["format"] > FORMAT_VERSION:
        raise ValueError(
            f"{path}: the weights have format {description['format']}, and this version reads "
            f"up to {FORMAT_VERSION}. Upgrade spacy_anaphora."
        )
    for key in ("encoder", "encoder_checksum", "calibration"):
        if key not in description:
            raise ValueError(f"{path}: {key!r} is missing")
    return description


def _saved_encoder(folder: Path, checksum: str) -> Path | None:
    folder = folder.resolve()
    neighbours = sorted(folder.parent.glob(f"*/{ENCODER}/{_CHECKSUM}"))
    # Only within one saved pipeline may a pipe lean on another.
    if not any((folder.parent / name).is_file() for name in ("meta.json", "config.cfg")):
        neighbours = []
    for path in [folder / ENCODER / _CHECKSUM, *neighbours]:
        if path.is_file() and path.read_text(encoding="utf-8") == checksum:
            return path.parent
    return None
