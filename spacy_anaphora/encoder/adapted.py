"""One vector a word, from a pretrained transformer with adapters on its top layers."""

import threading
from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..text.words import Text
from .base import Encoder
from .cache import FrozenCache
from .lazy_transformer import LazyTransformer
from .packed import run_packed
from .pieces import Cutter, Pieces
from .precision import choose_precision, is_bfloat16_gpu
from .pretrained import Pretrained
from .reduced_transformer import SAMPLE, ReducedTransformer, can_reduce
from .standardizer import Standardizer
from .tables import integers, sent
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
        self._longest = config.max_position_embeddings - 4
        self.window = min(window, self._longest)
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
            ids = torch.tensor([self.split.framed(window.pieces)], device=vectors.device)
            hidden = self.transformer.embeddings(ids)
            for layer in self.transformer.encoder.layer:
                hidden = layer(hidden, None)
            vectors[done : done + len(window.firsts)] = self._words(hidden[0], [window])
            done += len(window.firsts)
        return vectors

    @torch.no_grad()
    def encode(self, texts: Sequence[Text], precision: str) -> list[Tensor]:
        device = self.transformer.device
        with _BUILDING:
            reduced = self._prepare(precision)
        if reduced is None:
            return [self(text) for text in texts]
        windows = [w for t in texts for w in make_windows(t, self.split, self.window, self.context)]
        ends = np.cumsum([len(window.firsts) for window in windows], dtype=np.int64)
        vectors = torch.empty(sum(map(len, texts)), self.width, device=device)
        for numbers, hidden in reduced([self.split.framed(w.pieces) for w in windows]):
            own = [windows[i] for i in numbers]
            places = [np.arange(ends[i] - len(windows[i].firsts), ends[i]) for i in numbers]
            index = sent(integers(np.concatenate(places)), device)
            vectors.index_copy_(0, index, self._words(hidden, own))
        return list(vectors.split([len(text) for text in texts]))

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

    def tabulator(self, *, learn: bool) -> Cutter:
        """Learning reads no context twice: the time is better spent on more steps."""
        return Cutter(self.split, self.window, self.context, self._longest, overlaps=not learn)

    def encode_for_training(self, tables: Pieces, *, learn: bool) -> Tensor:
        """Keep what the frozen layers give, and without `learn` what all the layers give."""
        depth = self.frozen_depth if learn else self.depth
        lengths = [len(pieces) + 2 for pieces in tables.windows]
        embeddings, ids = self.transformer.embeddings, tables.ids[None]
        # RoBERTa counts its positions from after the padding's.
        positions = tables.positions[None] + getattr(embeddings, "padding_idx", -1) + 1
        hidden = embeddings(ids, token_type_ids=0 * ids, position_ids=positions)[0]
        if depth:
            hidden = self._frozen_outputs(tables.windows, hidden.split(lengths), depth)
        self.train(learn)
        hidden = self._run_layers(hidden, lengths, depth, self.depth)
        self.eval()
        words = _pool(hidden, tables.edges.T)
        if self.standardizer and learn:
            self.standardizer.start_from(words)
        return self.standardizer(words) if self.standardizer else words

    def forget(self) -> None:
        super().forget()
        self._reduced.clear()
        self._adapted = FrozenCache(shared=False)

    @torch.no_grad()
    def _frozen_outputs(
        self, windows: list[tuple[int, ...]], embedded: Sequence[Tensor], depth: int
    ) -> Tensor:
        cache = self._frozen if depth <= self.frozen_depth else self._adapted
        keys = {pieces: (self.pretrained.checksum, depth, pieces) for pieces in windows}
        known = {p: kept for p, key in keys.items() if (kept := cache.get(key)) is not None}
        new = list({pieces: i for i, pieces in enumerate(windows) if pieces not in known}.values())
        for numbers in batches([len(windows[i]) for i in new], _TRAINING_BATCH_PIECES):
            chosen = [new[number] for number in numbers]
            lengths = [len(embedded[i]) for i in chosen]
            hidden = self._run_layers(torch.cat([embedded[i] for i in chosen]), lengths, 0, depth)
            for i, row in zip(chosen, hidden.split(lengths), strict=True):
                known[windows[i]] = row.half().cpu()
                cache.put(keys[windows[i]], known[windows[i]])
        return torch.cat([known[pieces] for pieces in windows]).to(embedded[0])

    def _words(self, hidden: Tensor, windows: Sequence[Window]) -> Tensor:
        """`hidden` has the windows' pieces end to end, with those that frame each."""
        starts = accumulate((len(window.pieces) + 2 for window in windows), initial=1)
        edges = [np.add([w.firsts, w.lasts], at) for w, at in zip(windows, starts, strict=False)]
        pooled = _pool(hidden, sent(integers(np.hstack(edges)), hidden.device))
        return self.standardizer(pooled) if self.standardizer else pooled

    def _run_layers(self, hidden: Tensor, lengths: list[int], start: int, end: int) -> Tensor:
        dtype = torch.bfloat16 if _has_bfloat16(hidden.device) else torch.float32
        for layer in self.transformer.encoder.layer[start:end]:
            hidden = run_packed(layer, hidden, lengths, dtype, self.products)
        return hidden


def _pool(hidden: Tensor, edges: Tensor) -> Tensor:
    """`edges` is [2, words]: the rows of the first pieces, and those of the last."""
    firsts, lasts = hidden.index_select(0, edges.flatten()).chunk(2)
    return (firsts + lasts) / 2


@cache
def _has_bfloat16(device: torch.device) -> bool:
    is_cpu = device.type == "cpu" and getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
    return is_cpu or is_bfloat16_gpu(device)
