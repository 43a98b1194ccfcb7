import pytest
import torch

from spacy_anaphora.encoder import packed
from spacy_anaphora.encoder.adapters import AdaptedLinear
from spacy_anaphora.encoder.frozen_products import FrozenProducts
from spacy_anaphora.encoder.onednn import processor_features

pytestmark = pytest.mark.skipif(not processor_features(), reason="int8 needs AVX2")


def outputs_and_gradients(layer, inputs, pull, products):
    outputs = packed._linear(layer, inputs, products)
    wanted = [inputs, layer.adapter_down, layer.adapter_up]
    return [outputs.detach(), *torch.autograd.grad(outputs, wanted, pull)]


@pytest.mark.parametrize("size", [1.0, 1e-6])
def test_outputs_and_gradients_are_near_the_plain_ones(size):
    torch.manual_seed(0)
    layer = AdaptedLinear(torch.nn.Linear(384, 96).requires_grad_(False), 4)
    torch.nn.init.normal_(layer.adapter_up, std=0.1)
    inputs, pull = torch.randn(45, 384, requires_grad=True), size * torch.randn(45, 96)
    plain = outputs_and_gradients(layer, inputs, pull, FrozenProducts())
    int8 = FrozenProducts(int8=True)
    # The first batch sets the rounding, and must leave no trace in a far smaller gradient.
    outputs_and_gradients(layer, inputs, torch.rand(45, 96), int8)
    reduced = outputs_and_gradients(layer, inputs, pull, int8)
    errors = [float((a - b).norm() / b.norm()) for a, b in zip(reduced, plain, strict=True)]
    assert 0 < max(errors) < 0.03
