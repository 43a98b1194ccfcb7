"""The word representations of Yu et al. 2021, section 3.1."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import torch
from torch import Tensor, nn

from ...encoder.pretrained import checksum, load_pretrained
from ...text.words import Text
from .characters import CharacterCNN
from .frozen_layers import FrozenLayers
from .sentence_lstm import SentenceLSTM
from .static_vectors import StaticVectors

_CHUNK_WORDS = 4096
_MAX_KEPT_WORDS = 1_000_000
# The starting size of the transformer's vectors and of the output: Adam's 1e-3 suits it.
_SCALE = 0.5


class BiLSTMEncoder(nn.Module):
    """Text -> [words, width]: a BiLSTM over contextual, static and character embeddings.

    The first time that `settings` names static vectors, they are read, and their shape is added
    to it. From then on they come with the trained weights.
    """

    def __init__(self, source: str, settings: dict[str, Any]) -> None:
        super().__init__()
        self.transformer, self.tokenizer = load_pretrained(source)
        self.checksum = checksum(self.transformer)
        reading = (settings[key] for key in ("layers", "window", "context"))
        self._frozen = FrozenLayers(self.transformer, self.tokenizer, self.checksum, *reading)
        self.mix = nn.Parameter(torch.zeros(self._frozen.layers))
        self.scale = nn.Parameter(torch.tensor([_SCALE]))
        self.characters = CharacterCNN(
            settings["character_size"], settings["filter_widths"], settings["filters"]
        )
        self.static: StaticVectors | None = None
        if "static_table" in settings:
            self.static = StaticVectors(**settings["static_table"])
        elif settings["static_vectors"]:
            self.static = StaticVectors.from_pipeline(settings["static_vectors"])
            settings["static_table"] = self.static.shape
        inputs = self._frozen.width + self.characters.width
        inputs += self.static.width if self.static else 0
        self.embedding_dropout: float = settings["embedding_dropout"]
        self.lstm = SentenceLSTM(
            inputs, settings["lstm_size"], settings["lstm_layers"], settings["lstm_dropout"]
        )
        self.width: int = 2 * settings["lstm_size"]
        self.norm = nn.LayerNorm(self.width)
        nn.init.constant_(self.norm.weight, _SCALE)
        self._kept: dict[Text, Tensor] = {}
        self._kept_words = 0

    def forward(self, text: Text) -> Tensor:
        return self._encode(text, self._frozen(text, training=False))

    def encode_for_training(self, texts: Sequence[Text], *, learn: bool) -> list[Tensor]:
        if not learn:
            return [self._unchanging(text) for text in texts]
        self.lstm.train()
        try:
            return [self._encode(text, self._frozen(text, training=True)) for text in texts]
        finally:
            self.lstm.eval()

    def forget_adapted_outputs(self) -> None:
        """Call after the weights change."""
        self._kept, self._kept_words = {}, 0

    @torch.no_grad()
    def _unchanging(self, text: Text) -> Tensor:
        vectors = self._kept.get(text)
        if vectors is None:
            vectors = self._encode(text, self._frozen(text, training=True)).cpu()
            if self._kept_words < _MAX_KEPT_WORDS:
                self._kept[text] = vectors
                self._kept_words += len(text)
        return vectors.to(self.mix.device)

    def _encode(self, text: Text, layers: Tensor) -> Tensor:
        """Some sentences at a time, which bounds the memory for a long text."""
        chunks, start = [self.mix.new_zeros(0, self.width)], 0
        lengths: list[int] = []
        end = 0
        for _, sentence in groupby(text.sentences):
            lengths.append(len(list(sentence)))
            end += lengths[-1]
            if end - start >= _CHUNK_WORDS or end == len(text):
                chunks.append(self._sentences(text.words[start:end], layers[start:end], lengths))
                start, lengths = end, []
        return torch.cat(chunks)

    def _sentences(self, words: Sequence[str], layers: Tensor, lengths: list[int]) -> Tensor:
        mixed = (layers.float() * (self.scale * self.mix.softmax(0))[:, None]).sum(1)
        parts = [mixed, self.characters(words), *([self.static(words)] if self.static else [])]
        embedded = torch.cat(parts, 1)
        embedded = nn.functional.dropout(embedded, self.embedding_dropout, self.lstm.training)
        output: Tensor = self.norm(self.lstm(embedded, lengths))
        return output * self.lstm.sentence_mask(output, lengths) if self.lstm.training else output
