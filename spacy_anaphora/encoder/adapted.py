"""One vector a word, from a pretrained transformer with adapters on its top layers."""

import threading
from collections.abc import Sequence
from functools import cache
from typing import Any

import torch
from torch import Tensor

from ..text.words import Text
from .base import Encoder
from .cache import FrozenCache
from .lazy_transformer import LazyTransformer
from .packed import run_packed
from .precision import choose_precision, is_bfloat16_gpu
from .pretrained import Pretrained
from .reduced_transformer import SAMPLE, ReducedTransformer, can_reduce
from .standardizer import Standardizer
from .windows import Window, batches, make_windows

_TRAINING_BATCH_PIECES = 2048
_BUILDING = threading.Lock()


class WordEncoder(Encoder):
    """Text -> [words, width]: the mean of each word's first and last wordpiece."""

    def __init__(
        self,
        pretrained: Pretrained,
        *,
        rank: int,
        layers: int,
        window: int,
        context: int,
        depth: int = 0,
        standardize: bool = False,
    ) -> None:
        super().__init__(pretrained)
        self.transformer = LazyTransformer(pretrained, depth=depth, rank=rank, layers=layers)
        config = pretrained.config
        self.width = config.hidden_size
        self.standardizer = Standardizer(self.width) if standardize else None
        self.depth = self.transformer.depth
        self.frozen_depth = self.transformer.frozen_depth
        # Two special pieces, and two positions that RoBERTa keeps back.
        self.window = min(window, config.max_position_embeddings - 4)
        self.context = min(context, self.window // 4)
        self._frozen = FrozenCache()
        # Of all the layers, while the adapters do not learn.
        self._adapted = FrozenCache(shared=False)
        self._reduced: dict[str, ReducedTransformer] = {}

    def __getstate__(self) -> dict[str, Any]:
        """oneDNN's layouts cannot be pickled, and another processor needs others."""
        return {**vars(self), "_reduced": {}}

    def forward(self, text: Text) -> Tensor:
        """Read one window at a time, so that no result depends on the rest of a batch."""
        vectors = torch.empty(len(text), self.width, device=self.transformer.device)
        done = 0
        for window in make_windows(text, self.split, self.window, self.context):
            hidden = self._embed(window)
            for layer in self.transformer.encoder.layer:
                hidden = layer(hidden, None)
            vectors[done : done + len(window.firsts)] = self._words(hidden[0], window)
            done += len(window.firsts)
        return vectors

    @torch.no_grad()
    def encode(self, texts: Sequence[Text], precision: str) -> list[Tensor]:
        device = self.transformer.device
        with _BUILDING:
            reduced = self._prepare(precision)
        if reduced is None:
            return [self(text) for text in texts]
        vectors = [torch.empty(len(text), self.width, device=device) for text in texts]
        windows: list[Window] = []
        targets: list[Tensor] = []
        for text, own in zip(texts, vectors, strict=True):
            if cut := make_windows(text, self.split, self.window, self.context):
                windows += cut
                targets += own.split([len(window.firsts) for window in cut])
        for i, hidden in reduced([self.split.framed(w.pieces) for w in windows]):
            targets[i].copy_(self._words(hidden, windows[i]))
        return vectors

    def precision_for(self, wanted: str) -> str:
        is_own_forward = type(self).forward is WordEncoder.forward
        if not is_own_forward or not can_reduce(vars(self.pretrained.config)):
            return "fp32"
        return choose_precision(wanted, self.transformer.device, self.width)

    def _prepare(self, precision: str) -> ReducedTransformer | None:
        """Build what `precision` needs, once. None stands for the plain path, `forward`."""
        transformer = self.transformer
        precision = self.precision_for(precision)
        if precision == "fp32":
            transformer.build()
            return None
        if precision not in self._reduced:
            sample = [piece for word in SAMPLE.split() for piece in self.split(" " + word)]
            self._reduced[precision] = ReducedTransformer(
                self.pretrained.config.to_dict() | {"num_hidden_layers": self.depth},
                transformer.merged_tensor,
                precision,
                self.split.framed(sample[: self.window]),
            )
        return self._reduced[precision]

    def encode_for_training(self, texts: Sequence[Text], *, learn: bool) -> list[Tensor]:
        """Keep what the frozen layers give, and without `learn` what all the layers give.

        Learning reads no context twice: the time is better spent on more steps.
        """
        depth, context = (self.frozen_depth, 0) if learn else (self.depth, self.context)
        return self._encode_from(depth, texts, context, dropout=learn)

    @torch.no_grad()
    def encode_over_cache(self, texts: Sequence[Text]) -> list[Tensor]:
        """For texts that are scored again and again while only the top layers learn."""
        return self._encode_from(self.frozen_depth, texts, self.context, dropout=False)

    def _encode_from(
        self, depth: int, texts: Sequence[Text], context: int, *, dropout: bool
    ) -> list[Tensor]:
        by_text = [make_windows(text, self.split, self.window, context) for text in texts]
        windows = [window for own in by_text for window in own]
        self.eval()
        frozen = self._frozen_outputs(windows, depth)
        lengths = [len(output) for output in frozen]
        self.train(dropout)
        hidden = self._run_layers(torch.cat(frozen).float(), lengths, depth, self.depth)
        self.eval()
        if self.standardizer and dropout:
            self.standardizer.start_from(torch.cat([*map(_pool, hidden.split(lengths), windows)]))
        pooled = map(self._words, hidden.split(lengths), windows)
        return [torch.cat([next(pooled) for _ in own]) for own in by_text]

    def forget(self) -> None:
        super().forget()
        self._reduced.clear()
        self._adapted = FrozenCache(shared=False)

    @torch.no_grad()
    def _frozen_outputs(self, windows: list[Window], depth: int) -> list[Tensor]:
        cache = self._frozen if depth <= self.frozen_depth else self._adapted
        keys = {w.pieces: (self.pretrained.checksum, depth, w.pieces) for w in windows}
        known = {p: kept for p, key in keys.items() if (kept := cache.get(key)) is not None}
        new = list({w.pieces: w for w in windows if w.pieces not in known}.values())
        for numbers in batches([len(window.pieces) for window in new], _TRAINING_BATCH_PIECES):
            embedded = [self._embed(new[i])[0] for i in numbers]
            lengths = [len(window) for window in embedded]
            hidden = self._run_layers(torch.cat(embedded), lengths, 0, depth)
            for i, row in zip(numbers, hidden.split(lengths), strict=True):
                known[new[i].pieces] = half = row.half().cpu()
                # Embeddings alone are quicker to compute again than they are worth keeping.
                if depth:
                    cache.put(keys[new[i].pieces], half)
        return [known[window.pieces].to(self.transformer.device) for window in windows]

    def _words(self, hidden: Tensor, window: Window) -> Tensor:
        pooled = _pool(hidden, window)
        return self.standardizer(pooled) if self.standardizer else pooled

    def _embed(self, window: Window) -> Any:
        ids = torch.tensor([self.split.framed(window.pieces)], device=self.transformer.device)
        return self.transformer.embeddings(ids)

    def _run_layers(self, hidden: Tensor, lengths: list[int], start: int, end: int) -> Tensor:
        dtype = torch.bfloat16 if _has_bfloat16(hidden.device) else torch.float32
        for layer in self.transformer.encoder.layer[start:end]:
            hidden = run_packed(layer, hidden, lengths, dtype, self.products)
        return hidden


def _pool(hidden: Tensor, window: Window) -> Tensor:
    ends = torch.tensor([window.firsts, window.lasts], device=hidden.device)
    firsts, lasts = hidden[1:].index_select(0, ends.flatten()).chunk(2)
    return (firsts + lasts) / 2


@cache
def _has_bfloat16(device: torch.device) -> bool:
    is_cpu = device.type == "cpu" and getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
    return is_cpu or is_bfloat16_gpu(device)
