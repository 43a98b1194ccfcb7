"""A pretrained transformer's config, tokenizer and tensors, and their checksums."""

import hashlib
import json
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import safetensors.torch
import transformers
from torch import Tensor

from ..files import atomic_path
from .hub import WEIGHTS_FILE, cache_advice, find_folder

# These share a layout, `embeddings` and `encoder.layer`, which lets us run layers one by one.
_FAMILIES = ("bert", "roberta", "xlm-roberta", "camembert")
_OLD_NAMES = {"LayerNorm.gamma": "LayerNorm.weight", "LayerNorm.beta": "LayerNorm.bias"}
# The settings that change the outputs.
_SETTINGS = (
    *("model_type", "hidden_size", "num_hidden_layers", "num_attention_heads", "hidden_act"),
    *("intermediate_size", "layer_norm_eps", "max_position_embeddings", "pad_token_id"),
)
# A table of embeddings may be padded to a round size.
_SPARE_ROWS = 128
# The largest tensor by far, and inference keeps it whole.
_WORD_EMBEDDINGS = "embeddings.word_embeddings.weight"
_PROBE = "Zoë's CAFÉ isn't open, 東京!\n"
_PROBE_STEP = 32


class Pretrained:
    """`source` is a folder, or a name on the hub. Tensors are read only as they are asked for."""

    def __init__(self, source: str) -> None:
        self.source = source
        self._path = find_folder(source).absolute() / WEIGHTS_FILE
        self._version = _version(self._path)
        try:
            # It stays readable if the folder is deleted, and unlike a map it takes no memory.
            self._file: Any = safetensors.safe_open(self._path, "pt", backend="pread")
            self.config = transformers.AutoConfig.from_pretrained(self._path.parent)
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(self._path.parent)
        except Exception as error:
            # Each of three libraries has its own error for a damaged file.
            cause = str(error).rstrip(". \n")
            raise ValueError(
                f"The encoder {source!r} has a damaged file: {cause}.{self.advice}"
            ) from None
        self._keys = _base_keys(self._file.keys())
        self._tensors: dict[str, Tensor] = {}
        # What `checksum` has read, for the next who asks for it.
        self._spare: dict[str, Tensor] = {}
        if self.config.model_type not in _FAMILIES:
            raise ValueError(
                f"The encoder {source!r} is of type {self.config.model_type!r}. "
                f"Supported types: {', '.join(_FAMILIES)}."
            )
        rows = self.config.vocab_size
        if rows - len(self.tokenizer) > min(_SPARE_ROWS, rows // 2):
            raise ValueError(
                f"The encoder {source!r} has {rows:,} wordpieces, and its tokenizer only "
                f"{len(self.tokenizer):,}: the tokenizer's files are missing or cut short."
                + self.advice
            )

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_file": None, "_spare": {}, "_tensors": self._all_tensors()}

    @property
    def advice(self) -> str:
        """What to do if the files are damaged, to end a message with."""
        return cache_advice(self._path.parent)

    def tensor(self, name: str, *, copy: bool = False) -> Tensor:
        """In float32, by its name in the bare model. Only a `copy` may be changed."""
        if self._tensors:
            return self._tensors[name].detach().to("cpu", copy=copy)
        if (tensor := self._spare.pop(name, None)) is None:
            tensor = self._file.get_tensor(self._keys[name])
        return tensor.float()

    @cached_property
    def checksum(self) -> str:
        """SHA-256 of the pretrained values, whichever file they came from."""
        return checksum_of(map(self._read_for_checksum, sorted(self._keys)))

    def _read_for_checksum(self, name: str) -> Tensor:
        tensor = self.tensor(name)
        if name == _WORD_EMBEDDINGS and not self._tensors:
            self._spare[name] = tensor
        return tensor

    @cached_property
    def setup_checksum(self) -> str:
        """SHA-256 of the config and of what the tokenizer does, however their files spell it."""
        backend = self.tokenizer.backend_tokenizer
        pieces = [backend.id_to_token(i) for i in range(backend.get_vocab_size())]
        sample = backend.decode(list(range(0, len(pieces), _PROBE_STEP))) + _PROBE
        backend.no_padding()
        splits = [backend.encode(word, add_special_tokens=False).ids for word in sample.split(" ")]
        settings = [getattr(self.config, name, None) for name in _SETTINGS]
        settings += [getattr(self.config, "position_embedding_type", "absolute")]
        settings += [getattr(self.config, "is_decoder", False)]
        return hashlib.sha256(json.dumps([settings, pieces, splits]).encode()).hexdigest()

    def load_model(self) -> Any:
        """The frozen Hugging Face model. Importing its code takes seconds."""
        self._spare.clear()
        if self._file is not None and _version(self._path) == self._version:
            model = _load_quietly(self._path.parent)
        else:
            with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                self.save(Path(folder))
                model = _load_quietly(Path(folder))
        model.pooler = None
        self._tensors = dict(model.float().requires_grad_(False).named_parameters())
        return model

    def save(self, folder: Path) -> None:
        tensors = {name: self.tensor(name) for name in self._keys}
        write_tensors(tensors, folder / WEIGHTS_FILE)
        self.config.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def _all_tensors(self) -> dict[str, Tensor]:
        return self._tensors or {name: self.tensor(name) for name in self._keys}


def checksum_of(tensors: Iterable[Tensor]) -> str:
    """SHA-256 of their values in float32."""
    digest = hashlib.sha256()
    for tensor in tensors:
        digest.update(tensor.detach().float().cpu().contiguous().numpy().data)
    return digest.hexdigest()


def write_tensors(tensors: dict[str, Tensor], path: Path) -> None:
    with atomic_path(path) as scratch:
        scratch.write_bytes(safetensors.torch.save(tensors, metadata={"format": "pt"}))


def _load_quietly(folder: Path) -> Any:
    """Loading would report the language-model head and the pooler, which we do not use."""
    logging = transformers.utils.logging
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        return transformers.AutoModel.from_pretrained(folder, attention_probs_dropout_prob=0.0)
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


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
