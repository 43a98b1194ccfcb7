"""Where a pipe's `weights` setting points."""

from pathlib import Path
from typing import Any

from spacy import registry

from ..defaults import default_model
from ..models.storage import DESCRIPTION

BUNDLED = Path(__file__).parent.parent / "weights"


def find_weights(weights: str | None) -> Path | None:
    """A bundled model, a weights folder, or the fullest pipe of a saved pipeline."""
    if weights is None:
        return None
    bundled = sorted(path.parent.name for path in BUNDLED.glob(f"*/{DESCRIPTION}"))
    if weights in bundled:
        return BUNDLED / weights
    folder = Path(weights).expanduser()
    if (folder / DESCRIPTION).is_file():
        return folder
    if (folder / "config.cfg").is_file() and (pipes := sorted(folder.glob(f"*/{DESCRIPTION}"))):
        return max(pipes, key=lambda path: path.stat().st_size).parent
    raise ValueError(
        f"weights = {weights!r} is neither a bundled model ({', '.join(map(repr, bundled))}) nor "
        f"a folder with {DESCRIPTION}. Use one of those, or null to train from scratch."
    )


def head_settings(stage: str) -> dict[str, Any]:
    """The default settings, for a stage that is trained without a pipe of its own."""
    return dict(registry.resolve({"model": default_model(stage)})["model"].attrs["settings"])
