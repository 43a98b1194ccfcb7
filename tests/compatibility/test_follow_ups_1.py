"""A head for follow-ups in format 1 gives the scores that it gave. Never regenerate the fixture."""

from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
import torch

from spacy_anaphora.follow_ups.features import Choice
from spacy_anaphora.follow_ups.head import FORMAT, head_from
from spacy_anaphora.follow_ups.places import Places

STORED = (Path(__file__).parent / "follow_ups_1" / "follow_ups.safetensors").read_bytes()


def wave(*shape):
    return np.sin(np.arange(np.prod(shape), dtype=np.float32)).reshape(shape) / 4


def test_its_scores_are_unchanged_by_what_later_heads_read():
    head = head_from(STORED)
    _, _, slot, turn, offer, pair, word, doubt, hint, cue = head.sizes.tolist()
    rows = wave(slot), wave(2, turn), wave(3, offer), wave(3, pair)
    added = wave(doubt), wave(3, hint), np.eye(3, dtype=np.float32), np.ones(1, np.float32)
    choice = Choice(*rows, np.zeros((3, 2), np.int64), np.ones(3, bool), *added)
    chances, needs, gate = head.choose([choice])
    assert chances[0] == pytest.approx([0.0895, 0.2737, 0.1247], abs=1e-3)
    assert needs[0] == pytest.approx([0.1673, 0.1591, 0.1816], abs=1e-3)
    assert gate == pytest.approx(-1.648, abs=1e-3)
    places = Places(
        wave(5, word), wave(offer), np.ones((5, 16), bool), wave(5, cue), wave(5, 16, 2)
    )
    assert head.place(places) == (4, 14)


def test_a_later_format_asks_for_an_upgrade():
    with pytest.raises(ValueError, match="Upgrade"):
        head_from(safetensors.torch.save({"format": torch.tensor(FORMAT + 1)}))
