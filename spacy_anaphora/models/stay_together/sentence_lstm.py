"""A BiLSTM over each sentence, with highway connections between its layers (Lee et al. 2018).

Sentences of like length run as one padded batch, which on a CPU is faster than a packed one. Each
direction is an LSTM of its own, so that padding always comes after the words.
"""

from collections.abc import Iterator

import torch
from torch import Tensor, nn

from ..layers import rows

_LEAST_SENTENCES = 4
_MAX_BATCH_WORDS = 4096


class SentenceLSTM(nn.Module):
    def __init__(self, inputs: int, size: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.dropout = dropout
        widths = [inputs, *[2 * size] * (layers - 1)]
        self.forwards = nn.ModuleList(_lstm(width, size) for width in widths)
        self.backwards = nn.ModuleList(_lstm(width, size) for width in widths)
        self.gates = nn.ModuleList(nn.Linear(2 * size, 2 * size) for _ in widths[1:])

    def forward(self, words: Tensor, lengths: list[int]) -> Tensor:
        """[words, inputs] and the length of each sentence -> [words, 2 * size]."""
        layout = _Layout(lengths, words.device)
        for layer, (forward, backward) in enumerate(
            zip(self.forwards, self.backwards, strict=True)
        ):
            output = torch.cat([layout.run(forward, words, 0), layout.run(backward, words, 1)], 1)
            if layer:
                output = torch.lerp(words, output, self.gates[layer - 1](output).sigmoid())
            words = output
            if self.training and layer < len(self.gates):
                words = words * self.sentence_mask(words, lengths)
        return words

    def sentence_mask(self, words: Tensor, lengths: list[int]) -> Tensor:
        """Dropout that is the same for all the words of a sentence."""
        masks = nn.functional.dropout(words.new_ones(len(lengths), words.shape[1]), self.dropout)
        return masks.repeat_interleave(torch.tensor(lengths, device=words.device), 0)


class _Layout:
    """For each direction, the word in each cell of the batches, and the cell of each word."""

    def __init__(self, lengths: list[int], device: torch.device) -> None:
        sizes = torch.tensor(lengths, device=device)
        starts = sizes.cumsum(0) - sizes
        self._words: list[list[Tensor]] = [[], []]
        used = []
        for batch in _batches(lengths):
            steps = torch.arange(lengths[batch[0]], device=device)[:, None]
            used.append((steps < sizes[batch]).flatten())
            steps = steps.minimum(sizes[batch] - 1)
            self._words[0].append(starts[batch] + steps)
            self._words[1].append(starts[batch] + sizes[batch] - 1 - steps)
        cells = torch.cat(used).nonzero()[:, 0]
        self._cells = [
            cells[torch.cat([batch.flatten() for batch in batches])[cells].argsort()]
            for batches in self._words
        ]

    def run(self, lstm: nn.Module, words: Tensor, direction: int) -> Tensor:
        outputs = [lstm(rows(words, batch))[0].flatten(0, 1) for batch in self._words[direction]]
        return rows(torch.cat(outputs), self._cells[direction])


def _batches(lengths: list[int]) -> Iterator[list[int]]:
    """Sentences by number, the longest first."""
    batch: list[int] = []
    for sentence in sorted(range(len(lengths)), key=lambda sentence: -lengths[sentence]):
        if batch:
            longest = lengths[batch[0]]
            is_short = 2 * lengths[sentence] < longest and len(batch) >= _LEAST_SENTENCES
            if is_short or longest * (len(batch) + 1) > _MAX_BATCH_WORDS:
                yield batch
                batch = []
        batch.append(sentence)
    yield batch


def _lstm(inputs: int, size: int) -> nn.LSTM:
    lstm = nn.LSTM(inputs, size)
    with torch.no_grad():
        lstm.get_parameter("weight_ih_l0").normal_(0, inputs**-0.5)
        for gate in lstm.get_parameter("weight_hh_l0").chunk(4):
            nn.init.orthogonal_(gate, 0.5)
    return lstm
