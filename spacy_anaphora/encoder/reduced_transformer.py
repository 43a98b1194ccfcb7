"""A BERT-style transformer for inference in bfloat16 or int8, with its adapters merged.

The windows of a batch are laid end to end, without padding. The linear layers read all the rows at
once, and attention reads one window at a time.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any

import torch
from torch import Tensor, nn

from .onednn import processor_features
from .reduced_linear import Bf16Linear, Int8Linear
from .windows import batches

# Of a tensor by its name in the transformer, with any adapter merged.
ReadTensor = Callable[[str], Tensor]

_BATCH_ROWS, _GPU_BATCH_ROWS = 512, 16_384
# oneDNN compiles a kernel for each shape, so row counts are rounded up to a multiple of this.
_ROW_STEP = 16
_LEAST_BF16_ATTENTION = 96
# Softmax is slow on a ragged end, and the scores of a few heads stay in the cache.
_KEY_STEP, _HEADS_AT_ONCE = 32, 4
# Ordinary words and marks, whose activations show int8 which inputs run large.
SAMPLE = """Maria Okafor opened the shop in 1998 , and her brother joined it two years later .
" We never thought it would last , " she said . " Did you ? " He laughed ; they had n't . The
study ( see Table 2 ) found that 45 % of small firms in the United States fail , because their
owners can not borrow . First , heat the oil : then add the onions and stir them until soft ! I
mean , yeah , that is what my old dog does when there is rain on the well - known river ."""


def can_reduce(config: dict[str, Any]) -> bool:
    return (
        config.get("hidden_act", "gelu") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
    )


class ReducedTransformer:
    """`sample` is a window of ordinary text, from which int8 learns the sizes of its inputs."""

    def __init__(
        self, config: dict[str, Any], read: ReadTensor, precision: str, sample: Sequence[int]
    ) -> None:
        self._words = read("embeddings.word_embeddings.weight")
        # RoBERTa and its kin count positions from after the padding piece's id.
        first = 0 if config["model_type"] == "bert" else config.get("pad_token_id", 1) + 1
        self._positions = read("embeddings.position_embeddings.weight")[first:]
        self._positions = self._positions + read("embeddings.token_type_embeddings.weight")[0]
        self._norm = _Norm(config, read, "embeddings")
        # Sums of floats are split up by the batch's shape, so on a CPU only integers share a batch.
        self._batch_rows = _BATCH_ROWS if precision == "int8" else 0
        if self._words.is_cuda:
            self._batch_rows = _GPU_BATCH_ROWS
        self._layers = []
        hidden = self._embed([sample])
        for number in range(config["num_hidden_layers"]):
            layer = _Layer(config, read, f"encoder.layer.{number}", precision)
            if precision == "int8":
                hidden = layer(hidden, [(0, len(sample))])
            self._layers.append(layer)

    def __call__(self, windows: Sequence[Sequence[int]]) -> Iterator[tuple[int, Tensor]]:
        """Each window's number and its [pieces, width] outputs, in any order."""
        for numbers in batches([len(window) for window in windows], self._batch_rows):
            batch = [windows[number] for number in numbers]
            bounds = list(pairwise(accumulate(map(len, batch), initial=0)))
            hidden = self._embed(batch)
            for layer in self._layers:
                hidden = layer(hidden, bounds)
            for number, (start, end) in zip(numbers, bounds, strict=True):
                yield number, hidden[start:end]

    def _embed(self, batch: Sequence[Sequence[int]]) -> Tensor:
        pieces = torch.tensor([piece for window in batch for piece in window])
        rows = self._words.index_select(0, pieces.to(self._words.device))
        rows += torch.cat([self._positions[: len(window)] for window in batch])
        return nn.functional.pad(self._norm(rows), (0, 0, 0, -len(rows) % _ROW_STEP))


class _Norm:
    def __init__(self, config: dict[str, Any], read: ReadTensor, name: str) -> None:
        self.weight = read(f"{name}.LayerNorm.weight").clone()
        self.bias = read(f"{name}.LayerNorm.bias").clone()
        self.epsilon = config.get("layer_norm_eps", 1e-12)

    def __call__(self, rows: Tensor) -> Tensor:
        return torch.layer_norm(rows, self.weight.shape, self.weight, self.bias, self.epsilon)


class _Layer:
    def __init__(self, config: dict[str, Any], read: ReadTensor, name: str, precision: str) -> None:
        linear = Int8Linear if precision == "int8" else Bf16Linear
        self.heads = config["num_attention_heads"]

        def tensors(part: str) -> tuple[Tensor, Tensor]:
            return read(f"{name}.{part}.weight"), read(f"{name}.{part}.bias")

        query, key, value = (tensors(f"attention.self.{p}") for p in ("query", "key", "value"))
        scale = (config["hidden_size"] // self.heads) ** -0.5
        joined = (torch.cat([scale * q, k, v]) for q, k, v in zip(query, key, value, strict=True))
        self.project = linear(*joined)
        self.mix = linear(*tensors("attention.output.dense"))
        self.widen = linear(*tensors("intermediate.dense"), gelu=True)
        self.narrow = linear(*tensors("output.dense"))
        self.first_norm = _Norm(config, read, f"{name}.attention.output")
        self.last_norm = _Norm(config, read, f"{name}.output")

    def __call__(self, hidden: Tensor, bounds: Sequence[tuple[int, int]]) -> Tensor:
        projected = self.project(hidden).view(len(hidden), 3, self.heads, -1)
        attended = projected.new_empty(len(hidden), *projected.shape[2:])
        attended[bounds[-1][1] :] = 0
        for start, end in bounds:
            _attend(projected[start:end].permute(1, 2, 0, 3), attended[start:end].transpose(0, 1))
        hidden = self.first_norm(self.mix(attended.flatten(1)).float().add_(hidden))
        return self.last_norm(self.narrow(self.widen(hidden)).float().add_(hidden))


def _attend(parts: Tensor, outputs: Tensor) -> None:
    """From queries, keys and values, [3, heads, pieces, size], into [heads, pieces, size]."""
    _, heads, pieces, size = parts.shape
    if pieces < _LEAST_BF16_ATTENTION or not (parts.is_cpu and "bf16" in processor_features()):
        query, key, value = (parts.float() if parts.is_cpu else parts)[:, None]
        outputs.copy_(nn.functional.scaled_dot_product_attention(query, key, value, scale=1.0)[0])
        return
    # torch's fused attention is no faster in bfloat16 than in float32, and these products are.
    padded = torch.empty(3, heads, pieces + -pieces % _KEY_STEP, size, dtype=torch.bfloat16)
    padded[:, :, :pieces], padded[:, :, pieces:] = parts, 0
    for first in range(0, heads, _HEADS_AT_ONCE):
        some = slice(first, first + _HEADS_AT_ONCE)
        query, key, value = padded[:, some]
        scores = query @ key.mT
        scores[:, :, pieces:] = -torch.inf
        outputs[some] = (scores.softmax(-1) @ value)[:, :pieces]
