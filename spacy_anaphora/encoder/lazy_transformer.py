"""A pretrained transformer with adapters, whose float32 model is built only if it is run.

Importing Hugging Face's models takes seconds, and reduced precision needs only the tensors.
"""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import safetensors
import torch
from torch import Tensor, nn

from .adapters import Adapter, add_adapters, is_adapter, merged
from .pretrained import (
    WEIGHTS_FILE,
    find_folder,
    load_config_and_tokenizer,
    load_pretrained,
    sum_of,
    write_encoder,
)

_OLD_NAMES = {"LayerNorm.gamma": "LayerNorm.weight", "LayerNorm.beta": "LayerNorm.bias"}


class LazyTransformer(nn.Module):
    """The adapters have the same names and are the same objects before and after it is built."""

    anchor: Tensor

    def __init__(self, source: str, *, rank: int, layers: int) -> None:
        super().__init__()
        self._path = find_folder(source).absolute() / WEIGHTS_FILE
        self.config, self.tokenizer = load_config_and_tokenizer(self._path.parent, source)
        self._file_version = _version(self._path)
        try:
            # It stays readable if the folder is deleted, and unlike a map it takes no memory.
            self._file: Any = safetensors.safe_open(self._path, "pt", backend="pread")
        except safetensors.SafetensorError as error:
            raise ValueError(f"{self._path}: {error}") from None
        self._keys = _base_keys(self._file.keys())
        self.checksum = sum_of(map(self._base_tensor, sorted(self._keys)))
        self._rank = rank
        self.frozen_depth: int = max(self.config.num_hidden_layers - layers, 0)
        self.register_buffer("anchor", torch.empty(0), persistent=False)
        self._modules["encoder"] = nn.ModuleDict({"layer": self._bare_adapters()})

    def __getstate__(self) -> dict[str, Any]:
        self.build()
        return {**vars(self), "_file": None}

    @property
    def device(self) -> torch.device:
        return self.anchor.device

    @property
    def embeddings(self) -> Any:
        self.build()
        return self._modules["embeddings"]

    @property
    def encoder(self) -> Any:
        self.build()
        return self._modules["encoder"]

    def base_tensors(self) -> dict[str, Tensor]:
        return {name: self._base_tensor(name) for name in self._keys}

    def merged_tensor(self, name: str) -> Tensor:
        adapters = {key: value for key, value in self.named_parameters() if is_adapter(key)}
        return merged(name, self._base_tensor(name).to(self.device), adapters)

    def build(self) -> None:
        if "embeddings" in self._modules:
            return
        # Building modules draws random numbers, which are the user's.
        with torch.random.fork_rng(devices=[]), torch.inference_mode(False):
            model = self._load_model()
            add_adapters(model.encoder.layer[self.frozen_depth :], self._rank)
            model.to(self.device).train(self.training)
        for name, adapter in self.named_parameters():
            if is_adapter(name):
                owner, _, attribute = name.rpartition(".")
                setattr(model.get_submodule(owner), attribute, adapter)
        self._modules.update(encoder=model.encoder, embeddings=model.embeddings)

    def _load_model(self) -> Any:
        if _version(self._path) == self._file_version:
            return load_pretrained(str(self._path.parent))[0]
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            write_encoder(Path(folder), self.base_tensors(), self.config, self.tokenizer)
            return load_pretrained(folder)[0]

    def _base_tensor(self, name: str) -> Tensor:
        if "embeddings" in self._modules:
            return self.get_parameter(name).detach().cpu()
        tensor: Tensor = self._file.get_tensor(self._keys[name])
        return tensor.float()

    def _bare_adapters(self) -> nn.Module:
        width, wide = self.config.hidden_size, self.config.intermediate_size

        def dense(inputs: int, outputs: int) -> nn.Module:
            return nn.ModuleDict({"dense": Adapter(inputs, outputs, self._rank)})

        layers = nn.ModuleDict()
        for number in range(self.frozen_depth, self.config.num_hidden_layers):
            own = {part: Adapter(width, width, self._rank) for part in ("query", "key", "value")}
            attention = nn.ModuleDict({"self": nn.ModuleDict(own), "output": dense(width, width)})
            rest = {"intermediate": dense(width, wide), "output": dense(wide, width)}
            layers[str(number)] = nn.ModuleDict({"attention": attention, **rest})
        return layers


def _base_keys(keys: list[str]) -> dict[str, str]:
    """The file's key for each parameter of the bare model, without its task heads and buffers."""
    found = {}
    for key in keys:
        name = key.removeprefix("roberta.").removeprefix("bert.")
        for old, new in _OLD_NAMES.items():
            name = name.replace(old, new)
        if name.startswith(("embeddings.", "encoder.")) and not name.endswith("_ids"):
            found[name] = key
    return found


def _version(path: Path) -> tuple[int, ...]:
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns
