"""A character CNN, over UTF-8 bytes so that it needs no vocabulary."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ..layers import rows

_MAX_BYTES = 20


class CharacterCNN(nn.Module):
    """Words -> [words, width]."""

    def __init__(self, embedding: int, filter_widths: Sequence[int], filters: int) -> None:
        super().__init__()
        self.width = filters * len(filter_widths)
        self._filter_widths = list(filter_widths)
        self._length = max(_MAX_BYTES, *filter_widths)
        self.embedding = nn.Embedding(256, embedding)
        self.filters = nn.ModuleList(nn.Linear(w * embedding, filters) for w in filter_widths)

    def forward(self, words: Sequence[str]) -> Tensor:
        device = self.embedding.weight.device
        numbers = {word: number for number, word in enumerate(dict.fromkeys(words))}
        spelt = bytearray().join(map(self._spell, numbers))
        codes = torch.frombuffer(spelt, dtype=torch.uint8).view(len(numbers), -1)
        characters = self.embedding(codes.to(device, torch.long))
        pooled = [
            layer(characters.unfold(1, width, 1).flatten(2)).max(1).values
            for width, layer in zip(self._filter_widths, self.filters, strict=True)
        ]
        index = torch.tensor([numbers[word] for word in words], device=device)
        return rows(torch.cat(pooled, 1).relu(), index)

    def _spell(self, word: str) -> bytes:
        """All of one length, so that a word's vector does not depend on the others."""
        spelt = word.encode(errors="replace")
        if len(spelt) > self._length:
            spelt = spelt[: self._length - 6] + spelt[-6:]
        return spelt.ljust(self._length, b"\0")
