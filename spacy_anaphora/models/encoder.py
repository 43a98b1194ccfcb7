"""One vector a word, from a pretrained transformer with adapters on its top layers."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn

from .adapters import add_adapters
from .pretrained import checksum, load_pretrained
from .text import Text
from .windows import Window, make_windows

_MAX_WORD_CHARACTERS = 200
_MAX_WORD_PIECES = 12
_MAX_REMEMBERED_WORDS = 50_000
_MAX_CACHED_VALUES = 2**31
_BATCH_PIECES = 1024


class WordEncoder(nn.Module):
    """Text -> [words, width]: the mean of each word's first and last wordpiece."""

    def __init__(self, source: str, *, rank: int, layers: int, window: int, context: int) -> None:
        super().__init__()
        self.transformer, self.tokenizer = load_pretrained(source)
        self.checksum = checksum(self.transformer)
        config = self.transformer.config
        self.width: int = config.hidden_size
        self.depth: int = config.num_hidden_layers
        self.frozen_depth = max(self.depth - layers, 0)
        # Two special pieces, and two positions that RoBERTa keeps back.
        self.window = min(window, config.max_position_embeddings - 4)
        self.context = min(context, self.window // 4)
        add_adapters(self.transformer.encoder.layer[self.frozen_depth :], rank)
        self._pieces: dict[str, list[int]] = {}
        self._cached: dict[tuple[int, tuple[int, ...]], Tensor] = {}
        self._cached_values = 0

    def forward(self, text: Text) -> Tensor:
        """Read one window at a time, so that no result depends on the rest of a batch."""
        vectors = torch.empty(len(text), self.width, device=self.transformer.device)
        done = 0
        for window in make_windows(text, self._split, self.window, self.context):
            hidden = self._run_layers(self._embed(window), None, 0, self.depth)
            vectors[done : done + len(window.firsts)] = _pool(hidden[0], window)
            done += len(window.firsts)
        return vectors

    def encode_for_training(self, texts: Sequence[Text], *, learn: bool) -> list[Tensor]:
        """Keep what the frozen layers give, and without `learn` what all the layers give.

        Learning reads no context twice: the time is better spent on more steps.
        """
        depth, context = (self.frozen_depth, 0) if learn else (self.depth, self.context)
        by_text = [make_windows(text, self._split, self.window, context) for text in texts]
        windows = [window for own in by_text for window in own]
        pooled: dict[int, Tensor] = {}
        device = self.transformer.device
        for batch in _batches(windows):
            with torch.autocast(device.type, torch.bfloat16, enabled=_has_bfloat16(device.type)):
                self.eval()
                rows = [self._frozen_output(window, depth) for window in batch]
                hidden = nn.utils.rnn.pad_sequence(rows, batch_first=True).float()
                lengths = torch.tensor([len(row) for row in rows], device=device)
                mask = torch.arange(hidden.shape[1], device=device) < lengths[:, None]
                self.train(learn)
                hidden = self._run_layers(hidden, mask[:, None, None], depth, self.depth)
            for window, row in zip(batch, hidden.unbind(), strict=True):
                pooled[id(window)] = _pool(row.float(), window)
        self.eval()
        return [torch.cat([pooled[id(window)] for window in own]) for own in by_text]

    def forget_adapted_outputs(self) -> None:
        """Call after the adapters change."""
        for key in [key for key in self._cached if key[0] > self.frozen_depth]:
            self._cached_values -= self._cached.pop(key).numel()

    def _frozen_output(self, window: Window, depth: int) -> Tensor:
        hidden = self._cached.get((depth, window.pieces))
        if hidden is None:
            with torch.no_grad():
                hidden = self._run_layers(self._embed(window), None, 0, depth)[0].half().cpu()
            if self._cached_values < _MAX_CACHED_VALUES:
                self._cached[depth, window.pieces] = hidden
                self._cached_values += hidden.numel()
        return hidden.to(self.transformer.device)

    def _embed(self, window: Window) -> Any:
        ids = [self.tokenizer.cls_token_id, *window.pieces, self.tokenizer.sep_token_id]
        return self.transformer.embeddings(torch.tensor([ids], device=self.transformer.device))

    def _run_layers(self, hidden: Tensor, mask: Tensor | None, start: int, end: int) -> Tensor:
        for layer in self.transformer.encoder.layer[start:end]:
            hidden = layer(hidden, mask)
        return hidden

    def _split(self, word: str) -> list[int]:
        """At least one piece, and few. A word that spells a special piece stays plain text."""
        word = word[:_MAX_WORD_CHARACTERS]
        pieces = self._pieces.get(word)
        if pieces is None:
            if len(self._pieces) >= _MAX_REMEMBERED_WORDS:
                self._pieces.clear()
            backend = self.tokenizer.backend_tokenizer
            backend.encode_special_tokens = True
            backend.no_padding()
            pieces = backend.encode(word, add_special_tokens=False).ids
            pieces = pieces[: _MAX_WORD_PIECES - 1] + pieces[_MAX_WORD_PIECES - 1 :][-1:]
            pieces = self._pieces[word] = pieces or [self.tokenizer.unk_token_id]
        return pieces


def _pool(hidden: Tensor, window: Window) -> Tensor:
    pieces = hidden[1:]
    return (pieces[window.firsts] + pieces[window.lasts]) / 2


def _batches(windows: list[Window]) -> Iterator[list[Window]]:
    """Short windows go together with others of nearly their length; long ones go alone."""
    batch: list[Window] = []
    for window in sorted(windows, key=lambda window: len(window.pieces)):
        padding = sum(len(window.pieces) - len(other.pieces) for other in batch)
        if batch and (padding > 16 or len(window.pieces) * (len(batch) + 1) > _BATCH_PIECES):
            yield batch
            batch = []
        batch.append(window)
    if batch:
        yield batch


@cache
def _has_bfloat16(device_type: str) -> bool:
    if device_type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device_type == "cpu" and getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
