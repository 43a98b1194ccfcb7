"""Find and load a pretrained encoder, by name on the Hugging Face hub or from a folder."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import huggingface_hub
import safetensors.torch
import torch
import transformers
from spacy_transformers.layers.transformer_model import huggingface_from_pretrained

from ..files import atomic_path
from .adapters import is_adapter

WEIGHTS_FILE = "model.safetensors"
_FILES = ["config.json", "*token*.json", "vocab.*", "merges.txt", "*.model", WEIGHTS_FILE]
# These share a layout, `embeddings` and `encoder.layer`, which lets us run layers one by one.
_FAMILIES = ("bert", "roberta", "xlm-roberta", "camembert")


def load_pretrained(source: str) -> tuple[Any, Any]:
    """The frozen transformer and its tokenizer."""
    folder = find_folder(source)
    logging = transformers.utils.logging
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    # Loading would report the language-model head and the pooler, which we do not use.
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        loaded = huggingface_from_pretrained(
            folder, {"use_fast": True}, {"attention_probs_dropout_prob": 0.0}
        )
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
    transformer = loaded.transformer
    _check_family(transformer.config, source)
    transformer.pooler = None
    return transformer.float().requires_grad_(False), loaded.tokenizer


def load_config_and_tokenizer(folder: Path, source: str) -> tuple[Any, Any]:
    config = transformers.AutoConfig.from_pretrained(folder)
    _check_family(config, source)
    return config, transformers.AutoTokenizer.from_pretrained(folder)


def base_tensors(transformer: Any) -> dict[str, torch.Tensor]:
    if hasattr(transformer, "base_tensors"):
        return dict(transformer.base_tensors())
    parameters = transformer.named_parameters()
    return {name: value.detach().cpu() for name, value in parameters if not is_adapter(name)}


def checksum(transformer: torch.nn.Module) -> str:
    """SHA-256 of the pretrained values, whichever file they came from."""
    return sum_of(value for _, value in sorted(base_tensors(transformer).items()))


def sum_of(tensors: Iterable[torch.Tensor]) -> str:
    digest = hashlib.sha256()
    for value in tensors:
        digest.update(value.contiguous().numpy().data)
    return digest.hexdigest()


def write_encoder(
    folder: Path, tensors: dict[str, torch.Tensor], config: Any, tokenizer: Any
) -> None:
    write_tensors(tensors, folder / WEIGHTS_FILE)
    config.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def write_tensors(tensors: dict[str, torch.Tensor], path: Path) -> None:
    with atomic_path(path) as scratch:
        scratch.write_bytes(safetensors.torch.save(tensors, metadata={"format": "pt"}))


def _check_family(config: Any, source: str) -> None:
    if config.model_type not in _FAMILIES:
        raise ValueError(
            f"The encoder {source!r} is of type {config.model_type!r}. "
            f"Supported types: {', '.join(_FAMILIES)}."
        )


def find_folder(source: str) -> Path:
    path = Path(source).expanduser()
    if path.is_dir():
        folder = path
    elif path.is_absolute() or source.startswith(".") or source.count("/") > 1:
        raise FileNotFoundError(f"The encoder folder {source!r} does not exist.")
    else:
        folder = _download(source)
    for name in ("config.json", WEIGHTS_FILE):
        if not (folder / name).is_file():
            raise FileNotFoundError(
                f"The encoder {source!r} has no {name}. It needs config.json, {WEIGHTS_FILE} "
                "and its tokenizer's files; pickled weights are not loaded."
            )
    return folder


def _download(name: str) -> Path:
    try:
        cached = [
            huggingface_hub.try_to_load_from_cache(name, file)
            for file in (WEIGHTS_FILE, "config.json", "tokenizer.json")
        ]
        if all(isinstance(file, str) for file in cached):
            return Path(str(cached[0])).parent
        return Path(huggingface_hub.snapshot_download(name, allow_patterns=_FILES))
    except Exception as error:
        # The hub's errors come from several libraries, and share no base class.
        raise OSError(
            f"Could not download the encoder {name!r} from the Hugging Face hub "
            f"({type(error).__name__}). To work offline, copy that model to a folder and name it: "
            'nlp.add_pipe("split_antecedent", config={"encoder": "path/to/folder"}), '
            "or --encoder on the command line."
        ) from None
