"""The reduced encoder's attention, against torch's own on each window alone."""

import math

import pytest
import torch

from spacy_anaphora.encoder import attention
from spacy_anaphora.encoder.onednn import processor_features

HEADS, SIZE = 3, 32
LENGTHS = [1, 5, 16, 17, 30, 170, 175, 200]


@pytest.fixture(params=["all", "no bfloat16", "none"])
def features(request, monkeypatch):
    own = {"all": processor_features(), "no bfloat16": processor_features() - {"bf16"}, "none": ()}
    monkeypatch.setattr(attention, "processor_features", lambda: own[request.param])


def attended(projected, lengths):
    return attention.Attention(lengths, len(projected), HEADS, projected.device)(projected).float()


def plain(projected):
    parts = projected.view(-1, 3, HEADS, SIZE).permute(1, 2, 0, 3)
    outputs = torch.nn.functional.scaled_dot_product_attention(*parts, scale=math.log(2))
    return outputs.transpose(0, 1).flatten(1)


def rows(count):
    return torch.randn(count, 3 * HEADS * SIZE, generator=torch.Generator().manual_seed(0)) / 2


def test_each_window_attends_to_itself_alone_and_to_the_bit_as_without_the_others(features):
    projected = rows(sum(LENGTHS) + 7)
    together = attended(projected, LENGTHS)[:-7].split(LENGTHS)
    for own, window in zip(together, projected[:-7].split(LENGTHS), strict=True):
        assert torch.allclose(own, plain(window), atol=0.03)
        assert torch.equal(own, attended(window, [len(window)]))


def test_a_score_too_large_for_its_exponential_takes_all_the_weight(features):
    projected = rows(200)
    parts = projected.view(-1, 3, HEADS, SIZE)
    parts[3, 0], parts[9, 1] = 4.0, 4.0
    assert torch.allclose(attended(projected, [200])[3], parts[9, 2].flatten(), atol=0.01)
