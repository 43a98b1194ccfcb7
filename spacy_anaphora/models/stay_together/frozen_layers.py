"""The last layers of a frozen transformer, computed once for all the passes over a corpus."""

import torch
from torch import Tensor, nn

from ...encoder.base import Encoder
from ...encoder.cache import FrozenCache, cache_folder
from ...encoder.frozen_products import FrozenProducts
from ...encoder.packed import run_packed
from ...encoder.windows import Window, make_windows
from ...text.words import Text
from .ffnn import has_bfloat16

# A few of a transformer's dimensions are so large that dropping one would drown the rest.
_MAX_DEVIATIONS = 3.0


class FrozenLayers:
    """Text -> [words, layers, width] in float16: each word's first and last wordpiece, averaged."""

    def __init__(self, encoder: Encoder, layers: int, window: int, context: int) -> None:
        self.transformer = encoder.pretrained.load_model()
        self._split, self._products = encoder.split, FrozenProducts(int8=True)
        config, checksum = encoder.pretrained.config, encoder.pretrained.checksum
        self.layers: int = min(layers, config.num_hidden_layers)
        self.width: int = config.hidden_size
        # Two special pieces, and two positions that RoBERTa keeps back.
        self._window: int = min(window, config.max_position_embeddings - 4)
        self._context = min(context, self._window // 4)
        self.identity = checksum, self.layers, self._window, self._context
        self._cache = FrozenCache()

    def __call__(self, text: Text, *, training: bool) -> Tensor:
        """Training and the cache on disk use reduced precision where the processor has it."""
        device = self.transformer.device
        dtype = torch.bfloat16 if has_bfloat16(device) else torch.float32
        if not (training or cache_folder()):
            return self._compute(text, torch.float32, FrozenProducts())
        key = self.identity, dtype, text.words, text.spaced, text.sentences, text.speakers
        output = self._cache.fetch(key, lambda: self._compute(text, dtype, self._products))
        return output.to(device)

    @torch.no_grad()
    def _compute(self, text: Text, dtype: torch.dtype, products: FrozenProducts) -> Tensor:
        device = self.transformer.device
        output = torch.empty(len(text), self.layers, self.width, dtype=torch.half, device=device)
        done = 0
        for window in make_windows(text, self._split, self._window, self._context):
            pieces = self._run(window, dtype, products)
            words = (pieces[window.firsts] + pieces[window.lasts]) / 2
            words = nn.functional.layer_norm(words, [self.width])
            words = words.clamp(-_MAX_DEVIATIONS, _MAX_DEVIATIONS)
            output[done : done + len(words)] = nn.functional.layer_norm(words, [self.width])
            done += len(words)
        return output

    def _run(self, window: Window, dtype: torch.dtype, products: FrozenProducts) -> Tensor:
        ids = self._split.framed(window.pieces)
        states = [
            self.transformer.embeddings(torch.tensor([ids], device=self.transformer.device))[0]
        ]
        for layer in self.transformer.encoder.layer:
            states.append(run_packed(layer, states[-1], [len(ids)], dtype, products))
        return torch.stack(states[-self.layers :], 1)[1:]
