"""Weights and saved pipes of older formats as today's. No other module knows those formats."""

import json
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from ..annotation.stamps import RANKER, SPLIT, STAGES
from ..defaults import default_config
from ..text.counts import MOST_STATED
from .split.roles import ROLES

_STATE = ("kinds", "static_table")
# These were stored for SPLICE's rankers too, whose architectures have no such settings.
_FIXED = ("history", "oracle_clusters")
_SPLICE_RANKERS = ("spacy_anaphora.ConstantScoreRanker.v1", "spacy_anaphora.EndToEndRanker.v1")
_PIECES_OF_EVIDENCE = 7
# Format 1 has only the checksum of an encoder's values. Those of roberta-base and MiniLM:
_SETUPS = {
    "9e94a8e3df3e6e15e39a116e0c4c92700a9811009020c7a31c2c49a7d6f974de": (
        "e026c30495d131aa9a32a595ee9a9a3b576f6066e3f10aebc249020a3e086e32"
    ),
    "83aaebc5c36d0ebfca730dd79283eb03eaf573072a5338380bf7d1e322b41fad": (
        "6c3163f1675c62fc54021e0ca46c8508cc74f0fbdea04188c4d2b0e078c9b19d"
    ),
}


def current_tensors(description: Path, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    """With those that the heads have gained since. They are zero, and so change no result."""
    gained = {}
    norm = tensors.get(f"heads.{RANKER}.mentions.norm.weight")
    if norm is not None and _is_format_1(description):
        gained[f"heads.{RANKER}.number"] = torch.zeros_like(norm)
    if f"heads.{SPLIT}.affinity.weight" in tensors:
        sizes, hidden = tensors[f"heads.{SPLIT}.count.3.weight"].shape
        gained[f"heads.{SPLIT}.roles"] = torch.zeros(ROLES, 1 + hidden)
        gained[f"heads.{SPLIT}.stated"] = torch.zeros(MOST_STATED + 1, sizes)
    return gained | tensors


def current_block(description: Path, stage: str, block: dict[str, Any]) -> dict[str, Any]:
    """A saved pipe's `[model]`. Format 1 saved the default's sizes, whatever the weights had."""
    return default_config(stage)["model"] if _is_format_1(description) else block


def _is_format_1(description: Path) -> bool:
    return bool(json.loads(description.read_bytes())["format"] == 1)


def current_description(old: dict[str, Any]) -> dict[str, Any]:
    """The contents of network.json."""
    if old["format"] != 1:
        return old
    new: dict[str, Any] = {"state": {}}
    for part in ("encoder", *(stage for stage in STAGES if stage in old)):
        settings = dict(old[part])
        name = settings.pop("architecture", "spacy_anaphora.AdaptedEncoder.v1")
        settings |= settings.pop("options", {})
        new["state"][part] = {key: settings.pop(key) for key in _STATE if key in settings}
        unknown = _FIXED if name in _SPLICE_RANKERS else ()
        new[part] = {"@architectures": name} | {
            k: v for k, v in settings.items() if k not in unknown
        }
    new["checksums"] = {"encoder": old["encoder_checksum"]}
    if old["encoder_checksum"] in _SETUPS:
        new["checksums"]["encoder_setup"] = _SETUPS[old["encoder_checksum"]]
    *weights, offset = old["calibration"]["plural"]
    weights += [0.0] * (_PIECES_OF_EVIDENCE - len(weights))
    new["calibration"] = {**old["calibration"], "plural": [*weights, offset]}
    return new
