"""The last layers of a frozen transformer, computed once for all the passes over a corpus."""

import hashlib
import os
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor, nn

from ...encoder.base import Encoder
from ...encoder.frozen_products import FrozenProducts
from ...encoder.packed import run_packed
from ...encoder.windows import Window, make_windows
from ...files import atomic_path
from ...text.words import Text
from .ffnn import has_bfloat16

CACHE_VARIABLE = "SPACY_ANAPHORA_ENCODER_CACHE"
_MAX_KEPT_VALUES = 2**31
# A few of a transformer's dimensions are so large that dropping one would drown the rest.
_MAX_DEVIATIONS = 3.0


class FrozenLayers:
    """Text -> [words, layers, width] in float16: each word's first and last wordpiece, averaged."""

    def __init__(self, encoder: Encoder, layers: int, window: int, context: int) -> None:
        self.transformer = encoder.pretrained.load_model()
        self._split, self._products = encoder.split, FrozenProducts()
        config, checksum = encoder.pretrained.config, encoder.pretrained.checksum
        self.layers: int = min(layers, config.num_hidden_layers)
        self.width: int = config.hidden_size
        # Two special pieces, and two positions that RoBERTa keeps back.
        self._window: int = min(window, config.max_position_embeddings - 4)
        self._context = min(context, self._window // 4)
        self._identity = checksum, self.layers, self._window, self._context
        self._kept: dict[Text, Tensor] = {}
        self._kept_values = 0

    def __call__(self, text: Text, *, training: bool) -> Tensor:
        """Training and the cache on disk use reduced precision where the processor has it."""
        device = self.transformer.device
        dtype = torch.bfloat16 if has_bfloat16(device) else torch.float32
        if folder := os.environ.get(CACHE_VARIABLE):
            return self._stored(text, dtype, Path(folder)).to(device)
        if not training:
            return self._compute(text, torch.float32)
        output = self._kept.get(text)
        if output is None:
            output = self._compute(text, dtype).cpu()
            if self._kept_values < _MAX_KEPT_VALUES:
                self._kept[text] = output
                self._kept_values += output.numel()
        return output.to(device)

    def _stored(self, text: Text, dtype: torch.dtype, folder: Path) -> Tensor:
        key = repr((self._identity, dtype, text.words, text.spaced, text.sentences, text.speakers))
        path = folder / f"{hashlib.sha256(key.encode()).hexdigest()}.safetensors"
        if not path.exists():
            with atomic_path(path) as scratch:
                layers = self._compute(text, dtype).cpu()
                scratch.write_bytes(safetensors.torch.save({"layers": layers}))
        try:
            return safetensors.torch.load_file(path)["layers"]
        except safetensors.SafetensorError as error:
            raise ValueError(f"{path}: {error}. Delete this file of the encoder's cache.") from None

    @torch.no_grad()
    def _compute(self, text: Text, dtype: torch.dtype) -> Tensor:
        device = self.transformer.device
        output = torch.empty(len(text), self.layers, self.width, dtype=torch.half, device=device)
        done = 0
        for window in make_windows(text, self._split, self._window, self._context):
            pieces = self._run(window, dtype)
            words = (pieces[window.firsts] + pieces[window.lasts]) / 2
            words = nn.functional.layer_norm(words, [self.width])
            words = words.clamp(-_MAX_DEVIATIONS, _MAX_DEVIATIONS)
            output[done : done + len(words)] = nn.functional.layer_norm(words, [self.width])
            done += len(words)
        return output

    def _run(self, window: Window, dtype: torch.dtype) -> Tensor:
        ids = self._split.framed(window.pieces)
        states = [
            self.transformer.embeddings(torch.tensor([ids], device=self.transformer.device))[0]
        ]
        for layer in self.transformer.encoder.layer:
            states.append(run_packed(layer, states[-1], [len(ids)], dtype, self._products))
        return torch.stack(states[-self.layers :], 1)[1:]
