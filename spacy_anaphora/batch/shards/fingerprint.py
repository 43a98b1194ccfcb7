"""Digests of everything that a shard's output depends on."""

import hashlib
import json
from dataclasses import asdict, replace
from importlib import metadata
from pathlib import Path
from typing import Any

from ...defaults import BUNDLED_WEIGHTS
from ..options import Options


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def version_of(package: str) -> str:
    """Empty if it is not installed."""
    try:
        return metadata.version(package)
    except (metadata.PackageNotFoundError, ValueError):
        return ""


def with_absolute_paths(options: Options) -> Options:
    """Workers have another working directory. A name wins over a folder, as it does on loading."""
    model, weights = options.model, options.weights
    return replace(
        options,
        model=model if model and version_of(model) else _absolute(model),
        weights=weights if weights and _is_bundled(weights) else _absolute(weights),
        encoder=_absolute(options.encoder),
    )


def model_digest(options: Options) -> str:
    """Folders count by their content, so weights that were trained again in place are noticed."""
    weights = options.weights or "default"
    folder = str(BUNDLED_WEIGHTS / weights) if _is_bundled(weights) else weights
    names = {"model": options.model, "weights": folder, "encoder": options.encoder}
    contents = {key: name and _content(name) for key, name in names.items()}
    return _digest(options.pipeline | contents)


def settings_digest(options: Options, *others: str) -> str:
    """Of every option that shapes an output, but for the model's, and of `others`."""
    left_out = {"inputs", "output", "link", "quiet", "gpu_id", *options.pipeline}
    settings = {key: value for key, value in asdict(options).items() if key not in left_out}
    settings["protect"] = [(pattern.pattern, pattern.flags) for pattern in options.protect]
    return _digest([settings, others])


def _is_bundled(weights: str) -> bool:
    return any(folder.name == weights for folder in BUNDLED_WEIGHTS.iterdir())


def _absolute(name: str | None) -> str | None:
    if name and (path := Path(name).expanduser()).exists():
        return str(path.absolute())
    return name


def _content(name: str) -> Any:
    folder = Path(name)
    if not (folder.is_absolute() and folder.is_dir()):
        return name, version_of(name)
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): file_digest(path) for path in files}


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
