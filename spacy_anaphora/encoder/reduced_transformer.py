"""A BERT-style transformer for inference in bfloat16 or int8, with its adapters merged.

The windows of a batch are laid end to end, without padding. The linear layers read all the rows at
once.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from .attention import Attention, query_scale
from .reduced_linear import Bf16Linear, Int8Linear
from .tables import integers, sent
from .windows import batches

# Of a tensor by its name in the transformer, with any adapter merged.
ReadTensor = Callable[[str], Tensor]

_BATCH_ROWS, _GPU_BATCH_ROWS = 512, 16_384
# oneDNN compiles a kernel for each shape, so row counts are rounded up to a multiple of this.
_ROW_STEP = 16
# Once a block of this size has been freed, glibc keeps smaller ones for reuse. Otherwise a layer's
# outputs come fresh from the system, whose page faults take up to a fifth of the time.
_KEPT_BYTES = 24 * 2**20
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
        if not self._words.is_cpu:
            self._batch_rows = _GPU_BATCH_ROWS
        torch.empty(_KEPT_BYTES, dtype=torch.uint8)
        self._layers = []
        self._heads = config["num_attention_heads"]
        hidden, attention = self._embed([sample])
        for number in range(config["num_hidden_layers"]):
            layer = _Layer(config, read, f"encoder.layer.{number}", precision)
            if precision == "int8":
                hidden = layer(hidden, attention)
            self._layers.append(layer)

    def __call__(self, windows: Sequence[Sequence[int]]) -> Iterator[tuple[list[int], Tensor]]:
        """For each batch, the numbers of its windows, and their pieces' outputs end to end."""
        for numbers in batches([len(window) for window in windows], self._batch_rows):
            hidden, attention = self._embed([windows[number] for number in numbers])
            for layer in self._layers:
                hidden = layer(hidden, attention)
            yield numbers, hidden

    def _embed(self, batch: Sequence[Sequence[int]]) -> tuple[Tensor, Attention]:
        lengths, device = [len(window) for window in batch], self._words.device
        columns = np.concatenate(batch), np.concatenate([np.arange(own) for own in lengths])
        pieces, positions = sent(integers(columns), device)
        rows = self._words.index_select(0, pieces).add_(self._positions.index_select(0, positions))
        rows = nn.functional.pad(self._norm(rows), (0, 0, 0, -len(rows) % _ROW_STEP))
        return rows, Attention(lengths, len(rows), self._heads, device)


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

        def tensors(part: str) -> tuple[Tensor, Tensor]:
            return read(f"{name}.{part}.weight"), read(f"{name}.{part}.bias")

        query, key, value = (tensors(f"attention.self.{p}") for p in ("query", "key", "value"))
        scale = query_scale(config["hidden_size"] // config["num_attention_heads"])
        joined = (torch.cat([scale * q, k, v]) for q, k, v in zip(query, key, value, strict=True))
        self.project = linear(*joined)
        self.mix = linear(*tensors("attention.output.dense"))
        self.widen = linear(*tensors("intermediate.dense"), gelu=True)
        last = partial(Int8Linear, after_gelu=True) if precision == "int8" else Bf16Linear
        self.narrow = last(*tensors("output.dense"))
        self.first_norm = _Norm(config, read, f"{name}.attention.output")
        self.last_norm = _Norm(config, read, f"{name}.output")

    def __call__(self, hidden: Tensor, attention: Attention) -> Tensor:
        attended = attention(self.project(hidden))
        hidden = self.first_norm(self.mix(attended).float().add_(hidden))
        return self.last_norm(self.narrow(self.widen(hidden)).float().add_(hidden))
